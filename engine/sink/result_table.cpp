#include "engine/sink/result_table.h"

#include <algorithm>
#include <future>

#include "engine/base/text.h"
#include "engine/domain/window_grid.h"
#include "engine/sink/messages.h"
#include "engine/sink/table_statements.h"
#include "engine/store/catalog.h"
#include "engine/store/results/revision_table.h"

namespace tidemark {

namespace {

constexpr std::int64_t kRevisionsAtOnce = 10'000;
constexpr std::size_t kKeyBytesAtOnce = std::size_t{16} << 20;

// The results that some revisions have changed, as they are now.
struct Changes {
  std::vector<Result> results;
  RevisionId after = 0;
  RevisionId upTo = 0;
  bool hasMore = false;
};

class ResultTable final : public Output {
 public:
  explicit ResultTable(const Pipeline& pipeline)
      : pipeline_(pipeline), address_(pipeline.sink.databaseUrl) {}

  std::string describe() const override { return "the table " + printable(pipeline_.sink.table); }
  Inspection inspect(Publishing& publishing, const SinkPosition& position,
                     const InspectionRequest& request) override;
  void publish(Publishing& publishing, SinkPosition& position) override;
  void settle(Publishing& publishing, const SinkPosition& position, Time cutoff) override;
  void retractStrays(Publishing& publishing, SinkPosition& position, TimeRange starts) override;

 private:
  // Calls `work` with a connection, which a failure drops, and so any transaction too.
  void connected(Publishing& publishing, absl::FunctionRef<void(TableStatements&)> work);
  // One transaction of `work` and of the position. It fails if anyone else has moved that.
  void transact(Publishing& publishing, const SinkPosition& position, TablePosition after,
                absl::FunctionRef<void(TableStatements&)> work);
  // What the table has of this generation.
  [[nodiscard]] TablePosition present(const SinkPosition& position) const;
  [[nodiscard]] std::int64_t fingerprintOf(Publishing& publishing, RevisionId id);
  void writeOrSkip(Publishing& publishing, TableStatements& table, std::span<const Result> results,
                   const SinkPosition& position);

