#pragma once

#include <QWidget>
#include <cstdint>
#include <variant>

#include "ui/core/session.h"

namespace tidemark::ui {

enum class PageId : std::uint8_t {
  Overview,
  Windows,
  Quarantine,
  Approvals,
  Lateness,
  Audit,
  Events,
  Trace,
  Demo,
  Settings
};

struct TraceRequest {
  std::string eventId;
};

struct SettingsRequest {
  std::vector<std::string> edits;  // KEY=VALUE
};

struct DecisionRequest {
  AuditId id = 0;
};

// A page as it was left, or the page that shows these entries, results or events, the trace of an
// id, the settings with these edits ready to apply, or a decision in the audit log.
using Destination = std::variant<PageId, EntryFilter, ResultFilter, EventFilter, TraceRequest,
                                 SettingsRequest, DecisionRequest>;

// One page of the console. The shell makes it from the session, gives it its outer margins, and
// destroys it before the session. A page that is out of sight asks the store nothing.
class ConsolePage : public QWidget {
  Q_OBJECT

 public:
  explicit ConsolePage(Session& session);

  // The shell calls this with each destination that is on this page, just before it shows it.
  virtual void reveal(const Destination& /*destination*/) {}

 Q_SIGNALS:
  // Asks the shell to go there.
  void navigate(const tidemark::ui::Destination& destination);

 protected:
  [[nodiscard]] Session& session() const { return session_; }

  // Called when the page is first shown, and when the store, the time zone or the time range has
  // changed: at once if the page is in sight, or else when it next is.
  virtual void refresh() = 0;

  void showEvent(QShowEvent* event) override;

 private:
  void refreshIfShown();

  Session& session_;
  bool stale_ = true;
};

}  // namespace tidemark::ui
