#include "ui/kit/rows.h"

#include <QEvent>
#include <QScrollArea>

namespace tidemark::ui {
namespace {

class VisibilityFollower : public QObject {
 public:
  using QObject::QObject;

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::ShowToParent || event->type() == QEvent::HideToParent) {
      static_cast<QWidget*>(parent())->setVisible(event->type() == QEvent::ShowToParent);
    }
    return false;
  }
};

}  // namespace

QWidget* paddedRow(std::initializer_list<QWidget*> widgets, int above, int below) {
  auto* row = new QWidget;
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins(kPadding - 1, above, kPadding - 1, below);
  layout->setSpacing(kGap);
  for (QWidget* widget : widgets) {
    widget != nullptr ? layout->addWidget(widget) : layout->addStretch(1);
  }
  return row;
}

QWidget* stackOf(std::initializer_list<QWidget*> widgets, QWidget* growing, int spacing) {
  auto* stack = new QWidget;
  auto* layout = new QVBoxLayout(stack);
  layout->setContentsMargins({});
  layout->setSpacing(spacing);
  for (QWidget* widget : widgets) layout->addWidget(widget, widget == growing ? 1 : 0);
  return stack;
}

QWidget* scrolling(QWidget* content) {
  auto* area = new QScrollArea;
  area->setWidgetResizable(true);
  area->setFocusPolicy(Qt::NoFocus);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area->setWidget(content);
  return area;
}

void fillWith(QWidget* parent, QWidget* content) {
  auto* layout = new QVBoxLayout(parent);
  layout->setContentsMargins({});
  layout->addWidget(content);
}

QWidget* paddedWhileShown(QWidget* widget, int above, int below) {
  widget->hide();
  QWidget* row = paddedRow({widget}, above, below);
  row->hide();
  widget->installEventFilter(new VisibilityFollower(row));
  return row;
}

Label* wrappedLabel(Tone tone, QFont::Weight weight) {
  auto* label = new Label({}, tone, TextSize::Small, weight);
  label->setWordWrap(true);
  return label;
}

}  // namespace tidemark::ui
