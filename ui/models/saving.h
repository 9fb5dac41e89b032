#pragma once

#include <QFile>
#include <QSaveFile>

#include "engine/model/error.h"

namespace tidemark::ui {

// Replaces the file whole or not at all, and returns its path. Blocks, and throws Error.
inline QString saveFile(const QString& path, const QByteArray& bytes) {
  QSaveFile file(path);
  if (!file.open(QFile::WriteOnly) || file.write(bytes) < 0 || !file.commit()) {
    throw Error("Cannot save {}: {}. Choose another folder.", path.toStdString(),
                file.errorString().toStdString());
  }
  return path;
}

}  // namespace tidemark::ui
