#include "ui/review/group_table.h"

#include <QScopedValueRollback>
#include <QStyledItemDelegate>

#include "engine/base/text.h"
#include "ui/core/review_cells.h"
#include "ui/kit/controls.h"
#include "ui/kit/painting.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

enum GroupColumn : std::uint8_t {
  GroupName,
  About,
  GroupEvents,
  GroupAmount,
  Span,
  Countdown,
  Next
};

constexpr int kGroupsInSight = 4;
constexpr int kGroupRowHeight = 38;
constexpr int kGroupButtonWidth = 128;
constexpr int kHoldButtonWidth = 64;
// Time enough to find someone who may decide.
constexpr Duration kCutoffIsNear = std::chrono::hours(2);

Cell countdownCell(const EntryGroup& group, const Session& session) {
  if (group.appliesAt) {
    const bool running = session.status().engine != EngineState::Stopped;
    return mutedCell(running ? "Applies automatically at " +
                                   qt(session.zone().format("%H:%M", *group.appliesAt))
                             : "Applies when the engine runs on");
  }
  if (!group.untilCutoff) return absentCell();
  const Duration left = *group.untilCutoff;
  if (left <= Duration::zero())
    return mutedCell(qt("Cutoff passed " + describeDuration(-left) + " ago"));
  const bool held = group.reason == Reason::TooLate && session.pipeline().recomputeHeld;
  const QString text =
      qt((held ? "On hold; needs approval in " : "Needs approval in ") + describeDuration(left));
  return left < kCutoffIsNear ? Cell{text, Tone::Warning, Shape::Diamond, Tone::Warning}
                              : mutedCell(text);
}

Cell aboutCell(const EntryGroup& group, const Session& session) {
  QString text = userText(group.description);
  if (group.reason == Reason::Invalid && group.firstSeen) {
    text += "; first seen " + session.minute(*group.firstSeen);
  } else if (group.windows > 0) {
    text += qt("; " + countOf(group.windows, "window"));
  }
  return mutedCell(text);
}

std::vector<PagedTable<EntryGroup>::Field> groupFields(const Session* session) {
  return {
      {{{}, 96},
       [](const EntryGroup& group) {
         Cell cell = cellOf(group.reason);
         cell.strong = true;
         return cell;
       }},
      {{}, [=](const EntryGroup& group) { return aboutCell(group, *session); }},
      {{"Events", 64, true},
       [](const EntryGroup& group) { return strongCell(qt(describeCount(group.totals.count))); }},
      {{"Amount", 64, true},
       [=](const EntryGroup& group) {
         const bool unreadable = group.reason == Reason::Invalid && !group.totals.hasAmount();
         if (unreadable || !session->pipeline().hasAmounts()) return absentCell();
         return Cell{sumsText(group.totals)};
       }},
      {{"Event time", 96},
       [=](const EntryGroup& group) {
         if (!group.firstEvent || !group.lastEvent) return absentCell();
         return mutedCell(group.firstEvent == group.lastEvent
                              ? session->dateTime(*group.firstEvent)
                              : session->span({*group.firstEvent, *group.lastEvent}));
       }},
      {{"What happens next", 96},
       [=](const EntryGroup& group) { return countdownCell(group, *session); }},
      {{{}, kHoldButtonWidth + kGroupButtonWidth + kPadding + 2 * kGap},
       [](const EntryGroup&) { return Cell(); }},
  };
}

QString actionLabelOf(Reason reason) {
  switch (reason) {
    case Reason::TooLate:
    case Reason::Future: return "Review all";
    case Reason::PastCutoff: return "Open proposals";
    case Reason::Invalid: return "Fix and retry";
    default: return "Reject all…";
  }
}

// Puts a countdown that is running out on a pill.
class CountdownDelegate : public QStyledItemDelegate {
 public:
  explicit CountdownDelegate(QAbstractItemView* view)
      : QStyledItemDelegate(view), plain_(view->itemDelegate()) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    plain_->paint(painter, option, index);
    const Cell cell = cellIn(index);
    if (cell.tone != Tone::Warning) return;
    const QRect pill(option.rect.left() + 2, option.rect.center().y() - 12, widthOf(cell) + 14, 24);
    paintBox(*painter, pill, washOf(Tone::Warning), washOf(Tone::Warning, 0.4F), 4);
    paintCell(*painter, pill.adjusted(6, 0, 0, 0), cell);
  }

 private:
  const QAbstractItemDelegate* plain_;
};

}  // namespace

