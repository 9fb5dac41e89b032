#include "ui/setup/expression_form.h"

#include <QPushButton>
#include <QRegularExpressionValidator>
#include <algorithm>

#include "engine/config/expression_settings.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"
#include "ui/kit/theme.h"

namespace tidemark::ui {

namespace {

const char* const kFilterKey = "fields.filter";

}  // namespace

PipelineDraft::Expressions ExpressionForm::Section::written() const {
  PipelineDraft::Expressions all;
  for (const Row& row : rows) {
    if (!row.text->expression().empty())
      all.emplace_back(row.name->text().trimmed().toStdString(), row.text->expression());
  }
  return all;
}

ExpressionForm::ExpressionForm(PipelineDraft& draft, std::map<std::string, std::string> reasons,
                               bool measuresAreLocked)
    : draft_(draft),
      reasons_(std::move(reasons)),
      filter_(new ExpressionEdit("Filter", "type <> 'view'")),
      filterHint_(wrappedLabel(Tone::Muted)),
      computed_{std::string(kComputedPrefix), "computed field", "quantity * price"},
      measures_{std::string(kMeasurePrefix), "measure", "max(amount)", measuresAreLocked} {
  layout_->setContentsMargins(kPadding - 1, 0, kPadding - 1, kPadding);
  layout_->setSpacing(4);
  addHeading("Filter");
  layout_->addWidget(filter_);
  layout_->addWidget(filterHint_);
  addSection(computed_, "Computed fields",
             "Each can be chosen wherever a field can, such as for the amount.");
  addSection(
      measures_, "Measures",
      measuresAreLocked
          ? "They are fixed for this store."
          : "count, count(distinct …), sum, min, max or avg, besides the events and the amount.");
  layout_->addStretch(1);
  connect(filter_, &ExpressionEdit::edited, this, [this] {
    draft_.set(kFilterKey, {{filter_->expression()}});
    Q_EMIT edited();
  });
}

bool ExpressionForm::has(const std::string& key) {
  return key == kFilterKey || key.starts_with(kComputedPrefix) || key.starts_with(kMeasurePrefix);
}

void ExpressionForm::addHeading(const QString& heading) {
  auto* label = new Label(heading, Tone::Muted, TextSize::Small, QFont::DemiBold);
  label->setContentsMargins(0, 12, 0, 2);
  layout_->addWidget(label);
}

void ExpressionForm::addSection(Section& section, const QString& heading, const QString& hint) {
  addHeading(heading);
  Label* about = wrappedLabel(Tone::Muted);
  about->setText(hint);
  layout_->addWidget(about);
  layout_->addLayout(section.layout);
  if (section.locked) return;
  QPushButton* add = linkButton("Add a " + section.noun);
  layout_->addWidget(add, 0, Qt::AlignLeft);
  section.add = add;
  connect(add, &QPushButton::clicked, this, [this, &section] {
    addRow(section).name->setFocus();
    showHints();
  });
}

ExpressionForm::Row ExpressionForm::addRow(Section& section) {
  const Row row{new QWidget, new QLineEdit,
                new ExpressionEdit("Expression of the " + section.noun, section.example),
                wrappedLabel(Tone::Muted)};
  row.name->setAccessibleName("Name of the " + section.noun);
  row.name->setPlaceholderText("Name");
  row.name->setValidator(new QRegularExpressionValidator(QRegularExpression("[^\"=]*"), row.name));
  row.name->setReadOnly(section.locked);
  row.text->setReadOnly(section.locked);
  row.text->setFieldNames(fieldNames_);
  QPushButton* remove = iconButton("close", "Remove the " + section.noun);
  auto* grid = new QGridLayout(row.frame);
  grid->setContentsMargins(0, 4, 0, 4);
  grid->setSpacing(4);
  grid->addWidget(row.name, 0, 0);
  grid->addWidget(remove, 0, 1);
  grid->addWidget(row.text, 1, 0, 1, -1);
  grid->addWidget(row.hint, 2, 0, 1, -1);
  remove->setHidden(section.locked);
  section.layout->addWidget(row.frame);
  row.frame->show();  // now, so that it can take the focus
  if (section.add != nullptr) {
    QWidget* before = section.add->previousInFocusChain();
    while ((before->focusPolicy() & Qt::TabFocus) == 0 || before->focusProxy() != nullptr)
      before = before->previousInFocusChain();
    setTabOrder(before, row.name);
  }
  setTabOrder(row.name, row.text);
  setTabOrder(row.text, remove);
  connect(row.name, &QLineEdit::textEdited, this, [this, &section] { takeRows(section); });
  connect(row.text, &ExpressionEdit::edited, this, [this, &section] { takeRows(section); });
  connect(remove, &QPushButton::clicked, this, [this, &section, frame = row.frame] {
    removeRow(section, frame);
    takeRows(section);
  });
  return section.rows.emplace_back(row);
}

void ExpressionForm::removeRow(Section& section, QWidget* frame) {
  std::erase_if(section.rows, [&](const Row& row) { return row.frame == frame; });
  frame->hide();
  frame->deleteLater();  // its own button may have led here
}

void ExpressionForm::takeRows(const Section& section) {
  draft_.setExpressions(section.prefix, section.written());
  Q_EMIT edited();
}

void ExpressionForm::setFieldNames(const QStringList& names) {
  fieldNames_ = names;
  filter_->setFieldNames(names);
  for (const Section* section : {&computed_, &measures_}) {
    for (const Row& row : section->rows) row.text->setFieldNames(names);
  }
}

void ExpressionForm::showDraft() {
  filter_->setExpression(draft_.valueOf(kFilterKey).items.front());
  for (Section* section : {&computed_, &measures_}) {
    PipelineDraft asWritten = draft_;
    asWritten.setExpressions(section->prefix, section->written());
    if (asWritten.expressions(section->prefix) == draft_.expressions(section->prefix)) continue;
    while (!section->rows.empty()) removeRow(*section, section->rows.back().frame);
    for (const auto& [name, text] : draft_.expressions(section->prefix)) {
      const Row row = addRow(*section);
      row.name->setText(qt(name));
      row.text->setExpression(text);
    }
  }
  showHints();
}

void ExpressionForm::showHint(Label* hint, const std::string& key, const QString& usual) {
  const std::string fault = draft_.faultOf(key);
  const auto reason = draft_.isEdited(key) ? reasons_.end() : reasons_.find(key);
  hint->setText(!fault.empty() ? qt(fault) : reason != reasons_.end() ? qt(reason->second) : usual);
  hint->setTone(fault.empty() ? Tone::Muted : Tone::Bad);
  hint->setHidden(hint->text().isEmpty());
}

void ExpressionForm::showHints() {
  showHint(filterHint_, kFilterKey,
           "Only the records for which this is true are counted. None: all.");
  for (const Section* section : {&computed_, &measures_}) {
    for (const Row& row : section->rows)
      showHint(row.hint, section->prefix + row.name->text().trimmed().toStdString(), {});
  }
}

}  // namespace tidemark::ui
