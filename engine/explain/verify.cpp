#include "engine/explain/verify.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/explain/raw_totals.h"
#include "engine/explain/snapshot_engine.h"
#include "engine/explain/stage_progress.h"
#include "engine/explain/stored_records.h"
#include "engine/format/schema/schema_reference.h"
#include "engine/health/alert_table.h"
#include "engine/store/audit_table.h"
#include "engine/store/exclusion_table.h"
#include "engine/store/job_tables.h"
#include "engine/store/quarantine/entry_block.h"
#include "engine/store/quarantine/entry_search.h"
#include "engine/store/results/revision_table.h"
#include "engine/store/sample_table.h"
#include "engine/store/store_faults.h"

namespace tidemark {
namespace {

constexpr std::size_t kMostProblemsListed = 50;

std::string nameWindowKey(const WindowKey& windowKey) {
  return fmt::format("{} at {}", describeKey(windowKey.key), describeTime(windowKey.window.from));
}

std::string spellTotals(const Totals& totals, const Key& key, const Pipeline& pipeline) {
  std::string text = fmt::format(
      "{} of {}{}", countOf(totals.count, "event"), Units(pipeline).describe(totals.sum, key),
      totals.distinct == 0 ? "" : " with " + countOf(totals.distinct, "value"));
  for (std::size_t at = 0; const Measure& measure : pipeline.measures) {
    text += fmt::format(", {} {}", measure.name,
                        measureText(measure, totals.measure(at++)).value_or("null"));
  }
  return text;
}

class Verifier {
 public:
  Verifier(Database& db, const Progress& progress)
      : db_(db), progress_(progress), records_(db), entries_(db) {}

  Verification run() {
    if (progress_) progress_("Checking the file", 0);
    attempt([this] {
      for (const std::string& fault : fileFaults(db_))
        problem("SQLite finds: {}", printable(fault));
    });
    attempt([this] {
      health_ = storedHealth(db_);
      pipeline_ = currentPipeline(db_).pipeline;
      const WindowSettings& windows = pipeline_.window;
      rawFrom_ = rawRecordsFrom(windows, health_.frontiers);
      // A session that begins in the first gap may be the second piece of one that has expired.
      comparedFrom_ = rawFrom_ + windows.gap.value_or(Duration());
      grid_.emplace(windows);
      raw_.emplace(pipeline_);
    });
    if (!raw_) return found_;
    attempt([this] { checkRevisions(); });
    if (!pipeline_.onFlink()) attempt([this] { checkJournal(); });
    attempt([this] { checkEntries(); });
    attempt([this] { noteExclusions(); });
    attempt([this] { pipeline_.onFlink() ? checkJobTotals() : checkResults(); });
    attempt([this] { checkTheRest(); });
    return found_;
  }

 private:
  struct Published {
    RevisionId id = 0;
    std::int64_t number = 0;
    RevisionKind kind = RevisionKind::Early;
    Totals totals;
    RecordNumber recordsRead = 0;
  };
  // A result that is not final, which holds only what had come when it was written.
  struct Provisional {
    Window window;
    Published published;
    Totals held;
    bool decidedSince = false;  // so what it held can no longer be told
  };

  struct Indexed {
    std::vector<BlockId> blocks;
    BlockId lastChecked = 0;
  };

  template <class... Args>
  void problem(fmt::format_string<Args...> text, Args&&... args) {
    if (static_cast<std::size_t>(++found_.problemCount) > kMostProblemsListed) return;
    found_.problems.push_back(fmt::format(text, std::forward<Args>(args)...));
  }

  void attempt(const std::function<void()>& check) {
    try {
      check();
    } catch (const Cancelled&) {
      throw;
    } catch (const MissingZone&) {
      throw;
    } catch (const Error& error) {
      problem("{}", error.what());
    }
  }

