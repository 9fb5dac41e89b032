#pragma once

#include <QFileDialog>
#include <functional>

// Each opens a dialog that deletes itself, and returns at once. `chosen` is not called once
// `parent` is gone.

namespace tidemark::ui {

using FileChosen = std::function<void(const QString& path)>;

void askForFileToOpen(QWidget* parent, const QString& title, const QString& filter,
                      const FileChosen& chosen);

// It offers `name` with `suffix`, which is also added to a name that is typed without one.
QFileDialog* askForFileToSave(QWidget* parent, const QString& title, const QString& filter,
                              const QString& name, const QString& suffix, const FileChosen& chosen,
                              QFileDialog::Options options = {});

}  // namespace tidemark::ui