GroupTable::GroupTable(const Session& session)
    : session_(session),
      groups_(new PagedTable<EntryGroup>(
          groupFields(&session),
          [](const EntryGroup& group) { return std::string(nameOf(group.reason)) + group.cause; },
          this)),
      table_(new FittedTable(groups_, "Groups")) {
  table_->setRowHeight(kGroupRowHeight);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setOptionalColumns({Span});
  table_->setItemDelegateForColumn(Countdown, new CountdownDelegate(table_));
  table_->setEmptyText("Nothing is pending");
  body()->addWidget(table_);

  // The card's title shares a line with the columns' titles, as the first two have none.
  QWidget* heading = paddedRow(
      {new Label("Groups", Tone::Text, TextSize::Medium, QFont::DemiBold), count_, nullptr}, 0, 0);
  heading->setParent(table_);
  heading->resize(320, TableView::kHeaderHeight - 1);

  connect(groups_, &PagedModel::updated, this, &GroupTable::dressRows);
  connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
    if (dressing_ || !table_->hasFocus() || table_->selectedCount() == 0) return;
    const EntryGroup* group = groups_->rowAt(static_cast<int>(table_->selectedRanges()[0].offset));
    if (group != nullptr && entriesIn(*group) != marked_) Q_EMIT chosen(EntryGroup(*group));
  });
  connect(table_, &QTableView::activated, this, [this](const QModelIndex& index) {
    if (const EntryGroup* group = groups_->rowAt(index.row())) {
      Q_EMIT actionRequested(EntryGroup(*group));
    }
  });
  dressRows();
}

void GroupTable::refresh() {
  if (scope_ == EntryFilter()) {
    reading_.cancel();
    return showGroups(session_.status().pendingGroups);
  }
  reading_.refresh([client = session_.client(), scope = scope_] { return client->groups(scope); },
                   [this](const std::vector<EntryGroup>& groups) { showGroups(groups); },
                   [this](const QString& message) {
                     groups_->setRows({});
                     table_->setEmptyText("The groups could not be read", message);
                   });
}

void GroupTable::showGroups(const std::vector<EntryGroup>& groups) {
  const bool narrowed = scope_ != EntryFilter();
  std::int64_t matches = 0;
  for (const EntryGroup& group : groups) matches += group.totals.count;
  const std::string pending =
      countOf(session_.status().pendingEntries(), "pending entry", "pending entries");
  count_->setText(qt(narrowed ? describeCount(matches) + " of " + pending + " match" : pending));
  table_->setEmptyText(narrowed ? "No pending entry matches the filter" : "Nothing is pending");
  groups_->setRows(groups);
}

void GroupTable::followFilter(const EntryFilter& filter) {
  marked_ = filter;
  const EntryFilter scope{.eventTime = filter.eventTime,
                          .arrival = filter.arrival,
                          .key = filter.key,
                          .text = filter.text};
  if (std::exchange(scope_, scope) != scope) {
    reading_.cancel();
    refresh();
  }
  dressRows();
}

EntryFilter GroupTable::entriesIn(const EntryGroup& group) const {
  const EntryFilter whole = entriesOf(group);
  EntryFilter filter = scope_;
  std::tie(filter.reasons, filter.reasonsAsGrouped, filter.cause, filter.status) =
      std::tie(whole.reasons, whole.reasonsAsGrouped, whole.cause, whole.status);
  return filter;
}

void GroupTable::dressRows() {
  const QScopedValueRollback dressing(dressing_, true);
  table_->setFixedHeight(table_->heightFor(std::clamp(groups_->rowCount(), 1, kGroupsInSight)));
  table_->clearSelection();
  for (int row = 0; row < std::min(groups_->rowCount(), PagedModel::kPageRows); ++row) {
    const EntryGroup* group = groups_->rowAt(row);
    if (group == nullptr) continue;
    const QModelIndex index = groups_->index(row, Next);
    if (table_->indexWidget(index) == nullptr) addButton(index);
    const QWidget* buttons = table_->indexWidget(index);
    buttons->findChild<QPushButton*>("action")->setText(actionLabelOf(group->reason));
    auto* hold = buttons->findChild<QPushButton*>("hold");
    hold->setText(session_.pipeline().recomputeHeld ? "Resume" : "Hold");
    hold->setVisible(group->reason == Reason::TooLate && session_.pipeline().recomputeEvery);
    if (entriesIn(*group) == marked_) {
      table_->selectionModel()->select(index,
                                       QItemSelectionModel::Select | QItemSelectionModel::Rows);
    }
  }
}

void GroupTable::addButton(const QModelIndex& index) {
  QPushButton* button = secondaryButton({});
  button->setProperty("compact", true);
  button->setFixedWidth(kGroupButtonWidth);
  button->setFocusPolicy(Qt::NoFocus);  // Enter on its row does the same
  button->setObjectName("action");
  QPushButton* hold = linkButton({});
  hold->setObjectName("hold");
  hold->setToolTip("The scheduled recompute");
  connect(hold, &QPushButton::clicked, this,
          [this] { Q_EMIT holdRequested(!session_.pipeline().recomputeHeld); });
  QWidget* holder = paddedRow({nullptr, hold, button}, 0, 1);
  holder->layout()->setContentsMargins(0, 0, kPadding - 1, 1);
  table_->setIndexWidget(index, holder);
  connect(button, &QPushButton::clicked, this,
          [this, place = QPersistentModelIndex(index)] { Q_EMIT table_->activated(place); });
}

}  // namespace tidemark::ui
