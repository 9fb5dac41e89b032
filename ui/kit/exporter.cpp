#include "ui/kit/exporter.h"

#include <QFileInfo>

#include "engine/base/text.h"
#include "ui/kit/controls.h"
#include "ui/kit/file_dialogs.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {

Exporter::Exporter(Session& session) : session_(session) {
  QPushButton* close = iconButton("close", "Dismiss");
  outcome_->buttons()->addWidget(close);
  connect(close, &QPushButton::clicked, this, &Exporter::dismiss);
  fillWith(this, stackOf({paddedWhileShown(progress_), paddedWhileShown(outcome_)}));
}

QPushButton* Exporter::button(const QString& text, const QString& name,
                              std::function<Export()> rows) {
  QPushButton* button = secondaryButton(text, "download");
  connect(button, &QPushButton::clicked, this,
          [this, name, rows = std::move(rows)] { askForFile(name, rows()); });
  return button;
}

void Exporter::askForFile(const QString& name, const Export& rows) {
  QFileDialog* dialog =
      askForFileToSave(this, "Export", "CSV (*.csv);;JSON lines (*.jsonl)", name, "csv",
                       [this, rows](const QString& file) { write(file, rows); });
  connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& filter) {
    dialog->setDefaultSuffix(filter.startsWith("CSV") ? "csv" : "jsonl");
  });
}

void Exporter::write(const QString& file, const Export& rows) {
  run("Export to " + QFileInfo(file).fileName(), [rows, file](const Progress& progress) {
    return qt("Exported " + countOf(writeExport(rows, file.toStdString(), progress), "row") +
              " to ") +
           file;
  });
}

void Exporter::run(const QString& title, std::function<QString(const Progress&)> work) {
  dismiss();
  progress_->follow(Jobs::of(session_).start(
      title, this, std::move(work),
      [this](const QString& said) { outcome_->showMessage(Tone::Good, said); },
      [this](const QString& message) { outcome_->showError(message); }));
}

}  // namespace tidemark::ui
