#include "ui/charts/chart.h"

#include <QKeyEvent>

#include "ui/charts/plot.h"
#include "ui/kit/painting.h"

namespace tidemark::ui {
namespace {

constexpr int kLegendHeight = 16;
constexpr int kSwatchRoom = 12;

void paintSwatch(QPainter& painter, QPoint at, const Chart::LegendItem& item) {
  if (item.stroke == Stroke::Line) {
    painter.fillRect(at.x(), at.y(), kGap, 3, inkOf(item.tone));
  } else if (item.stroke == Stroke::Dashes) {
    for (const int x : {0, 5}) painter.fillRect(at.x() + x, at.y(), 3, 2, inkOf(item.tone));
  } else {
    painter.fillRect(at.x(), at.y() - 4, kGap + 1, 10, brushOfBars(item.stroke, item.tone));
  }
}

// Shortens the longest names, so that every value is in sight.
std::vector<Chart::LegendItem> fitted(std::vector<Chart::LegendItem> items, int room) {
  const auto overflows = [&] {
    int needed = -kGap;
    for (const Chart::LegendItem& item : items) {
      needed += kSwatchRoom + widthOf({item.name}) + 4 +
                widthOf({.text = item.value, .strong = true}) + kGap;
    }
    return needed > room;
  };
  while (!items.empty() && overflows()) {
    QString& name = std::ranges::max_element(items, {}, [](const auto& item) {
                      return item.name.size();
                    })->name;
    if (name.size() <= 4) break;
    name = name.chopped(2) + '.';
  }
  return items;
}

}  // namespace

Chart::Chart(Session& session, ChartCursor& cursor, TimeAxis axis)
    : session_(session), cursor_(cursor), plot_(new Plot(session, cursor, axis)) {
  body()->setContentsMargins(2, kLegendHeight, 2, 2);
  body()->addWidget(plot_);

  auto* back = new QAction("Zoom out", this);
  menu()->insertAction(menu()->actions().front(), back);
  connect(back, &QAction::triggered, &session, [&session, axis] { session.zoomOut(axis); });
  connect(menu(), &QMenu::aboutToShow, back,
          [back, &session, axis] { back->setEnabled(session.zoomed(axis)); });
  connect(&cursor, &ChartCursor::moved, this, qOverload<>(&QWidget::update));
}

const ChartData& Chart::data() const {
  return plot_->data();
}

void Chart::setData(ChartData data) {
  plot_->setData(std::move(data));
  plot_->setAccessibleName(accessibleName());
  update();
}

void Chart::setPlaceholder(const QString& text) {
  plot_->setPlaceholder(text);
  update();
}

void Chart::setExplanation(const QString& text) {
  header()->parentWidget()->setToolTip(plainTooltip(text));
  plot_->setAccessibleDescription(text);
}

void Chart::addOpener(const QString& text, const std::function<void(TimeRange)>& open) {
  if (!openOnEnter_) openOnEnter_ = open;
  menu()->addSeparator();
  // The cursor is gone by the time that an action is chosen.
  const auto step = std::make_shared<std::optional<TimeRange>>();
  QAction* here = menu()->addAction({}, this, [open, step] { open(step->value_or(TimeRange())); });
  menu()->addAction(text + " in this range", this,
                    [this, open] { open(data().empty() ? TimeRange() : data().range); });
  connect(menu(), &QMenu::aboutToShow, here, [this, here, step, text] {
    *step = stepUnderCursor();
    here->setVisible(step->has_value());
    if (*step) here->setText(text + " at " + session_.span(**step));
  });
}

std::optional<TimeRange> Chart::stepUnderCursor() const {
  const std::optional<Time> time = cursor_.time();
  if (!time) return std::nullopt;
  for (const ChartSeries& series : data().series) {
    if (const ChartPoint* point = data().pointNear(series, *time)) {
      return TimeRange{point->from, point->to.value_or(point->from + data().step)};
    }
  }
  return std::nullopt;
}

void Chart::keyPressEvent(QKeyEvent* event) {
  const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  if (!enter || !openOnEnter_ || data().empty()) return ChartCard::keyPressEvent(event);
  openOnEnter_(stepUnderCursor().value_or(data().range));
}

std::vector<Chart::LegendItem> Chart::legend() const {
  const ChartData& shown = data();
  const std::optional<Time> time = cursor_.time();
  std::vector<LegendItem> items;
  for (const ChartSeries& series : shown.series) {
    const ChartPoint* point = series.points.empty() ? nullptr : &series.points.back();
    if (time) point = shown.pointNear(series, *time);
    QString value = point != nullptr ? shown.describe(*point) : "–";
    if (!time && !series.summary.isEmpty()) value = series.summary;
    if (!time && !readsLatest_) value.clear();
    items.push_back({series.name, value, series.tone, series.stroke});
  }
  return items;
}

void Chart::paintEvent(QPaintEvent* event) {
  ChartCard::paintEvent(event);
  QPainter painter(this);
  QRect rest(kPadding, plot_->y() - kLegendHeight - 2, width() - kPadding - kGap, kLegendHeight);
  const auto put = [&](const Cell& cell, int after) {
    if (rest.width() > 0) paintCell(painter, rest, cell);
    rest.setLeft(rest.left() + widthOf(cell) + after);
  };
  for (const LegendItem& item : fitted(legend(), rest.width())) {
    paintSwatch(painter, {rest.left(), rest.center().y()}, item);
    rest.setLeft(rest.left() + kSwatchRoom);
    put({item.name, Tone::Muted}, 4);
    put({.text = item.value, .strong = true}, kGap);
  }
  for (const Threshold& threshold : data().thresholds) {
    const Cell name{threshold.label, Tone::Muted};
    if (data().series.size() == 1 || kSwatchRoom + widthOf(name) > rest.width()) break;
    paintSwatch(painter, {rest.left(), rest.center().y()},
                {.tone = threshold.tone, .stroke = Stroke::Dashes});
    rest.setLeft(rest.left() + kSwatchRoom);
    put(name, kGap);
  }
  if (data().marks.empty()) return;
  const Time time = cursor_.time().value_or(data().range.to);
  const auto nearest = std::ranges::min_element(
      data().marks, {}, [time](const ChartMark& mark) { return abs(mark.at - time); });
  const Cell key{nearest->label, Tone::Muted, Shape::Diamond};
  if (widthOf(key) <= rest.width()) put(key, 0);
}

}  // namespace tidemark::ui
