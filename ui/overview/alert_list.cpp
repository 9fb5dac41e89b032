#include "ui/overview/alert_list.h"

#include <QHeaderView>
#include <QStyledItemDelegate>
#include <QToolTip>
#include <QtEvents>

#include "engine/health/alert_wording.h"
#include "ui/kit/painting.h"
#include "ui/kit/theme.h"

namespace tidemark::ui {
namespace {

// The view shows the first alone, with the others painted into it. All four are copied.
enum AlertColumn : std::uint8_t { AlertTitle, AlertDetail, AlertState, AlertTime };

Cell alertTitleCell(const Alert& alert) {
  const QString title = qt(alertTitle(alert));
  if (alert.firing()) return {title, Tone::Text, Shape::Triangle, Tone::Warning};
  return {title, Tone::Text, Shape::Dot, Tone::Good};
}

Cell alertStateCell(const Alert& alert, const Status& status) {
  if (!alert.firing()) return {"Cleared", Tone::Good};
  if (status.engine == EngineState::Stopped && !status.run.inputEnded)
    return {"Was firing", Tone::Muted};
  if (alert.silencedUntil) return {"Firing, silenced", Tone::Warning};
  return {alert.recovering ? "Clearing" : "Firing", Tone::Warning};
}

Cell alertTimeCell(const Alert& alert, const Session& session) {
  if (alert.firing() && alert.silencedUntil)
    return {"until " + session.minute(*alert.silencedUntil), Tone::Muted};
  const Time time = alert.cleared.value_or(alert.fired).on(alert.kind);
  const Status& status = session.status();
  const bool today =
      Moment{status.readAt, status.health.clock}.on(alert.kind) - time < std::chrono::hours(12);
  const QString when = today ? session.timeOfDay(time).chopped(3) : session.minute(time);
  return {(alert.firing() ? "since " : "at ") + when, Tone::Muted};
}

PagedTable<Alert>* alertTable(const Session& session) {
  return new PagedTable<Alert>(
      {{{"Alert"}, alertTitleCell},
       {{"Detail"}, [](const Alert& alert) { return Cell{qt(alertDetail(alert)), Tone::Muted}; }},
       {{"State"},
        [&session](const Alert& alert) { return alertStateCell(alert, session.status()); }},
       {{"Time"}, [&session](const Alert& alert) { return alertTimeCell(alert, session); }}},
      [](const Alert& alert) { return std::to_string(alert.id); }, nullptr);
}

class AlertDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    constexpr int kLine = 19;
    const QRect& row = option.rect;
    if (option.state.testFlag(QStyle::State_Selected))
      painter->fillRect(row, colorOf(Surface::Selection));
    if (option.state.testFlag(QStyle::State_HasFocus)) {
      painter->fillRect(row.left(), row.top(), 3, row.height(), colorOf(Tone::Accent));
    }
    QRect line(row.left() + kPadding - 1, row.center().y() - kLine + 1,
               row.width() - 2 * (kPadding - 1), kLine);
    painter->fillRect(line.left(), row.bottom(), line.width(), 1, colorOf(Surface::Line));
    for (const auto& [left, right] :
         {std::pair(AlertTitle, AlertState), std::pair(AlertDetail, AlertTime)}) {
      const Cell aside = cellAt(index, right);
      paintCell(*painter, line, aside, Qt::AlignRight);
      paintCell(*painter, line.adjusted(0, 0, -widthOf(aside) - kGap, 0), cellAt(index, left));
      line.adjust(kPadding, kLine, 0, kLine);
    }
  }

  bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& /*option*/,
                 const QModelIndex& index) override {
    if (!index.isValid()) return false;
    const QString text = cellAt(index, AlertTitle).text + ". " + cellAt(index, AlertDetail).text;
    QToolTip::showText(event->globalPos(), plainTooltip(text), view);
    return true;
  }

 private:
  static Cell cellAt(const QModelIndex& index, int column) {
    return cellIn(index.siblingAtColumn(column));
  }
};

}  // namespace

AlertList::AlertList(Session& session) : AlertList(session, alertTable(session)) {}

AlertList::AlertList(Session& session, PagedTable<Alert>* alerts)
    : TableView(alerts, "Alerts"), alerts_(alerts) {
  alerts->setParent(this);
  horizontalHeader()->hide();
  for (const int column : {AlertDetail, AlertState, AlertTime}) hideColumn(column);
  setItemDelegateForColumn(AlertTitle, new AlertDelegate(this));
  setSelectionMode(SingleSelection);
  setVerticalScrollMode(ScrollPerPixel);
  setRowHeight(54);
  setEmptyText("No alert has fired", "Each that does is listed here, and marked on its chart.");
  connect(this, &QTableView::activated, this, [this, &session](const QModelIndex& index) {
    const Alert* alert = alerts_->rowAt(index.row());
    if (alert == nullptr || !alert->fired.clock) return;
    // With enough before it to show what is usual.
    constexpr Duration kAround = std::chrono::minutes(20);
    const std::optional<Time> end = alert->cleared ? alert->cleared->clock : std::nullopt;
    session.zoomTo(TimeAxis::Arrival,
                   {alignDown(*alert->fired.clock - kAround, std::chrono::minutes(1)),
                    end ? alignDown(*end + kAround, std::chrono::minutes(1)) : kDistantFuture});
  });
}

}  // namespace tidemark::ui
