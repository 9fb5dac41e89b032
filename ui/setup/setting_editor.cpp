#include "ui/setup/setting_editor.h"

#include <QEvent>
#include <QMenu>

#include "ui/core/cell.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

QStringList itemsOf(const SettingValue& value) {
  QStringList items;
  for (const std::string& item : value.items) items += qt(item);
  return items;
}

SettingValue listOf(const QStringList& items) {
  SettingValue value{.isList = true};
  for (const QString& item : items) value.items.push_back(item.toStdString());
  return value;
}

class TypedSetting : public SettingEditor {
 public:
  TypedSetting(const SettingNote& note, bool isList) : isList_(isList) {
    line_->setPlaceholderText("None");
    wrap(line_, note);
    connect(line_, &QLineEdit::textEdited, this, [this] { Q_EMIT edited(typed()); });
  }

  void setValue(const SettingValue& value) override {
    if (typed().toToml() == value.toToml()) return;
    line_->setText(itemsOf(value).join(", "));
    line_->setCursorPosition(0);
  }

  // It can still be selected and copied.
  void lock() override {
    line_->setReadOnly(true);
    line_->setStyleSheet("QLineEdit { background: transparent; border-color: transparent; }");
  }

 private:
  [[nodiscard]] SettingValue typed() const {
    if (!isList_) return {{line_->text().trimmed().toStdString()}};
    QStringList items = line_->text().split(',');
    for (QString& item : items) item = item.trimmed();
    items.removeAll({});
    return listOf(items);
  }

  bool isList_;
  QLineEdit* line_ = new QLineEdit;
};

class ChosenSetting : public SettingEditor {
 public:
  ChosenSetting(const SettingNote& note, const std::vector<FieldChoice>& choices)
      : box_(comboBox(note.label)),
        namesField_(note.namesField),
        mayBeNone_(note.key != "fields.event_time") {
    box_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box_->setFocusPolicy(Qt::StrongFocus);
    box_->setMaxVisibleItems(16);
    box_->installEventFilter(this);
    offer(choices);
    wrap(box_, note);
    connect(box_, &QComboBox::activated, this,
            [this] { Q_EMIT edited({{box_->currentData().toString().toStdString()}}); });
  }

  void setValue(const SettingValue& value) override {
    const QString name = qt(value.items.front());
    if (box_->findData(name) < 0) box_->addItem(userText(value.items.front()) + " (absent)", name);
    box_->setCurrentIndex(box_->findData(name));
  }

  void offerFields(const std::vector<FieldChoice>& fields) override {
    if (namesField_) offer(fields);
  }

  // The wheel scrolls the form, and must not change what happens to pass under the pointer.
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() != QEvent::Wheel) return false;
    event->ignore();
    return true;
  }

 private:
  void offer(const std::vector<FieldChoice>& choices) {
    box_->clear();
    if (namesField_ && mayBeNone_) box_->addItem("None", QString(""));
    for (const FieldChoice& choice : choices) {
      box_->addItem(choice.name.isEmpty() ? "None" : userText(choice.name.toStdString()),
                    choice.name);
      if (choice.example.isEmpty()) continue;
      box_->setItemData(box_->count() - 1, plainTooltip(choice.example), Qt::ToolTipRole);
    }
  }

  QComboBox* box_;
  bool namesField_;
  bool mayBeNone_;
};

class TickedSetting : public SettingEditor {
 public:
  TickedSetting(const SettingNote& note, const std::vector<FieldChoice>& fields)
      : button_(secondaryButton({})) {
    button_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    button_->setStyleSheet("QPushButton { text-align: left; padding: 0 26px 0 0; }");
    // In place of padding, which Qt 6.4 ignores on the left of a button that has a menu.
    QPixmap indent(kGap, kGap);
    indent.fill(Qt::transparent);
    button_->setIcon(indent);
    button_->setIconSize(indent.size());
    button_->setMenu(new QMenu(button_));
    button_->menu()->setStyleSheet("QMenu { menu-scrollable: 1; }");
    for (const FieldChoice& field : fields) offer(field);
    wrap(button_, note);
  }

  void setValue(const SettingValue& value) override {
    ticked_ = itemsOf(value);
    QStringList others = ticked_;
    for (QAction* action : button_->menu()->actions()) {
      action->setChecked(others.removeAll(action->data().toString()) > 0);
    }
    for (const QString& name : others) offer({name, "absent"})->setChecked(true);
    button_->setText(ticked_.isEmpty() ? "None" : menuText(ticked_.join(", ")));
  }

  void offerFields(const std::vector<FieldChoice>& fields) override {
    button_->menu()->clear();
    for (const FieldChoice& field : fields) offer(field);
  }

 private:
  static QString menuText(const QString& text) {
    return userText(text.toStdString()).replace('&', "&&");
  }

  QAction* offer(const FieldChoice& field) {
    QAction* action =
        button_->menu()->addAction(menuText(field.name) + '\t' + menuText(field.example.left(32)));
    action->setData(field.name);
    action->setCheckable(true);
    connect(action, &QAction::triggered, this, [this, name = field.name] {
      QStringList names = ticked_;
      if (names.removeAll(name) == 0) names += name;
      Q_EMIT edited(listOf(names));
    });
    return action;
  }

  QPushButton* button_;
  QStringList ticked_;
};

}  // namespace

SettingEditor* SettingEditor::make(const SettingNote& note, bool isList,
                                   const std::vector<FieldChoice>& fields) {
  std::vector<FieldChoice> choices;
  if (note.namesField && !fields.empty()) {
    if (isList) return new TickedSetting(note, fields);
    choices = fields;
  }
  for (const QString& choice : note.choices) choices.push_back({choice});
  if (choices.empty()) return new TypedSetting(note, isList);
  return new ChosenSetting(note, choices);
}

void SettingEditor::wrap(QWidget* control, const SettingNote& note) {
  control->setObjectName(qt(note.key));
  control->setAccessibleName(note.label);
  control->setAccessibleDescription(note.hint);
  control->setToolTip(plainTooltip(qt(note.key)));
  fillWith(this, control);
}

}  // namespace tidemark::ui
