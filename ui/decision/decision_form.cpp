#include "ui/decision/decision_form.h"

#include "engine/base/error.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {

AmendForm::AmendForm(const Entry& entry) {
  constexpr int kHeight = 200;
  text_->setPlainText(qt(entry.amendedPayload.value_or(entry.payload)));
  text_->setFont(monoFont());
  text_->setAccessibleName("Corrected payload");
  text_->setTabChangesFocus(true);
  text_->setFixedHeight(kHeight);
  fillWith(this,
           stackOf({new Label("Correct the payload. The original is kept.", Tone::Muted), text_},
                   nullptr, 4));
  connect(text_, &QPlainTextEdit::textChanged, this, &DecisionForm::edited);
}

void AmendForm::fill(Decision& decision) const {
  // toPlainText() would turn no-break spaces, which amounts may hold, into plain ones.
  QString text = text_->document()->toRawText();
  decision.payload = text.replace(QChar::ParagraphSeparator, '\n').toStdString();
}

FixForm::FixForm(Session& session, const Decision& retry) : onFlink_(session.pipeline().onFlink()) {
  grid_->setContentsMargins({});
  grid_->setHorizontalSpacing(kGap);
  grid_->setVerticalSpacing(4);
  grid_->setColumnStretch(1, 1);

  sample_.run([client = session.client(), pipeline = session.pipeline(),
               retry] { return FixOffer::find(*client, pipeline, retry); },
              [this](const FixOffer& found) { offer(found); },
              [this](const QString& message) { addRow({}, new Label(message, Tone::Bad)); });
}

void FixForm::offerFilter() {
  QStringList types;
  for (const std::string& type : offer_->otherTypes) types << userText(type);
  leaveOut_ = new QCheckBox("Filter out these types of event");
  connect(leaveOut_, &QCheckBox::toggled, this, &DecisionForm::edited);
  Label* which = wrappedLabel(Tone::Muted);
  which->setText(userText(offer_->typeField) + ": " + types.join(", ") +
                 ". No recently counted record is of these.");
  addRow("Not wanted?", leaveOut_, which);
}

void FixForm::offer(const FixOffer& offer) {
  using Scope = FieldMapping::Scope;
  offer_ = offer;
  const FieldMapping& mapping = offer.mapping;
  if (!offer.otherTypes.empty()) offerFilter();
  const QString version = userText(mapping.version());
  if (mapping.versionIsRefused()) {
    accept_ = new QCheckBox("Accept version " + QString(version).replace('&', "&&"));
    connect(accept_, &QCheckBox::toggled, this, &DecisionForm::edited);
    addRow("Schema", accept_);
  }
  for (const FieldMapping::Need& need : mapping.needs()) addSource(need);
  if (!sources_.empty()) {
    scope_ = comboBox("Records that the mapping is for");
    const auto add = [this](const QString& text, Scope scope) {
      scope_->addItem(text, static_cast<int>(scope));
    };
    const bool renames =
        std::ranges::none_of(mapping.needs(), &std::string::empty, &FieldMapping::Need::setting);
    add("This field, or else the old one", Scope::WhereItIsPresent);
    if (renames && !version.isEmpty()) add("Only in schema version " + version, Scope::ThisVersion);
    if (renames) add("This field in every record", Scope::AllRecords);
    if (renames && mapping.versionIsRefused()) scope_->setCurrentIndex(1);
    scope_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(scope_, &QComboBox::currentIndexChanged, this, &DecisionForm::edited);
    addRow("Use", scope_,
           new Label(onFlink_ ? "For new records too, once the job is restarted with it."
                              : "For new records too, from now on.",
                     Tone::Muted));
  }
  other_ = new QLineEdit;
  other_->setAccessibleName("Another setting");
  other_->setPlaceholderText("Optional: fields.time_zone=Europe/Paris");
  connect(other_, &QLineEdit::textChanged, this, &DecisionForm::edited);
  addRow("Also set", other_);
  Q_EMIT built();
}

void FixForm::addSource(const FieldMapping::Need& need) {
  const QString name = "Read “" + userText(need.name) + "” from";
  QComboBox* source = comboBox(name);
  source->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  source->setEditable(true);
  source->setInsertPolicy(QComboBox::NoInsert);
  for (const PayloadField& field : offer_->mapping.spareFields()) {
    source->addItem(qt(field.path), userText(field.value));
  }
  source->setCurrentIndex(-1);
  source->lineEdit()->setPlaceholderText("Choose a field");
  auto* example = new Label({}, Tone::Muted);
  connect(source, &QComboBox::currentTextChanged, this, [=, this](const QString& text) {
    const QVariant value = source->itemData(source->findText(text));
    example->setText(value.isValid() ? "In the first event: " + value.toString() : QString());
    Q_EMIT edited();
  });
  sources_.push_back(source);
  addRow(name, source, example);
}

void FixForm::addRow(const QString& name, QWidget* control, QWidget* aside) {
  const int row = grid_->count() == 0 ? 0 : grid_->rowCount();
  grid_->addWidget(new Label(name), row, 0);
  grid_->addWidget(control, row, 1);
  if (aside != nullptr) grid_->addWidget(aside, row + 1, 1);
}

void FixForm::fill(Decision& decision) const {
  if (!offer_) return;
  const FieldMapping& mapping = offer_->mapping;
  std::vector<std::string> names;
  names.reserve(sources_.size());
  for (const QComboBox* source : sources_) names.push_back(source->currentText().toStdString());
  decision.settings = mapping.settingsFor(
      names,
      static_cast<FieldMapping::Scope>(scope_ != nullptr ? scope_->currentData().toInt() : 0));
  if (leaveOut_ != nullptr && leaveOut_->isChecked())
    decision.settings.push_back(mapping.settingToLeaveOut(offer_->typeField, offer_->otherTypes));
  if (accept_ != nullptr && accept_->isChecked()) {
    decision.settings.push_back(mapping.settingToAcceptVersion());
  }
  const QString other = other_->text().trimmed();
  if (!other.isEmpty()) decision.settings.push_back(other.toStdString());
}

}  // namespace tidemark::ui
