#include "engine/explain/comparison.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "engine/base/text_map.h"
#include "engine/domain/window_grid.h"
#include "engine/explain/cause_events.h"
#include "engine/explain/stage_progress.h"
#include "engine/store/audit_table.h"
#include "engine/store/catalog.h"
#include "engine/store/quarantine/pending_groups.h"
#include "engine/store/results/revision_table.h"

namespace tidemark {
namespace {

// As much of a revision as a comparison needs. Its id is 0 before a result's first.
struct Step {
  RevisionId id = 0;
  RevisionId previous = 0;
  RevisionKind kind = RevisionKind::Early;
  Totals totals;
  Time emittedAt;
  RecordNumber recordsRead = 0;
};

Step stepOf(Database& db, RevisionId id) {
  Step step{id};
  if (id == 0) return step;
  Statement row = db.query(
      "SELECT previous, kind, count, sum, emitted_at, records_read FROM plain_revisions WHERE id = "
      "?",
      id);
  if (!row.next()) db.failDamaged(fmt::format("revision {} of its log is missing", id));
  row.read(step.previous, step.kind, step.totals.count, step.totals.sum, step.emittedAt,
           step.recordsRead);
  if (step.previous >= id) db.failDamaged("its revisions are out of order");
  return step;
}

// Which decision or run of the schedule is behind a revision, or behind a part of one.
class Authors {
 public:
  struct Author {
    AuditId id = 0;
    RevisionId first = 0;  // the first revision that can have its change
    std::int64_t revisions = 0;
    Totals delta;  // of a change to an open window
  };

  Authors(Database& db, TimeRange windows) {
    visitAuditLinks(db, [&](AuditId id, const AuditLinks& links, std::int64_t revisions) {
      if (revisions > 0) written_.push_back({id, links.firstRevision, revisions});
      for (const ResultChange& change : links.openChanges) {
        if (change.windowKey.window.overlaps(windows))
          ofOpen_[change.windowKey].push_back(
              {id, links.firstRevision, 0, (change.after - change.before).countAndSum()});
      }
    });
  }

  // 0 if the engine wrote it by itself.
  [[nodiscard]] AuditId of(RevisionId revision) const {
    const auto next = std::ranges::upper_bound(written_, revision, {}, &Author::first);
    return next != written_.begin() && revision < next[-1].first + next[-1].revisions ? next[-1].id
                                                                                      : 0;
  }
  // These went out with the result's next revision, mixed with whatever else had come.
  [[nodiscard]] std::span<const Author> whileOpen(const WindowKey& windowKey) const {
    const auto found = ofOpen_.find(windowKey);
    return found == ofOpen_.end() ? std::span<const Author>() : found->second;
  }

 private:
  std::vector<Author> written_;
  absl::flat_hash_map<WindowKey, std::vector<Author>> ofOpen_;
};

class Comparer {
 public:
  Comparer(Database& db, const CompareRequest& request)
      : db_(db),
        request_(request),
        pipeline_(currentPipeline(db).pipeline),
        units_(pipeline_),
        authors_(db, request.filter.windows),
        found_{.clock = storedHealth(db).clock,
               .keyFields = RollUpRequest{.groupBy = request.groupBy}.keptFields(pipeline_)} {
    if (request.filter.asOf) since_ = lastRevisionBy(db, *request.filter.asOf);
    const WindowSettings& window = pipeline_.window;
    found_.repeatsEvents = window.slide && window.size % *window.slide != Duration();
  }

  Comparison compare(const Progress& progress) {
    ResultFilter latest = request_.filter;
    latest.asOf.reset();
    latest.states.clear();
    StageProgress comparing(progress, "Comparing the results", countResults(db_, latest));
    std::int64_t done = 0;
    visitLatestIds(db_, latest, since_.value_or(0), [&](const WindowKey& windowKey, RevisionId id) {
      comparing.step(done++);
      if (takes(windowKey.window)) addResult(windowKey, id);
    });
    finishRows();
    // Events of the first and last windows may lie outside the range that was asked for.
    if (!rows_.empty()) latest.windows = covered_;
    finishCauses(latest, progress);
    findPending();
    return std::move(found_);
  }

 private:
  using CauseName = std::pair<CauseKind, AuditId>;

  // Each event must be in one result only, and in the comparison of one range only.
  [[nodiscard]] bool takes(Window window) const {
    const WindowSettings& shape = pipeline_.window;
    if (shape.gap) return request_.filter.windows.contains(window.from);
    return !shape.slide || found_.repeatsEvents ||
           window.from == alignDown(window.from, shape.size);
  }

  void addResult(const WindowKey& windowKey, RevisionId latest) {
    const Step now = stepOf(db_, latest);
    Step then = now;
    std::map<CauseName, Totals> changes;
    while (then.id > since_.value_or(0) && (since_ || authors_.of(then.id) != 0)) {
      const Step before = stepOf(db_, then.previous);
      addStep(windowKey, before, then, changes);
      then = before;
    }
    if (now.totals == Totals() && then.totals == Totals() && changes.empty()) return;
    for (const auto& [name, change] : changes) {
      causes_[name].change +=
          {change.count, pipeline_.hasAmounts() ? std::optional(change.sum) : std::nullopt, units_,
           windowKey.key};
      ++causes_[name].results;
    }
    const Window window = windowKey.window;
    covered_ = {std::min(covered_.from, window.from), std::max(covered_.to, window.to)};
    const auto& [kept, unit] = keptOf(windowKey.key);
    if (!hour_.contains(window.from))
      hour_ = periodAround(window.from, Period::Hour, request_.zone);
    if (request_.every && !period_.contains(window.from))
      period_ = periodAround(window.from, *request_.every, request_.zone);
    const ComparedRow part{
        .unit = unit, .then = then.totals, .now = now.totals, .provisional = !isFinal(now.kind)};
    addTo(rows_[{request_.every ? period_ : window, kept}], part);
    addTo(hours_[{hour_, unit}], part);
  }