  void checkRevisions() {
    StageProgress checking(progress_, "Checking the revisions", health_.revisions);
    visitRevisions(db_, {}, [&](const Revision& revision) {
      checking.step(found_.revisions);
      Published& last = published_[revision.windowKey];
      if (revision.number != last.number + 1 || revision.previous != last.id) {
        problem("{} goes from revision {} to {}.", nameWindowKey(revision.windowKey), last.number,
                revision.number);
      } else if (revision.totals - last.totals != revision.delta) {
        problem("Revision {} of {} is not the one before it plus its deltas.", revision.number,
                nameWindowKey(revision.windowKey));
      }
      last = {revision.id, revision.number, revision.kind, revision.totals, revision.recordsRead};
      ++found_.revisions;
    });
    if (found_.revisions != health_.revisions) {
      problem("{} revisions were written, and {} are stored.", health_.revisions, found_.revisions);
    }
    std::int64_t listed = 0;
    visitLatestIds(db_, {}, 0, [&](const WindowKey& windowKey, RevisionId id) {
      const auto last = published_.find(windowKey);
      if (last == published_.end() || last->second.id != id) {
        problem("The result of {} is not its latest revision.", nameWindowKey(windowKey));
      }
      ++listed;
    });
    if (listed != std::ssize(published_)) {
      problem("{} windows and keys have revisions, and {} have a result.", published_.size(),
              listed);
    }
    std::int64_t notFinal = 0;
    for (const auto& [windowKey, last] : published_) {
      if (last.kind != RevisionKind::Retraction) ++found_.results;
      if (isFinal(last.kind)) continue;
      ++notFinal;
      provisional_[windowKey.key].push_back({windowKey.window, last});
      firstProvisional_ = std::min(firstProvisional_, windowKey.window.from);
    }
    for (auto& [key, results] : provisional_) std::ranges::sort(results, {}, &Provisional::window);
    const std::int64_t marked = countResults(db_, {.states = {ResultState::Provisional}});
    if (marked != notFinal) {
      problem("{} results are provisional, and {} are marked so.", notFinal, marked);
    }
  }

  std::span<Provisional> provisionalHolding(std::string_view key, Time eventTime) {
    if (eventTime < firstProvisional_) return {};
    const auto found = provisional_.find(absl::string_view(key.data(), key.size()));
    if (found == provisional_.end()) return {};
    const auto upTo = [&](Time Window::* bound) {
      return std::ranges::upper_bound(found->second, eventTime, {},
                                      [&](const Provisional& one) { return one.window.*bound; });
    };
    return {std::min(upTo(&Window::to), upTo(&Window::from)), upTo(&Window::from)};
  }

  void checkJournal() {
    const std::vector<BlockId> blocks = allBlocks(db_);
    FateCounts fates;
    RecordNumber last = 0;
    for (std::size_t at = 0; at < blocks.size(); ++at) {
      if (progress_) {
        progress_("Checking the journal",
                  ratioOf(static_cast<std::int64_t>(at), std::ssize(blocks)));
      }
      attempt([&] {
        records_.visitBlock(blocks[at], [&](const JournalRecord& stored) {
          const bool earlierExpired = last == 0 && rawFrom_ > kDistantPast;
          if (stored.number != last + 1 && !earlierExpired) {
            problem("The journal skips from record {} to {}.", last, stored.number);
          }
          last = stored.number;
          ++found_.records;
          fates.add(stored.fate);
          checkRecord(stored);
        });
      });
    }
    const RecordNumber read = health_.activity.fates.read();
    const bool someExpired = rawFrom_ > kDistantPast && found_.records < read;
    if (someExpired ? last != 0 && last != read : fates != health_.activity.fates) {
      problem("The fates of the journal's {} differ from those counted for {}.",
              countOf(fates.read(), "record"), describeCount(read));
    }
  }

