#pragma once

#include <QFile>
#include <QSaveFile>
#include <filesystem>

#include "engine/api/client.h"
#include "engine/base/error.h"
#include "engine/runtime/store_file.h"

namespace tidemark::ui {

// A slip in a file dialog must not cost a store. Blocks, and throws Error.
inline void refuseToReplaceStore(const std::filesystem::path& file) {
  if (std::filesystem::exists(file) && isStore(file)) {
    throw Error("Cannot write {}: it is a store. Choose another file.", file.string());
  }
}

// Replaces the file whole or not at all, and returns its path. Blocks, and throws Error.
inline QString saveFile(const QString& path, const QByteArray& bytes) {
  refuseToReplaceStore(path.toStdString());
  QSaveFile file(path);
  if (!file.open(QFile::WriteOnly) || file.write(bytes) < 0 || !file.commit()) {
    throw Error("Cannot save {}: {}. Choose another folder.", path.toStdString(),
                file.errorString().toStdString());
  }
  return path;
}

}  // namespace tidemark::ui
