#include "ui/widgets/file_dialogs.h"

#include <QFileIconProvider>

namespace tidemark::ui {
namespace {

// Qt's own provider, like a desktop's dialog, opens each file to learn its type. Closing a store's
// file drops this process's locks on it, and the next command that reads the store would then
// remove its log from under the console.
class TypesByName : public QObject, public QFileIconProvider {
 public:
  using QFileIconProvider::icon;
  using QObject::QObject;

  QIcon icon(const QFileInfo& file) const override { return icon(file.isDir() ? Folder : File); }
  QString type(const QFileInfo& file) const override {
    return file.isDir() ? "Folder" : file.suffix();
  }
};

QFileDialog* makeFileDialog(QWidget* parent, const QString& title, const QString& filter,
                            const FileChosen& chosen, QFileDialog::Options options = {}) {
  auto* dialog = new QFileDialog(parent, title, {}, filter);
  dialog->setOptions(options | QFileDialog::DontUseNativeDialog);
  dialog->setIconProvider(new TypesByName(dialog));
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
  QFileDialog* dialog = makeFileDialog(parent, title, filter, chosen, options);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(suffix);
  dialog->selectFile(QString(name).replace('/', '-') + '.' + suffix);
  dialog->open();
  return dialog;
}

}  // namespace tidemark::ui
