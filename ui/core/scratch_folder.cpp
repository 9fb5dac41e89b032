#include "ui/core/scratch_folder.h"

#include <QDir>
#include <QStandardPaths>

#include "engine/base/error.h"

namespace tidemark::ui {
namespace {

constexpr const char* kLockName = "in-use.lock";

QDir sweptCache() {
  const QDir cache(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) +
                   "/tidemark");
  cache.mkpath(".");
  for (const QString& name : cache.entryList({"replay-*"}, QDir::Dirs | QDir::NoSymLinks)) {
    QDir folder(cache.filePath(name));
    QLockFile lock(folder.filePath(kLockName));
    lock.setStaleLockTime(0);  // stale only once its process is gone, however old
    if (!folder.exists(kLockName) || !lock.tryLock()) continue;
    lock.unlock();
    folder.removeRecursively();
  }
  return cache;
}

}  // namespace

ScratchFolder::ScratchFolder()
    : folder_(sweptCache().filePath("replay-XXXXXX")), inUse_(folder_.filePath(kLockName)) {
  if (!folder_.isValid() || !inUse_.tryLock()) {
    throw Error(
        "Cannot make a scratch store in the cache folder: {}. Name a store with --store, "
        "or set XDG_CACHE_HOME to a folder that can be written.",
        folder_.errorString().toStdString());
  }
}

}  // namespace tidemark::ui
