#include "engine/store/store_copy.h"

#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "engine/store/schema.h"
#include "engine/store/sqlite/draft_file.h"
#include "engine/store/sqlite/file_access.h"
#include "engine/store/sqlite/file_lock.h"
#include "engine/store/sqlite/page_checksums.h"

namespace tidemark {
namespace {

namespace fs = std::filesystem;

void checkMayReplace(const fs::path& from, const fs::path& to) {
  std::error_code error;
  if (equivalent(from, to, error)) throw Error("{} is the store itself.", to.string());
  for (const char* suffix : {"-wal", "-shm", "-journal", "-lock", "-spool"}) {
    if (besideStore(to, "") != besideStore(from, suffix)) continue;
    throw Error("{} is one of the store's own files. Choose another name.", to.string());
  }
  if (exists(to, error) && !is_regular_file(to, error)) {
    throw Error("{} is not a file. Name the file to write.", to.string());
  }
  if (access(besideStore(to, "").parent_path().c_str(), W_OK) != 0) {
    throw Error("Cannot write {}: {}.", to.string(), std::generic_category().message(errno));
  }
  // A log that is left over would be played into the copy. A mere query leaves an empty one.
  const std::uintmax_t logBytes = file_size(besideStore(to, "-wal"), error);
  // Each connection of SQLite holds this byte of the log's index for as long as it is open.
  constexpr int kConnectionLock = 128;
  const bool isOpen = FileLock::isTaken({to, besideStore(to, "-shm")}, kConnectionLock);
  if ((!error && logBytes > 0) || isOpen || FileLock::isTaken(lockFileOf(to), kWriterLock)) {
    throw Error("{} is a store that is in use, or has a -wal file beside it. Choose another name.",
                to.string());
  }
}

void writeDraft(Database& db, const fs::path& draft, const std::function<void(double)>& progress) {
  const auto whole = static_cast<double>(storeBytes(db.path()));
  db.execute("PRAGMA query_only = OFF");  // it would forbid writing the draft too
  db.watchWork([&] {
    if (progress) progress(std::min(static_cast<double>(storeBytes(draft)) / whole, 1.0));
  });
  // The copy of a migrated store is laid out as a new one is.
  if (!isOfEarlierFormat(db))
    db.execute(fmt::format("PRAGMA page_size = {}; PRAGMA auto_vacuum = NONE", kPageBytes));
  db.run("VACUUM INTO ?", draft.string());
  db.checkUnchanged();
  if (progress) progress(1);
  Database(draft).execute("PRAGMA synchronous = FULL; PRAGMA journal_mode = WAL");  // syncs it
}

}  // namespace

void copyStore(const fs::path& from, const fs::path& to,
               const std::function<void(double)>& progress) {
  const std::unique_ptr<Database> db = openForReading(from);
  checkMayReplace(from, to);
  if (besideStore(from, "") == DraftFile::pathFor(to))
    throw Error("Choose another name than {}.", to.string());
  DraftFile draft(to);
  const auto removeBeside = [](const fs::path& store) {
    std::error_code ignored;
    for (const char* suffix : {"-journal", "-wal", "-shm"})
      remove(besideStore(store, suffix), ignored);
  };
  removeBeside(draft.path());
  try {
    writeDraft(*db, draft.path(), progress);
  } catch (const DiskFailure& failure) {
    removeBeside(draft.path());
    throw Error("Cannot copy {} to {}: {}. Make room there, or name another place.", from.string(),
                to.string(), failure.cause);
  }
  checkMayReplace(from, to);
  removeBeside(to);
  draft.moveIntoPlace();
}

}  // namespace tidemark