  void checkRecord(const JournalRecord& stored) {
    if (stored.fate == Fate::Quarantined) {
      const std::optional<EntryId> entry = entries_.entryOf(stored.number);
      if (!entry || entryRecord(db_, *entry).receivedBytes() != stored.raw.bytes) {
        problem("Record {} was quarantined, and no entry has its bytes.", stored.number);
      }
    } else if (stored.counted() && stored.record.kind != RecordKind::Event) {
      problem("Record {} was counted, and cannot be read again.", stored.number);
    } else if (stored.counted()) {
      const Record& event = stored.record;
      if (stored.isInResults()) raw_->add(event, CountedAs::Record);
      if (*event.eventTime >= rawFrom_) checkIndexed(stored.block, *event.eventTime);
      if (event.id && grid_->windowOf(*event.eventTime).to > health_.frontiers.expired) ++ids_;
      for (Provisional& result : provisionalHolding(event.key, *event.eventTime)) {
        if (stored.number > result.published.recordsRead || !stored.isInResults()) continue;
        Totals own;
        readEventTotals(event.amount, event.measures, CountedAs::Record, own);
        result.held += own;
      }
    }
  }

  void checkIndexed(BlockId block, Time eventTime) {
    constexpr std::chrono::minutes kStep(1);
    const Time from = alignDown(eventTime, kStep);
    const auto [found, isNew] = indexed_.try_emplace(toMillis(from));
    Indexed& minute = found->second;
    if (isNew) minute.blocks = blocksWithCountedIn(db_, {from, from + kStep});
    if (std::exchange(minute.lastChecked, block) != block &&
        !std::ranges::binary_search(minute.blocks, block)) {
      problem("The journal's index does not list block {} for {}.", block, describeTime(from));
    }
  }

  void checkEntries() {
    std::int64_t entries = 0;
    std::int64_t applied = 0;
    HeldEvent event;
    StageProgress checking(progress_, "Checking the entries", health_.activity.fates.quarantined);
    visitEntryRows(db_, {}, [&](const EntryRow& row) {
      checking.step(entries++);
      const EntryRecord stored = entryRecord(db_, row.id);
      // Its schema may have come since, and it has no values until it is retried.
      if (isCauseOfMissingSchema(row.cause)) return;
      const Record record = records_.decode(stored);
      EntryRow again;
      again.readFrom(record);
      // The engine takes the amount from a record that is in another currency than those before it.
      if (!row.amount && record.showsCurrency() && row.reason == Reason::Invalid)
        again.amount.reset();
      if (record.eventId != stored.eventId ||
          std::tie(row.eventTime, row.key, row.amount, row.distinct, row.measures) !=
              std::tie(again.eventTime, again.key, again.amount, again.distinct, again.measures)) {
        problem("Entry {} differs from its payload.", row.id);
      }
      if (row.status == EntryStatus::Applied && record.kind == RecordKind::Event) {
        raw_->add(record, CountedAs::Entry);
        ++applied;
      }
      if (row.ownsId && !stored.eventId.empty() && row.window->to > health_.frontiers.expired)
        ++ids_;
      if (!row.decision || !row.key || !row.eventTime) return;
      for (Provisional& result : provisionalHolding(*row.key, *row.eventTime)) {
        result.decidedSince |= lastRevisionBeforeAudit(db_, *row.decision) >= result.published.id;
        if (row.status == EntryStatus::Applied) result.held += row.asEvent(event).totals();
      }
    });
    if (entries != health_.activity.fates.quarantined || applied != health_.appliedEntries) {
      problem("{} records were quarantined and {} applied, but the entries say {} and {}.",
              health_.activity.fates.quarantined, health_.appliedEntries, entries, applied);
    }
    if (!PendingGroups(db_).agreeWithEntries()) {
      problem("The summary of pending entries differs from the entries.");
    }
    if (!blocksAgreeWithRows(db_) ||
        (needsAppliedEvents(pipeline_) && countAppliedEvents(db_) != applied)) {
      problem("The index of entries differs from the entries.");
    }
  }

  void noteExclusions() {
    for (const AuditId id : excludingDecisions(db_)) {
      const RevisionId before =
          lastRevisionBeforeAudit(db_, auditById(db_, id).undoneBy.value_or(id));
      visitExclusionsOf(db_, id, [&](const ExcludedRecord& record) {
        for (Provisional& result : provisionalHolding(record.event.key, record.event.time))
          result.decidedSince |= before >= result.published.id;
      });
    }
  }

