#pragma once

#include <QObject>
#include <QTimer>
#include <array>
#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>
#include <variant>

#include "engine/api/client.h"
#include "ui/core/query.h"

namespace tidemark::ui {

// A store and its status when it was opened.
struct OpenStore {
  std::shared_ptr<const Client> client;
  Status status;
  StoreInfo info;

  // Each blocks, and throws Error.
  [[nodiscard]] static OpenStore at(const std::filesystem::path& path);
  [[nodiscard]] static OpenStore of(const std::shared_ptr<const Client>& client);
};

// A stretch of the clock: a fixed one (by default all of it), or the last so much.
using RangeChoice = std::variant<TimeRange, Duration>;

// Which time a range is of. Each has its own choice, as yesterday's events are not what arrived
// yesterday.
enum class TimeAxis : std::uint8_t { Arrival, Event };

// One open store as every page sees it: its latest status, and the operator's time zone and range.
// It outlives the pages that are made from it. Window thread only.
class Session : public QObject {
  Q_OBJECT

 public:
  explicit Session(OpenStore store, QObject* parent = nullptr);
  ~Session() override;

  // Its calls block: make them in a Query, which keeps a copy of this pointer.
  [[nodiscard]] const std::shared_ptr<const Client>& client() const { return client_; }
  // The last that could be read.
  [[nodiscard]] const Status& status() const { return status_; }
  [[nodiscard]] const Pipeline& pipeline() const { return status_.pipeline; }
  // Why the store cannot be read just now. Empty while it can.
  [[nodiscard]] const QString& lostBecause() const { return lostBecause_; }
  [[nodiscard]] bool lost() const { return !lostBecause_.isEmpty(); }
  [[nodiscard]] const StoreInfo& info() const { return info_; }
  [[nodiscard]] QString readOnlyBecause() const {
    return QString::fromStdString(info_.readOnlyBecause);
  }
  [[nodiscard]] bool isRemote() const { return !info_.file; }
  // Empty if the user has that role. The server decides; this only spares them the attempt.
  [[nodiscard]] QString whyNot(Role needed, std::string_view what) const {
    return QString::fromStdString(info_.user.whyNot(needed, what));
  }
  // Reads the status without waiting for the next turn, as after a decision.
  void poll();
  // The work of making a decision, for a Query or a Job. It is withdrawn if the session ends first.
  [[nodiscard]] auto deciding(Decision decision) const {
    return [decisions = decisions_, client = client_,
            decision = std::move(decision)](const Progress& progress = {}) {
      return decisions->make(*client, decision, progress);
    };
  }
  [[nodiscard]] bool isDeciding() const { return decisions_->underWay > 0; }
  // For a replay that went back. The zone and the range stay.
  void replaceStore(OpenStore store);

  [[nodiscard]] const TimeZone& zone() const { return zone_; }
  void setZone(const TimeZone& zone);

  [[nodiscard]] const RangeChoice& rangeChoice(TimeAxis axis) const { return rangeOf(axis).choice; }
  // The choice as it stands at the present clock. Its ends may be open.
  [[nodiscard]] TimeRange range(TimeAxis axis) const;
  void setRange(TimeAxis axis, const RangeChoice& choice);
  // Unlike setRange(), these two remember the way back.
  void zoomTo(TimeAxis axis, TimeRange range);
  void zoomOut(TimeAxis axis);
  [[nodiscard]] bool zoomed(TimeAxis axis) const { return !rangeOf(axis).beforeZoom.empty(); }

  // In the chosen zone. The year is added where it is not the clock's.
  [[nodiscard]] QString dateTime(Time time) const;      // 2 Mar 14:00:00
  [[nodiscard]] QString minute(Time time) const;        // 2 Mar 14:00
  [[nodiscard]] QString timeOfDay(Time time) const;     // 14:00:00
  [[nodiscard]] QString span(TimeRange range) const;    // 2 Mar 14:00 – 15:00
  [[nodiscard]] QString period(TimeRange range) const;  // the same, but "2 Mar" for a whole day
  // What an operator typed, such as "2026-03-02 14:00", in the chosen zone.
  [[nodiscard]] std::optional<Time> parseTime(const QString& text) const;

 Q_SIGNALS:
  // Whatever was read so far is of another store. The shell makes the pages again.
  void storeReplaced();
  // Something was committed, or the engine's state changed, so queries may have new answers. A few
  // times a second at most.
  void storeChanged();
  // The same, or the store was lost.
  void statusChanged();
  void zoneChanged();
  // The choice changed. A range of "the last so much" also moves with each storeChanged().
  void rangeChanged();

 private:
  struct ChosenRange {
    RangeChoice choice;
    std::vector<RangeChoice> beforeZoom;
  };
  // Shared with the threads that make them.
  struct Decisions {
    AuditRecord make(const Client& client, const Decision& decision, const Progress& progress);

    std::atomic<int> underWay = 0;
    std::atomic<bool> withdrawn = false;
  };

  [[nodiscard]] const ChosenRange& rangeOf(TimeAxis axis) const {
    return ranges_.at(static_cast<std::size_t>(axis));
  }
  [[nodiscard]] ChosenRange& rangeOf(TimeAxis axis) {
    return ranges_.at(static_cast<std::size_t>(axis));
  }
  void accept(Status status);
  void lose(const QString& why);
  [[nodiscard]] QString day(Time time) const;

  std::shared_ptr<const Client> client_;
  Status status_;
  StoreInfo info_;
  QString lostBecause_;
  TimeZone zone_;
  std::array<ChosenRange, 2> ranges_;
  std::shared_ptr<Decisions> decisions_ = std::make_shared<Decisions>();
  QTimer nextPoll_;
  Query polling_;
};

}  // namespace tidemark::ui
