#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/model/health.h"
#include "engine/model/record.h"

namespace tidemark {

// Why the engine could not count a record.
struct Hold {
  RecordNumber record = 0;
  Reason reason = Reason::Invalid;
  std::optional<Window> window;
  std::optional<Time> clock;
  std::string detail;  // empty for an invalid record, whose cause says it
};

struct PaneDelta {
  Pane pane;
  Totals delta;
};

struct Checkpoint {
  Health health;
  // Saved panes, oldest first. A later copy of a pane replaces an earlier one.
  std::vector<std::string> panes;
};

// All that the engine writes, and all that it asks about what it has let go of. Reads see earlier
// writes. The engine's thread calls it.
class Ledger {
 public:
  virtual ~Ledger() = default;

  virtual void publish(const Revision& revision) = 0;
  [[nodiscard]] virtual std::optional<Revision> latest(const Pane& pane) = 0;

  virtual void quarantine(const Record& record, const RawRecord& raw, const Hold& hold) = 0;
  [[nodiscard]] virtual std::map<Window, Backlog> backlog() = 0;
  // The scheduled recompute: marks these windows' pending too_late entries as applied, and returns
  // what they add. The engine then writes one revision for each, starting at `firstRevision`.
  [[nodiscard]] virtual std::vector<PaneDelta> applyTooLate(const std::vector<Window>& windows,
                                                            Time clock,
                                                            RevisionId firstRevision) = 0;

  // A window's ids are logged while it is open and sealed when it closes. Those that come after
  // that are added one by one.
  virtual void logIds(Window window, std::span<const HashedId> ids) = 0;
  virtual void readOpenIds(const std::function<void(Window, std::span<const HashedId>)>& take) = 0;
  virtual void sealIds(Window window, std::span<const HashedId> ids) = 0;
  virtual void addClosedId(Window window, const HashedId& id) = 0;
  [[nodiscard]] virtual std::optional<HashedId> findClosedId(Window window, const HashedId& id) = 0;

  // Merges with a sample of the same span, if there is one.
  virtual void addSample(const HealthSample& sample) = 0;

  [[nodiscard]] virtual Checkpoint loadCheckpoint() = 0;
  virtual void saveHealth(const Health& health) = 0;
  // With `replacing`, these are all the open panes; otherwise those that changed.
  virtual void savePanes(const std::string& panes, bool replacing) = 0;
};

}  // namespace tidemark