  void checkResults() {
    const auto compare = [this](const WindowKey& windowKey, std::string_view is,
                                const Totals& found, const Totals& raw) {
      if (found == raw || windowKey.window.from < comparedFrom_) return;
      problem("{} is {} {}, and its raw records give {}.", nameWindowKey(windowKey), is,
              spellTotals(found, windowKey.key, pipeline_),
              spellTotals(raw, windowKey.key, pipeline_));
    };
    absl::flat_hash_map<WindowKey, Totals> unseen = raw_->take();
    const auto takeRaw = [&](const WindowKey& windowKey) {
      const auto found = unseen.extract(windowKey);
      return found ? found.mapped() : Totals();
    };
    SnapshotEngine(db_).engine.openStates().visitAll(
        [&](const WindowKey& windowKey, const Totals& open) {
          compare(windowKey, "open with", open, takeRaw(windowKey));
        });
    for (const auto& [windowKey, last] : published_) {
      if (isFinal(last.kind)) compare(windowKey, "published as", last.totals, takeRaw(windowKey));
    }
    for (const auto& [windowKey, raw] : unseen) compare(windowKey, "published as", {}, raw);
    for (const auto& [key, results] : provisional_) {
      for (const Provisional& result : results) {
        if (result.decidedSince) continue;
        compare({result.window, key}, "published as", result.published.totals.withoutDistinct(),
                result.held);
      }
    }
  }

  // Without raw records, results can be held only against the job's counts of fates. Totals
  // may be ahead of those, as the job sends some between its checkpoints.
  void checkJobTotals() {
    std::int64_t events = -health_.appliedEntries;
    SnapshotEngine(db_).engine.openStates().visitAll(
        [&](const WindowKey& /*windowKey*/, const Totals& open) { events += open.count; });
    for (const auto& [windowKey, last] : published_) {
      if (isFinal(last.kind)) events += last.totals.count;
    }
    const std::int64_t counted = health_.activity.fates.onTime + health_.activity.fates.late;
    if (events < counted && storedJobPosition(db_).isBetweenCheckpoints())
      problem("The job has counted {}, and its totals have {}.", countOf(counted, "event"),
              describeCount(events));
    ids_ = 0;  // the job has them
  }

  // Reading these checks their checksums.
  void checkTheRest() {
    if (const std::int64_t known = IdArchive(db_).countChecked(health_.frontiers.forgotten);
        known < ids_) {
      problem("{} should be known, to tell duplicates by, and {} are stored.", countOf(ids_, "id"),
              describeCount(known));
    }
    checkDistinctValues(db_);
    std::ignore = storedSources(db_);
    std::ignore = storedReport(db_);
    std::ignore = storedWatch(db_);
    visitAudit(db_, {}, {},
               [this](const AuditRecord& record) { std::ignore = changesOfAudit(db_, record.id); });
    if (fatesInSamples(db_).read() > health_.activity.fates.read()) {
      problem("The health samples count more records than were read.");
    }
  }

  Database& db_;
  const Progress& progress_;
  StoredRecords records_;
  EntryFinder entries_;
  Pipeline pipeline_;
  Health health_;
  Time rawFrom_ = kDistantPast;
  Time comparedFrom_ = kDistantPast;
  std::optional<WindowGrid> grid_;
  std::optional<RawTotals> raw_;
  absl::flat_hash_map<WindowKey, Published> published_;
  absl::flat_hash_map<Key, std::vector<Provisional>> provisional_;  // each by window
  Time firstProvisional_ = kDistantFuture;
  absl::flat_hash_map<std::int64_t, Indexed> indexed_;  // by minute
  std::int64_t ids_ = 0;                                // an amendment may leave more behind
  Verification found_;
};

}  // namespace

Verification verifyStore(Database& db, const Progress& progress) {
  return Verifier(db, progress).run();
}

}  // namespace tidemark
