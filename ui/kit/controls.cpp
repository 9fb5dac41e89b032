#include "ui/kit/controls.h"

#include <QAbstractItemView>
#include <QStyledItemDelegate>

#include "ui/kit/icons.h"
#include "ui/kit/theme.h"

namespace tidemark::ui {
namespace {

QPushButton* buttonOfKind(const char* kind, const QString& text) {
  auto* button = new QPushButton(text);
  button->setProperty("kind", kind);
  button->setFont(textFont(TextSize::Small, QFont::Medium));
  button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  button->setFocusPolicy(Qt::TabFocus);
  return button;
}

// As wide as its choice, and not as its longest item.
class SnugBox : public QComboBox {
 public:
  SnugBox() { connect(this, &QComboBox::currentIndexChanged, this, &QWidget::updateGeometry); }

  QSize sizeHint() const override {
    constexpr int kAroundText = 46;
    constexpr int kWidest = 208;
    const QString text = currentIndex() < 0 ? placeholderText() : currentText();
    return {std::min(fontMetrics().horizontalAdvance(text) + kAroundText, kWidest),
            QComboBox::sizeHint().height()};
  }
  QSize minimumSizeHint() const override { return sizeHint().boundedTo({120, QWIDGETSIZE_MAX}); }
};

QComboBox* dressed(QComboBox* box, const QString& name) {
  box->setAccessibleName(name);
  box->setFont(textFont(TextSize::Small, QFont::Medium));
  box->setItemDelegate(new QStyledItemDelegate(box));  // the default ignores the style sheet
  return box;
}

}  // namespace

QPushButton* primaryButton(const QString& text) {
  return buttonOfKind("primary", text);
}

QPushButton* secondaryButton(const QString& text, const QString& icon) {
  QPushButton* button = buttonOfKind("secondary", text);
  if (!icon.isEmpty()) button->setIcon(iconOf(icon));
  return button;
}

QPushButton* linkButton(const QString& text) {
  QPushButton* button = buttonOfKind("link", text);
  button->setCursor(Qt::PointingHandCursor);
  return button;
}

QPushButton* iconButton(const QString& icon, const QString& name) {
  QPushButton* button = buttonOfKind("icon", {});
  button->setIcon(iconOf(icon));
  button->setToolTip(plainTooltip(name));
  button->setAccessibleName(name);
  return button;
}

void forbid(QWidget* control, const QString& whyNot) {
  if (whyNot.isEmpty()) return;
  control->setEnabled(false);
  control->setToolTip(plainTooltip(whyNot));
  control->setAccessibleDescription(whyNot);
}

QLineEdit* searchBox(const QString& placeholder) {
  auto* box = new QLineEdit;
  box->setPlaceholderText(placeholder);
  box->setAccessibleName(placeholder);
  box->addAction(iconOf("search"), QLineEdit::LeadingPosition);
  return box;
}

QComboBox* comboBox(const QString& name) {
  QComboBox* box = dressed(new QComboBox, name);
  box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  return box;
}

QComboBox* filterBox(const QString& name) {
  constexpr int kPopupWidth = 200;
  QComboBox* box = dressed(new SnugBox, name);
  box->view()->setMinimumWidth(kPopupWidth);
  return box;
}

QFrame* divider(Qt::Orientation orientation) {
  auto* line = new QFrame;
  line->setProperty("kind", "divider");
  orientation == Qt::Horizontal ? line->setFixedHeight(1) : line->setFixedWidth(1);
  return line;
}

}  // namespace tidemark::ui