  const Pipeline pipeline_;
  const PostgresAddress address_;
  const TableLayout layout_{pipeline_};
  std::optional<TableStatements> table_;
  bool isPrepared_ = false;
  std::map<std::string, TablePosition> stored_;  // as last read or written, by metric
  std::future<Changes> ahead_;  // the next of a backlog, read while the server writes
};

// A revision that a later one has replaced is passed over, so a row never shows an old value.
Changes readChanges(Database& db, RevisionId after) {
  const Frontiers frontiers = storedHealth(db).frontiers;
  Changes changes{.after = after};
  std::size_t bytes = 0;
  visitRevisionsFrom(db, after + 1, kRevisionsAtOnce, [&](const Revision& revision) {
    if (bytes > kKeyBytesAtOnce) return;
    changes.upTo = revision.id;
    if (latestRevisionId(db, revision.windowKey) != revision.id) return;
    bytes += revision.windowKey.key.size();
    changes.results.push_back(
        {revision, stateOf(isFinal(revision.kind), revision.windowKey.window, frontiers)});
  });
  changes.hasMore = changes.upTo < newestRevisionId(db);
  return changes;
}

void ResultTable::connected(Publishing& publishing,
                            absl::FunctionRef<void(TableStatements&)> work) try {
  if (!table_) {
    table_.emplace(address_, pipeline_.sink.table, layout_, [this, &publishing] {
      publishing.noteSilence([this] {
        return fmt::format(
            "PostgreSQL at {} does not answer. It may be waiting for a lock on the table.",
            address_.describe());
      });
    });
  }
  work(*table_);
  publishing.noteProgress();
} catch (...) {
  table_.reset();
  isPrepared_ = false;
  throw;
}

std::int64_t ResultTable::fingerprintOf(Publishing& publishing, RevisionId id) {
  return publishing.store().read([&](Database& db) -> std::int64_t {
    RevisionReader reader;
    const bool has = id > 0 && id <= newestRevisionId(db) &&
                     reader.read(*RevisionMessages(pipeline_).of(revisionById(db, id), 0).value);
    return has ? static_cast<std::int64_t>(reader.fingerprint()) : 0;
  });
}

Inspection ResultTable::inspect(Publishing& publishing, const SinkPosition& position,
                                const InspectionRequest& request) {
  using Finding = Inspection::Finding;
  Inspection found{.position = position};
  SinkPosition& now = found.position;
  now.place = address_.describe();
  bool hasRows = false;
  bool isForeign = false;
  connected(publishing, [&](TableStatements& table) {
    const bool exists = table.findTable();
    isPrepared_ &= exists;
    const std::map<std::string, TablePosition> all = table.positions();
    stored_.clear();
    for (const std::string& metric : request.metrics) {
      const bool hasThese = exists && table.hasRows({metric});
      const auto row = all.find(asPostgresText(metric));
      if (row == all.end() && !hasThese) continue;
      const TablePosition at = row == all.end() ? TablePosition{table.highestGeneration(metric)}
                                                : stored_[metric] = row->second;
      hasRows |= hasThese;
      found.highest = std::max(found.highest, at.generation);
      const bool isOwn = position.hasStarted(at.generation) &&
                         at.fingerprint == fingerprintOf(publishing, at.revision);
      if (at.generation == position.replaced) {
        now.sweptFrom = kDistantFuture;  // the take-over has not reached this database yet
        now.nextStray = kDistantPast;
      } else if (!isOwn && !hasThese && request.isFirstOfRun) {
        now.replaced = at.generation;  // all that is left of that store is its position
      } else {
        isForeign |= !isOwn;
      }
    }
  });
  const TablePosition at = present(position);
  const bool isCurrent =
      at.generation == found.highest && !stored_.empty() && at.generation != now.replaced;
  // A generation that has just been started is not in the table yet.
  const bool isStarting = position.published == 0 && found.highest < position.generation();
  if (isForeign) {
    found.finding = Finding::Foreign;
    found.evidence =
        fmt::format("The table {} has results of {} that this store did not write.",
                    printable(pipeline_.sink.table), printable(inWords(request.metrics, "or")));
  } else if (isCurrent && (hasRows || !at.hasRows)) {
    now.published = at.revision;
  } else if (!isStarting) {
    found.finding = Finding::NeedsHistory;
    found.evidence = fmt::format("The table {} {}.", printable(pipeline_.sink.table),
                                 hasRows ? "lacks what was published" : "is empty");
  }
  return found;
}

TablePosition ResultTable::present(const SinkPosition& position) const {
  for (const auto& [metric, at] : stored_) {
    if (at.generation == position.generation()) return at;
  }
  return {position.generation()};
}

void ResultTable::transact(Publishing& publishing, const SinkPosition& position,
                           TablePosition after, absl::FunctionRef<void(TableStatements&)> work) {
  connected(publishing, [&](TableStatements& table) {
    if (!std::exchange(isPrepared_, true)) table.prepare();
    table.begin();
    if (present(position).hasRows && !table.hasRows(position.metrics)) throw OutputChanged();
    work(table);
    after.hasRows = table.hasRows(position.metrics);
    for (const std::string& metric : position.metrics) {
      const auto before = stored_.find(metric);
      if (!table.movePosition(
              metric, before == stored_.end() ? std::nullopt : std::optional(before->second),
              after))
        throw OutputChanged();
    }
    table.commit();
  });
  for (const std::string& metric : position.metrics) stored_[metric] = after;
}

void ResultTable::publish(Publishing& publishing, SinkPosition& position) {
  const auto read = [&store = publishing.store()](RevisionId from) {
    return store.read([from](Database& db) { return readChanges(db, from); });
  };
  Changes changes = ahead_.valid() ? ahead_.get() : Changes{.after = -1};
  if (changes.after != position.published) changes = read(position.published);
  if (changes.hasMore) ahead_ = std::async(std::launch::async, read, changes.upTo);
  TablePosition after = present(position);
  after.revision = changes.upTo;
  after.fingerprint = fingerprintOf(publishing, changes.upTo);
  transact(publishing, position, after, [&](TableStatements& table) {
    writeOrSkip(publishing, table, changes.results, position);
  });
  position.published = changes.upTo;
}

void ResultTable::writeOrSkip(Publishing& publishing, TableStatements& table,
                              std::span<const Result> results, const SinkPosition& position) try {
  if (!results.empty())
    table.write(results, position.generation(), position.nextStray != kDistantFuture);
  publishing.noteProgress();
} catch (const ValueRefused& refusal) {
  if (results.size() == 1)
    return publishing.noteSkipped(fmt::format("The revision with id {}", results[0].latest.id),
                                  refusal.what());
  writeOrSkip(publishing, table, results.first(results.size() / 2), position);
  writeOrSkip(publishing, table, results.subspan(results.size() / 2), position);
}

// It also writes the position of a store that has no revision yet, which stops an earlier engine.
void ResultTable::settle(Publishing& publishing, const SinkPosition& position, Time cutoff) {
  TablePosition after = present(position);
  const bool isStored = std::ranges::all_of(position.metrics, [&](const std::string& metric) {
    return stored_.contains(metric) && stored_[metric].generation == position.generation();
  });
  const Time startsFrom = after.settledUpTo - WindowGrid(pipeline_.window).longestWindow();
  const TimeRange ends{after.settledUpTo, cutoff};
  if (isStored &&
      !publishing.store().read([&](Database& db) { return hasResultEndingIn(db, ends); }))
    return;
  after.settledUpTo = cutoff;
  transact(publishing, position, after, [&](TableStatements& table) {
    table.settle(position.metrics, position.generation(), startsFrom, cutoff);
  });
}

void ResultTable::retractStrays(Publishing& publishing, SinkPosition& position, TimeRange starts) {
  Time next = kDistantFuture;
  transact(publishing, position, present(position), [&](TableStatements& table) {
    for (const std::string& metric : position.metrics)
      next = std::min(next, table.deleteStrays(metric, position.generation(), starts));
  });
  position.nextStray = next;
}

}  // namespace

std::unique_ptr<Output> makeResultTable(const Pipeline& pipeline) {
  return std::make_unique<ResultTable>(pipeline);
}

std::string testResultTable(const Pipeline& pipeline) {
  const PostgresAddress address(pipeline.sink.databaseUrl);
  const TableLayout layout(pipeline);
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  TableStatements table(address, pipeline.sink.table, layout, [&] {
    throwIfCancelled();
    if (std::chrono::steady_clock::now() > deadline)
      throw Error("PostgreSQL at {} does not answer.", address.describe());
  });
  std::ignore = table.findTable();
  return table.findMissingRight();
}

}  // namespace tidemark
