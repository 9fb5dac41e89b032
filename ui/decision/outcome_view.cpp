#include "ui/decision/outcome_view.h"

#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

#include "engine/base/text.h"
#include "ui/core/review_cells.h"
#include "ui/decision/review_wording.h"
#include "ui/kit/controls.h"
#include "ui/kit/icons.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

constexpr int kChevron = 12;
constexpr int kFewRows = 3;

// Paints the first column as the table does, and a window's chevron before it.
class ChevronDelegate : public QStyledItemDelegate {
 public:
  ChevronDelegate(const ChangeTable* changes, QAbstractItemView* view)
      : QStyledItemDelegate(view), changes_(changes), plain_(view->itemDelegate()) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    plain_->paint(painter, option, index);
    const ChangeRow* row = changes_->rowAt(index.row());
    if (row == nullptr || row->key) return;
    iconOf(changes_->isExpanded(row->window) ? "chevron-down" : "chevron-right")
        .paint(painter, {option.rect.left() + kChevron - 1, option.rect.center().y() - kChevron / 2,
                         kChevron, kChevron});
  }

 private:
  const ChangeTable* changes_;
  const QAbstractItemDelegate* plain_;
};

// A click, Space or Enter opens and shuts a window's keys; so do the right and left arrows.
class ChangeView : public FittedTable {
 public:
  explicit ChangeView(ChangeTable* changes)
      : FittedTable(changes, "Windows before and after"), changes_(changes) {
    setItemDelegateForColumn(0, new ChevronDelegate(changes, this));
    setIndent(kChevron);
    connect(changes, &PagedModel::updated, this, [this] {
      setMaximumHeight(heightFor(changes_->rowCount() > 0 ? changes_->rowCount() : kFewRows));
    });
    connect(this, &QTableView::clicked, this, [this] { expandCurrent(std::nullopt); });
  }

  // It asks for a few rows, and takes what height there is until all are in sight.
  QSize sizeHint() const override { return {0, std::min(heightFor(kFewRows), maximumHeight())}; }
  QSize minimumSizeHint() const override { return sizeHint(); }

 protected:
  void keyPressEvent(QKeyEvent* event) override {
    switch (event->key()) {
      case Qt::Key_Right: return expandCurrent(true);
      case Qt::Key_Left: return expandCurrent(false);
      case Qt::Key_Space:
      case Qt::Key_Enter:
      case Qt::Key_Return: return expandCurrent(std::nullopt);
      default: FittedTable::keyPressEvent(event);
    }
  }

 private:
  void expandCurrent(std::optional<bool> expanded) {
    const ChangeRow* row = changes_->rowAt(currentIndex().row());
    if (row == nullptr || row->key) return;
    changes_->setExpanded(row->window, expanded.value_or(!changes_->isExpanded(row->window)));
  }

  ChangeTable* changes_;
};

Label* figureLabel() {
  auto* label = new Label({}, Tone::Text, TextSize::Large, QFont::DemiBold);
  label->setAlignment(Qt::AlignLeft | Qt::AlignTop);  // its neighbour may have a line for each unit
  label->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::MinimumExpanding);
  return label;
}

}  // namespace

OutcomeView::OutcomeView(const Session& session)
    : session_(session),
      changes_(new ChangeTable(session, this)),
      table_(new ChangeView(changes_)),
      change_(figureLabel()),
      percent_(figureLabel()),
      revisionsName_(new Label({}, Tone::Muted)),
      revisions_(figureLabel()) {
  change_->setObjectName("change");
  const QString measure = PrimaryMeasure(session.pipeline()).name();
  QWidget* figures =
      paddedRow({stackOf({new Label("Change in " + measure, Tone::Muted), change_}, nullptr, 2),
                 nullptr, stackOf({percentName_, percent_}, nullptr, 2), nullptr,
                 stackOf({revisionsName_, revisions_}, nullptr, 2)},
                10);
  figures->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  table_->setOptionalColumns({1, 2});
  table_->setEmptyText("No result changes");

  auto* rest = new QWidget;
  rest->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
  fillWith(this, stackOf({divider(), figures, divider(), table_, divider(),
                          paddedWhileShown(ledger_, 10, 2), rest},
                         table_));
}

void OutcomeView::setOutcome(const Effect& effect, const Changes& changes, bool asPreview) {
  changes_->setChanges(changes);
  table_->setTotals(changes->empty() ? std::vector<Cell>() : changes_->totalCells());
  const PrimaryMeasure measure(session_.pipeline());
  const bool slides = session_.pipeline().window.slide && !changes->empty();
  QStringList amounts;
  QStringList percents;
  for (const auto& [unit, total] : slides ? changes_->first() : changes_->total()) {
    amounts << measure.change(total.after - total.before, unit);
    percents << measure.percentChange(total.before, total.after);
  }
  if (slides) {  // each event once, though it is in several windows
    UnitTotals change = effect.applied - effect.rejected - effect.excluded;
    change += effect.restored;
    amounts.clear();
    for (const auto& [unit, sum] : change.sums())
      amounts << measure.change({change.count, sum}, unit);
  }
  change_->setText(amounts.isEmpty() ? measure.change({}) : amounts.join('\n'));
  percentName_->setText(session_.pipeline().window.slide
                            ? "Of its first window"
                            : qt("Of the " + countOf(std::ssize(*changes), "result") + " that " +
                                 (changes->size() == 1 ? "changes" : "change")));
  percent_->setText(percents.isEmpty() ? "0%" : percents.join('\n'));
  revisionsName_->setText(asPreview ? "Revisions to write" : "Revisions written");
  revisions_->setText(qt(describeCount(effect.revisions)));

  std::vector<FactRow> lines;
  const auto add = [&](std::int64_t count, std::string_view what, bool strong = false) {
    if (count > 0) lines.push_back({qt(describeCount(count)), userText(what), strong});
  };
  for (const Tally& tally : ledgerOf(effect, asPreview)) add(tally.entries, tally.what);
  if (lines.size() > 1) add(entriesIn(effect), "events in all", true);
  add(effect.repairs, "of the results differed from their raw records");
  add(std::ranges::count_if(*changes, &ResultChange::open),
      "of the results are still open, and change with their next revision");
  ledger_->setHidden(lines.empty());
  ledger_->setFacts(std::move(lines));
}

}  // namespace tidemark::ui
