#include "ui/kit/file_dialogs.h"

namespace tidemark::ui {
namespace {

QFileDialog* makeFileDialog(QWidget* parent, const QString& title, const QString& filter,
                            const FileChosen& chosen) {
  auto* dialog = new QFileDialog(parent, title, {}, filter);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
  return dialog;
}

}  // namespace

void askForFileToOpen(QWidget* parent, const QString& title, const QString& filter,
                      const FileChosen& chosen) {
  QFileDialog* dialog = makeFileDialog(parent, title, filter, chosen);
  dialog->setFileMode(QFileDialog::ExistingFile);
  dialog->open();
}

QFileDialog* askForFileToSave(QWidget* parent, const QString& title, const QString& filter,
                              const QString& name, const QString& suffix, const FileChosen& chosen,
                              QFileDialog::Options options) {
  QFileDialog* dialog = makeFileDialog(parent, title, filter, chosen);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setOptions(options);
  dialog->setDefaultSuffix(suffix);
  dialog->selectFile(QString(name).replace('/', '-') + '.' + suffix);
  dialog->open();
  return dialog;
}

}  // namespace tidemark::ui
