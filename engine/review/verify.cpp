#include "engine/review/verify.h"

#include "engine/model/error.h"
#include "engine/model/text.h"
#include "engine/review/raw_totals.h"
#include "engine/review/snapshot_engine.h"
#include "engine/store/audit_table.h"
#include "engine/store/revision_table.h"
#include "engine/store/sample_table.h"
#include "engine/store/schema.h"

namespace tidemark {
namespace {

constexpr std::size_t kMostProblemsListed = 50;

std::string namePane(const Pane& pane) {
  return fmt::format("{} at {}", describeKey(pane.key), describeTime(pane.window.from));
}

std::string spellTotals(Totals totals) {
  return fmt::format("{} of {}", countOf(totals.count, "event"), describeAmount(totals.sum));
}

class Verifier {
 public:
  Verifier(Database& db, const Progress& progress) : db_(db), progress_(progress), records_(db) {}

  Verification run() {
    if (progress_) progress_("Checking the file", 0);
    attempt([this] {
      for (const std::string& fault : fileFaults(db_))
        problem("SQLite finds: {}", printable(fault));
    });
    attempt([this] {
      health_ = storedHealth(db_);
      raw_.emplace(currentPipeline(db_).pipeline.window);
    });
    if (!raw_) return found_;
    attempt([this] { checkRevisions(); });
    attempt([this] { checkJournal(); });
    attempt([this] { checkEntries(); });
    attempt([this] { checkResults(); });
    attempt([this] { checkTheRest(); });
    return found_;
  }

 private:
  struct Published {
    RevisionId id = 0;
    std::int64_t number = 0;
    Totals totals;
    RecordNumber recordsRead = 0;
    Totals since;               // of records that were counted after it
    bool decidedSince = false;  // so what it held can no longer be told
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
    } catch (const Error& error) {
      problem("{}", error.what());
    }
  }

  void checkRevisions() {
    visitRevisions(db_, {}, [this](const Revision& revision) {
      reportNowAndThen(progress_, "Checking the revisions", found_.revisions,
                       std::max<std::int64_t>(health_.revisions, 1));
      Published& last = published_[revision.pane];
      if (revision.number != last.number + 1 || revision.previous != last.id) {
        problem("{} goes from revision {} to {}.", namePane(revision.pane), last.number,
                revision.number);
      } else if (revision.totals != last.totals + revision.delta) {
        problem("Revision {} of {} is not the one before it plus its deltas.", revision.number,
                namePane(revision.pane));
      }
      last = {revision.id, revision.number, revision.totals, revision.recordsRead};
      ++found_.revisions;
    });
    if (found_.revisions != health_.revisions) {
      problem("{} revisions were written, and {} are stored.", health_.revisions, found_.revisions);
    }
    visitLatest(db_, [this](const Pane& pane, RevisionId id) {
      const auto last = published_.find(pane);
      if (last == published_.end() || last->second.id != id) {
        problem("The result of {} is not its latest revision.", namePane(pane));
      }
      ++found_.results;
    });
    if (found_.results != std::ssize(published_)) {
      problem("{} windows and keys have revisions, and {} have a result.", published_.size(),
              found_.results);
    }
  }

  void checkJournal() {
    const std::vector<BlockId> blocks = allBlocks(db_);
    FateCounts fates;
    for (std::size_t at = 0; at < blocks.size(); ++at) {
      if (progress_) {
        progress_("Checking the journal", ratioOf(std::int64_t(at), std::ssize(blocks)));
      }
      attempt([&] {
        records_.visitBlock(blocks[at], [&](const JournalRecord& stored) {
          if (stored.number != ++found_.records) {
            problem("The journal skips from record {} to {}.", found_.records - 1, stored.number);
            found_.records = stored.number;
          }
          fates.add(stored.fate);
          checkRecord(stored);
        });
      });
    }
    if (fates != health_.activity.fates) {
      problem("The fates of the journal's {} differ from those counted for {}.",
              countOf(fates.read(), "record"), describeCount(health_.activity.fates.read()));
    }
  }

