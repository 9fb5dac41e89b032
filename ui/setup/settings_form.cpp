#include "ui/setup/settings_form.h"

#include <QTabBar>

#include "engine/config/expression_settings.h"
#include "ui/kit/rows.h"
#include "ui/setup/expression_form.h"

namespace tidemark::ui {

SettingsForm::SettingsForm(const Pipeline& pipeline, SettingsFormOptions options)
    : draft_(pipeline), options_(std::move(options)) {
  using Access = SettingsFormOptions::Access;
  setAccessibleName("Settings");
  tabBar()->setAccessibleName("Groups of settings");
  setStyleSheet("QTabWidget::tab-bar { left: 6px; }");
  std::vector<std::string> keys = draft_.keys();
  std::erase_if(keys, [&](const std::string& key) {
    return options_.access(key) == Access::Hidden || ExpressionForm::has(key);
  });
  QGridLayout* grid = nullptr;
  for (const SettingGroup& group : groupSettings(keys)) {
    if (grid == nullptr || tabText(count() - 1) != group.tab) {
      if (count() == 1) addExpressions();
      grid = addPage(group.tab);
    }
    auto* heading = new Label(group.heading, Tone::Muted, TextSize::Small, QFont::DemiBold);
    heading->setContentsMargins(0, 12, 0, 4);
    grid->addWidget(heading, grid->rowCount(), 0, 1, -1);
    for (const SettingNote& note : group.notes) {
      addRow(grid, note, options_.access(note.key) == Access::Locked);
    }
  }
  showDraft();
}

void SettingsForm::addExpressions() {
  const bool locked =
      options_.access(std::string(kMeasurePrefix)) == SettingsFormOptions::Access::Locked;
  expressions_ = new ExpressionForm(draft_, options_.reasons, locked);
  expressionTab_ = addTab(scrolling(expressions_), "Expressions");
  connect(expressions_, &ExpressionForm::edited, this, [this] {
    showDraft();
    Q_EMIT edited();
  });
}

QGridLayout* SettingsForm::addPage(const QString& title) {
  auto* grid = new QGridLayout;
  grid->setHorizontalSpacing(options_.narrow ? kGap : kPadding);
  grid->setVerticalSpacing(options_.narrow ? 2 : 6);
  grid->setColumnMinimumWidth(0, 124);
  grid->setColumnStretch(options_.narrow ? 1 : 2, 1);
  auto* page = new QWidget;
  auto* column = new QVBoxLayout(page);
  column->setContentsMargins(kPadding - 1, 0, kPadding - 1, kPadding);
  column->addLayout(grid);
  column->addStretch();
  addTab(scrolling(page), title);
  return grid;
}

void SettingsForm::addRow(QGridLayout* grid, const SettingNote& note, bool locked) {
  const Row row{note, count() - 1, new Label(note.label),
                SettingEditor::make(note, draft_.valueOf(note.key).isList, options_.fields),
                wrappedLabel(Tone::Muted)};
  const int line = grid->rowCount();
  grid->addWidget(row.name, line, 0);
  grid->addWidget(row.editor, line, 1);
  if (options_.narrow) {
    row.hint->setContentsMargins(0, 0, 0, 6);
    grid->addWidget(row.hint, line + 1, 1);
  } else {
    row.editor->setFixedWidth(256);
    grid->addWidget(row.hint, line, 2);
  }
  if (locked) row.editor->lock();
  connect(row.editor, &SettingEditor::edited, this,
          [this, key = note.key](const SettingValue& value) {
            draft_.set(key, value);
            showDraft();
            Q_EMIT edited();
          });
  rows_.push_back(row);
}

void SettingsForm::assign(const std::string& assignment) {
  draft_.assign(assignment);
  showDraft();
  Q_EMIT edited();
}

void SettingsForm::setFields(std::vector<FieldChoice> fields) {
  if (fields == options_.fields) return;
  options_.fields = std::move(fields);
  showDraft();
}

void SettingsForm::offerFields() {
  std::vector<FieldChoice> fields;
  for (const auto& [name, text] : draft_.expressions(kComputedPrefix)) {
    if (!name.empty()) fields.push_back({qt(name), "computed"});
  }
  for (const FieldChoice& field : options_.fields) {
    if (std::ranges::count(fields, field.name, &FieldChoice::name) == 0) fields.push_back(field);
  }
  if (std::exchange(offered_, fields) == fields) return;
  QStringList names;
  for (const FieldChoice& field : fields) names << qt(spellField(field.name.toStdString()));
  expressions_->setFieldNames(names);
  for (const Row& row : rows_) row.editor->offerFields(fields);
}

void SettingsForm::reveal(const std::string& key) {
  if (ExpressionForm::has(key)) setCurrentIndex(expressionTab_);
  for (const Row& row : rows_) {
    if (row.note.key == key) setCurrentIndex(row.tab);
  }
}

void SettingsForm::showDraft() {
  offerFields();
  expressions_->showDraft();
  const Pipeline valid = draft_.fault().empty() ? draft_.pipeline() : draft_.base();
  for (const Row& row : rows_) {
    const std::string& key = row.note.key;
    const bool changed = draft_.isEdited(key);
    const std::string fault = draft_.faultOf(key);
    const auto reason = options_.reasons.find(key);
    QString hint = row.note.hint + describeAuto(key, valid);
    if (!changed && reason != options_.reasons.end()) hint = qt(reason->second);
    row.editor->setValue(draft_.valueOf(key));
    row.name->setText(row.note.label + (changed ? " •" : ""));
    row.name->setTone(changed ? Tone::Accent : Tone::Text);
    row.hint->setText(fault.empty() ? hint : qt(fault));
    row.hint->setTone(fault.empty() ? Tone::Muted : Tone::Bad);
    for (QWidget* part : std::initializer_list<QWidget*>{row.name, row.editor, row.hint}) {
      part->setHidden(!draft_.applies(key));
    }
  }
}

}  // namespace tidemark::ui
