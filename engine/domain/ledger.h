#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "engine/base/hash.h"
#include "engine/config/pipeline.h"
#include "engine/domain/health.h"
#include "engine/domain/record.h"

namespace tidemark {

// Why the engine could not count a record.
struct Hold {
  RecordNumber record = 0;
  Reason reason = Reason::Invalid;
  std::optional<Window> window;
  std::optional<Time> clock;
  Duration ahead{};  // of a future event: its time minus the clock
  Duration
      sinceEnd{};  // of a late one: the clock minus the end of the window that decided its fate
};

// A sentence on why a valid event is held.
[[nodiscard]] std::string describeHold(const Hold& hold, const Pipeline& pipeline);

// A quarantined or an excluded event, as far as results depend on it.
struct HeldEvent {
  EntryId entry = 0;
  Key key;
  Time time;
  Decimal amount;
  std::optional<Hash128> value;  // of fields.distinct
  std::string measures;          // see measure_inputs.h

  [[nodiscard]] Totals totals(CountedAs countedAs = CountedAs::Entry) const {
    Totals own;
    readEventTotals(amount, measures, countedAs, own);
    return own;
  }
  [[nodiscard]] std::optional<Hash128> distinctValue(DistinctId id) const {
    return id == kDistinctField ? value : distinctInput(measures, id);
  }
  static auto packed(auto& self) {
    return std::tie(self.entry, self.time, self.amount, self.value, self.measures);
  }
};

// One occurrence of a value that a distinct count counts, at an event time.
struct DistinctValue {
  Hash128 value;
  Time at;

  static auto packed(auto& self) { return std::tie(self.value, self.at); }
};

// A piece of a session, as in SessionList: of counted records only, so that no undo can take it
// apart.
struct CountedSession {
  Window window;
  Totals totals;

  static auto packed(auto& self) { return std::tie(self.window, self.totals); }
};

// What one key's counted records in some ranges of event time come to, by their raw bytes. A
// minimum, a distinct count or a session cannot give up an event in any other way.
struct Recount {
  Key key;
  std::vector<TimeRange> ranges;                   // ascending, and apart
  std::vector<CountedSession> parts;               // slices of fixed windows, or pieces of sessions
  std::vector<std::vector<DistinctValue>> values;  // in the order of distinctIdsOf()

  // The one that holds the time, or null.
  [[nodiscard]] const TimeRange* rangeAround(Time time) const {
    const auto next = std::ranges::upper_bound(ranges, time, {}, &TimeRange::to);
    return next != ranges.end() && next->contains(time) ? &*next : nullptr;
  }
  static auto packed(auto& self) {
    return std::tie(self.key, self.ranges, self.parts, self.values);
  }
};

// Whether a result can need its applied entries one by one again, and not only their totals.
[[nodiscard]] bool needsAppliedEvents(const Pipeline& pipeline);

// What one run of the schedule does.
struct ScheduledRun {
  Time clock;
  std::vector<EntryId> entries;
  UnitTotals totals;
  std::set<Time> windowEnds;  // that the entries are filed under
  RevisionId firstRevision = 0;
  std::int64_t revisions = 0;
};

// Is given some ids of the window with that end.
using IdVisitor = std::function<void(Time windowEnd, std::span<const HashedId>)>;
using PrefixVisitor = std::function<void(Time windowEnd, std::span<const IdPrefix>)>;

// What a Flink job has counted in an open window and key that has applied entries too.
struct JobShare {
  WindowKey windowKey;
  Totals totals;

  static auto packed(auto& self) { return std::tie(self.windowKey, self.totals); }
};

struct Checkpoint {
  Health health;
  // Saved windows, oldest first. A later copy of a window replaces an earlier one.
  std::vector<std::string> states;
  std::vector<JobShare> jobShares;
};

// The engine has no file of its own. It reaches the store through these three, on its own thread,
// and whatever it reads from them includes what it has written to them.

// What the engine produces.
class EngineOutput {
 public:
  virtual ~EngineOutput() = default;

  // `keyNumber` is the output's own number for the key, or 0 for it to fill in. The engine keeps it
  // beside the key, which spares a search among all keys for each revision.
  virtual void publish(const Revision& revision, std::int64_t& keyNumber) = 0;
  virtual void quarantine(const Record& record, const RawRecord& raw, const Hold& hold) = 0;
  // Audits the run, and marks its entries as applied. The engine writes the revisions next.
  virtual void recordRun(ScheduledRun run) = 0;
  // Merges with a sample of the same span, if there is one.
  virtual void addSample(const HealthSample& sample) = 0;
};

// What it needs to go on after a restart.
class StateBackend {
 public:
  virtual ~StateBackend() = default;

  [[nodiscard]] virtual Checkpoint loadCheckpoint() = 0;
  virtual void saveHealth(const Health& health) = 0;
  // Some open windows that have changed.
  virtual void saveWindows(const std::string& states) = 0;
  // Before all open windows are saved anew.
  virtual void dropSavedWindows() = 0;
  virtual void saveJobShares(const std::vector<JobShare>& all) = 0;

  // A window's ids are logged while it is open, and archived when it closes. Those that come after
  // that are added one by one.
  virtual void logIds(Time windowEnd, std::span<const HashedId> ids) = 0;
  virtual void readOpenIds(const IdVisitor& take) = 0;
  virtual void archiveIds(Time windowEnd, std::span<const HashedId> ids) = 0;
  virtual void addClosedId(Time windowEnd, const HashedId& id) = 0;
  [[nodiscard]] virtual std::optional<HashedId> findClosedId(Time windowEnd,
                                                             const HashedId& id) = 0;
  // Of the closed windows that end after `after` and by `upTo`. They last until
  // Frontiers::forgotten has been saved past them.
  virtual void readClosedPrefixes(Time after, Time upTo, const PrefixVisitor& take) = 0;
};

// What has left its memory, and is needed again when a closed result changes.
class History {
 public:
  virtual ~History() = default;

  [[nodiscard]] virtual LastRevision latest(const WindowKey& windowKey) = 0;
  [[nodiscard]] virtual std::map<Window, Backlog> backlog() = 0;
  // The pending too_late entries that are filed under windows with these ends, by id.
  virtual void visitTooLate(Time firstEnd, Time lastEnd,
                            const std::function<void(const HeldEvent&)>& visit) = 0;
  // Only for a pipeline that needsAppliedEvents().
  [[nodiscard]] virtual std::vector<HeldEvent> applied(const Key& key, TimeRange eventTime) = 0;

  // These are of counted records, and are filed by the start of a time bucket: see
  // WindowGrid::timeBucketOf.
  virtual void addDistinctValues(DistinctId id, Time bucket, const Key& key,
                                 std::span<const DistinctValue> occurrences) = 0;
  [[nodiscard]] virtual std::vector<DistinctValue> occurrences(DistinctId id, Time bucket,
                                                               const Key& key) = 0;
  virtual void dropDistinctValues(DistinctId id, Time bucket, const Key& key) = 0;
  virtual void dropSession(Time bucket, const Key& key, Time start) = 0;
  virtual void addSession(Time bucket, const Key& key, const CountedSession& session) = 0;
  [[nodiscard]] virtual std::vector<CountedSession> sessions(Time bucket, const Key& key) = 0;
};

}  // namespace tidemark