  void checkRecord(const JournalRecord& stored) {
    if (stored.fate == Fate::Quarantined) {
      const std::optional<EntryId> entry = entryOfRecord(db_, stored.number);
      if (!entry || entryRecord(db_, *entry).payload != stored.raw.bytes) {
        problem("Record {} was quarantined, and no entry has its bytes.", stored.number);
      }
    } else if (stored.counted() && stored.record.kind != RecordKind::Event) {
      problem("Record {} was counted, and cannot be read again.", stored.number);
    } else if (stored.counted()) {
      const Pane& pane = raw_->add(stored.record);
      if (pane.window.to <= health_.frontiers.closed) return;
      Published& last = published_[pane];
      if (stored.number > last.recordsRead)
        last.since += {1, stored.record.amount.value_or(Decimal())};
    }
  }

  void checkEntries() {
    std::int64_t entries = 0;
    std::int64_t applied = 0;
    visitEntryRows(db_, {}, [&](const EntryRow& row) {
      reportNowAndThen(progress_, "Checking the entries", entries++,
                       std::max<std::int64_t>(health_.activity.fates.quarantined, 1));
      const Record record = records_.decode(entryRecord(db_, row.id));
      EntryRow again;
      again.readFrom(record);
      if (std::tie(row.eventTime, row.key, row.amount, row.eventId) !=
          std::tie(again.eventTime, again.key, again.amount, again.eventId)) {
        problem("Entry {} differs from its payload.", row.id);
      }
      if (row.status == EntryStatus::Applied && record.kind == RecordKind::Event) {
        raw_->add(record);
        ++applied;
      }
      if (row.decidedAfter && row.window && row.key && row.window->to > health_.frontiers.closed) {
        Published& last = published_[{*row.window, *row.key}];
        last.decidedSince |= *row.decidedAfter >= last.id;
      }
    });
    if (entries != health_.activity.fates.quarantined || applied != health_.appliedEntries) {
      problem("{} records were quarantined and {} applied, but the entries say {} and {}.",
              health_.activity.fates.quarantined, health_.appliedEntries, entries, applied);
    }
    if (!PendingGroups(db_).agreeWithEntries()) {
      problem("The summary of pending entries differs from the entries.");
    }
  }

  void checkResults() {
    SnapshotEngine snapshot(db_);
    for (const auto& [pane, totals] : raw_->all()) published_.try_emplace(pane);
    for (const auto& [pane, last] : published_) {
      const Totals raw = raw_->of(pane);
      if (!last.decidedSince && last.totals != raw - last.since) {
        problem("{} is published as {}, and its raw records give {}.", namePane(pane),
                spellTotals(last.totals), spellTotals(raw - last.since));
      } else if (pane.window.to > health_.frontiers.closed &&
                 snapshot.engine.totalsOf(pane) != raw) {
        problem("{} is open with {}, and its raw records give {}.", namePane(pane),
                spellTotals(snapshot.engine.totalsOf(pane)), spellTotals(raw));
      }
    }
  }

  // Reading these checks their checksums.
  void checkTheRest() {
    IdArchive(db_).check();
    std::ignore = storedSources(db_);
    std::ignore = storedReport(db_);
    visitAudit(db_, {}, {},
               [this](const AuditRecord& record) { std::ignore = changesOfAudit(db_, record.id); });
    if (fatesInSamples(db_).read() > health_.activity.fates.read()) {
      problem("The health samples count more records than were read.");
    }
  }

  Database& db_;
  const Progress& progress_;
  StoredRecords records_;
  Health health_;
  std::optional<RawTotals> raw_;
  absl::flat_hash_map<Pane, Published> published_;
  Verification found_;
};

}  // namespace

Verification verifyStore(Database& db, const Progress& progress) {
  return Verifier(db, progress).run();
}

}  // namespace tidemark
