#pragma once

#include <QLockFile>
#include <QTemporaryDir>
#include <filesystem>

namespace tidemark::ui {

// A folder for a replay's store, removed with all that it holds. It is in the user's cache, since
// the temporary folder may be memory. Making one removes those that killed consoles left behind.
class ScratchFolder {
 public:
  // Blocks, and throws Error.
  ScratchFolder();

  [[nodiscard]] std::filesystem::path path() const { return folder_.path().toStdString(); }

 private:
  QTemporaryDir folder_;
  QLockFile inUse_;
};

}  // namespace tidemark::ui
