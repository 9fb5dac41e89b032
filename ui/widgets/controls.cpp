#include "ui/widgets/controls.h"

#include <QStyledItemDelegate>

#include "ui/widgets/icons.h"
#include "ui/widgets/theme.h"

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

QLineEdit* searchBox(const QString& placeholder) {
  auto* box = new QLineEdit;
  box->setPlaceholderText(placeholder);
  box->setAccessibleName(placeholder);
  box->addAction(iconOf("search"), QLineEdit::LeadingPosition);
  return box;
}

QComboBox* comboBox(const QString& name) {
  auto* box = new QComboBox;
  box->setAccessibleName(name);
  box->setFont(textFont(TextSize::Small, QFont::Medium));
  box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  box->setItemDelegate(new QStyledItemDelegate(box));  // the default ignores the style sheet
  return box;
}

QFrame* divider(Qt::Orientation orientation) {
  auto* line = new QFrame;
  line->setProperty("kind", "divider");
  orientation == Qt::Horizontal ? line->setFixedHeight(1) : line->setFixedWidth(1);
  return line;
}

}  // namespace tidemark::ui
