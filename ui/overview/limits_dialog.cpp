#include "ui/overview/limits_dialog.h"

#include <QGridLayout>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
#include "engine/health/alert_wording.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"
#include "ui/setup/pipeline_draft.h"

namespace tidemark::ui {

QString LimitsDialog::Row::wanted() const {
  if (!on->isChecked()) return "off";
  const QString typed = limit->text().trimmed();
  return typed.isEmpty() ? "auto" : typed;
}

LimitsDialog::LimitsDialog(Session& session, QWidget* parent)
    : QDialog(parent),
      session_(session),
      problem_(wrappedLabel(Tone::Bad)),
      save_(primaryButton({})) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle("Alert limits");
  auto* title = new Label("Alert limits", Tone::Text, TextSize::Large, QFont::DemiBold);
  Label* hint = wrappedLabel(Tone::Muted);
  hint->setText(
      "An empty limit is the default for this pipeline. Changes apply at once and stay with the "
      "store, until that limit is given a new value in the pipeline file.");
  QWidget* rows = makeRows();
  why_->setAccessibleName("Reason");
  why_->setPlaceholderText("Why? Required; enters the audit log as " +
                           userText(session.info().user.name) + '.');
  why_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  problem_->setMinimumHeight(2 * problem_->fontMetrics().lineSpacing());
  QPushButton* cancel = secondaryButton("Cancel");
  save_->setDefault(true);
  fillWith(this, stackOf({paddedRow({title}, kPadding, 0), paddedRow({hint}, 4), rows,
                          paddedRow({problem_}, 4, 4), divider(),
                          paddedRow({why_, cancel, save_}, 12, 12)}));
  layout()->setSizeConstraint(QLayout::SetFixedSize);
  connect(why_, &QLineEdit::textChanged, this, &LimitsDialog::check);
  connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
  connect(save_, &QPushButton::clicked, this, &LimitsDialog::save);
  check();
}

// In two columns: the pipeline's own figures, and those of the machine and the connection.
QWidget* LimitsDialog::makeRows() {
  auto* rows = new QWidget;
  auto* grid = new QGridLayout(rows);
  grid->setContentsMargins(kPadding - 1, 0, kPadding - 1, 0);
  grid->setSpacing(kGap);
  grid->setColumnMinimumWidth(2, kPadding);
  const Pipeline& pipeline = session_.pipeline();
  std::array<int, 2> filled{};
  for (std::size_t index = 0; index < kAlertKinds; ++index) {
    const auto kind = static_cast<AlertKind>(index);
    const AlertLimit& stored = pipeline.alerts[kind];
    const Row& row =
        rows_.emplace_back(Row{kind, new QCheckBox(qt(alertName(kind)) + ' ' + qt(alertRule(kind))),
                               new QLineEdit, qt(formatLimit(kind, stored))});
    row.on->setChecked(!stored.off);
    row.limit->setAccessibleName(qt(alertName(kind)));
    row.limit->setFixedWidth(104);
    row.limit->setDisabled(stored.off);
    row.limit->setPlaceholderText(qt(formatLimit(kind, {.chosen = defaultLimit(kind, pipeline)})));
    if (stored.chosen) row.limit->setText(row.stored);
    const int side = goesByWallClock(kind) ? 1 : 0;
    grid->addWidget(row.on, filled.at(side), 3 * side);
    grid->addWidget(row.limit, filled.at(side)++, 3 * side + 1);
    connect(row.on, &QCheckBox::toggled, row.limit, &QWidget::setEnabled);
    connect(row.on, &QCheckBox::toggled, this, &LimitsDialog::check);
    connect(row.limit, &QLineEdit::textChanged, this, &LimitsDialog::check);
  }
  return rows;
}

std::vector<std::string> LimitsDialog::changes() const {
  std::vector<std::string> settings;
  for (const Row& row : rows_) {
    if (row.wanted() == row.stored) continue;
    settings.push_back(fmt::format("alerts.{}={}", nameOf(row.kind), row.wanted().toStdString()));
  }
  return settings;
}

void LimitsDialog::check() {
  const std::vector<std::string> settings = changes();
  problem_->clear();
  try {
    std::ignore = withOverrides(session_.pipeline(), settings);
  } catch (const UsageError& error) {
    problem_->setText(userText(withoutOrigin(error.what())));
  }
  save_->setText(settings.empty() ? "Save" : qt("Save " + countOf(std::ssize(settings), "change")));
  save_->setEnabled(!settings.empty() && problem_->text().isEmpty() &&
                    !why_->text().trimmed().isEmpty() && !saving_.busy());
}

void LimitsDialog::save() {
  const Decision change{
      .action = Action::PipelineChange, .settings = changes(), .why = why_->text().toStdString()};
  saving_.run(
      session_.deciding(change),
      [this](const AuditRecord& /*receipt*/) {
        session_.poll();
        accept();
      },
      [this](const QString& message) {
        check();
        problem_->setText(message);
      });
  check();
}

}  // namespace tidemark::ui