  void addStep(const WindowKey& windowKey, const Step& before, const Step& after,
               std::map<CauseName, Totals>& changes) {
    const auto blame = [&](CauseName name, const Totals& delta) {
      if (delta == Totals()) return;
      changes[name] += delta;
      const auto [cause, isNew] = causes_.try_emplace(name);
      TimeRange& span = cause->second.published;
      if (isNew) span = {kDistantFuture, kDistantPast};
      span = {std::min(span.from, after.emittedAt),
              std::max(span.to, after.emittedAt + Duration(1))};
    };
    Totals rest = after.totals - before.totals;
    if (const AuditId author = authors_.of(after.id))
      return blame({CauseKind::Decision, author}, rest);
    for (const Authors::Author& author : authors_.whileOpen(windowKey)) {
      if (author.first <= before.id || author.first > after.id) continue;
      blame({CauseKind::Decision, author.id}, author.delta);
      rest = rest - author.delta;
    }
    // A session is retracted and published again as it grows, so its late events cannot be told
    // apart.
    const bool isLate = after.kind >= RevisionKind::Correction && !pipeline_.window.gap;
    blame({isLate ? CauseKind::LateEvents : CauseKind::NewEvents, 0}, rest);
    // The steps come latest first.
    if (isLate && rest != Totals() && request_.mostEventIds > 0)
      late_.try_emplace(windowKey, 0, after.recordsRead).first->second.first = before.recordsRead;
  }

  const std::pair<Key, std::string>& keptOf(const Key& key) {
    const auto [known, isNew] = keptByKey_.try_emplace(key);
    if (isNew) {
      const std::vector<std::string> parts = keyParts(key);
      std::vector<std::string> kept;
      kept.reserve(found_.keyFields.size());
      for (const std::size_t field : found_.keyFields) kept.push_back(parts.at(field));
      known->second = {makeKey(kept), units_.of(key)};
    }
    return known->second;
  }

  static void addTo(ComparedRow& row, const ComparedRow& part) {
    row.unit = part.unit;
    row.then += part.then;
    row.now += part.now;
    row.provisional |= part.provisional;
  }

  void finishRows() {
    const auto list = [this](std::map<WindowKey, ComparedRow>& rows,
                             std::vector<ComparedRow>& into) {
      for (auto& [windowKey, row] : rows) {
        row.windowKey = {windowKey.window == TimeRange() ? covered_ : windowKey.window,
                         windowKey.key};
        into.push_back(row);
      }
    };
    const bool byDay = !rows_.empty() && (covered_.to - covered_.from > std::chrono::days(3) ||
                                          pipeline_.window.size >= std::chrono::days(1));
    std::map<WindowKey, ComparedRow> days;
    std::map<WindowKey, ComparedRow> totals;
    for (const auto& [hour, row] : hours_) {
      if (byDay)
        addTo(days[{periodAround(hour.window.from, Period::Day, request_.zone), hour.key}], row);
      addTo(totals[{{}, hour.key}], row);
    }
    list(rows_, found_.rows);
    list(byDay ? days : hours_, found_.bars);
    list(totals, found_.totals);
  }

  void finishCauses(const ResultFilter& covered, const Progress& progress) {
    for (auto& [name, cause] : causes_) {
      cause.kind = name.first;
      if (name.second != 0) cause.decision = auditById(db_, name.second);
      if (cause.decision && cause.decision->action == Action::ScheduledRecompute)
        cause.kind = CauseKind::Schedule;
      if (request_.mostEventIds > 0)
        findEventIds(db_, covered, late_, request_.mostEventIds, cause, progress);
      found_.causes.push_back(std::move(cause));
    }
  }

  void findPending() {
    const TimeRange asked = request_.filter.windows;
    PendingGroups groups(db_);
    found_.pending = groups.groupsOf(
        {.eventTime = pipeline_.window.gap ? asked : WindowGrid(pipeline_.window).widen(asked),
         .key = request_.filter.key},
        storedHealth(db_), pipeline_);
    if (asked == TimeRange() && request_.filter.key.empty()) return;
    for (const auto& [group, summary] : groups.summaries()) {
      if (!summary.window) found_.undated += summary.totals.count;
    }
  }

  Database& db_;
  const CompareRequest& request_;
  Pipeline pipeline_;
  Units units_;
  Authors authors_;
  Comparison found_;
  std::optional<RevisionId> since_;
  TextMap<std::pair<Key, std::string>> keptByKey_;
  std::map<WindowKey, ComparedRow> rows_;
  std::map<WindowKey, ComparedRow> hours_;  // by unit
  std::map<CauseName, ChangeCause> causes_;
  LateRecords late_;
  Window covered_{kDistantFuture, kDistantPast};
  TimeRange hour_{Time(), Time()};  // these two are of the latest result
  TimeRange period_{Time(), Time()};
};

}  // namespace

Comparison compareResults(Database& db, const CompareRequest& request, const Progress& progress) {
  return Comparer(db, request).compare(progress);
}

}  // namespace tidemark
