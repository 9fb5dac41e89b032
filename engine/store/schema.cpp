#include "engine/store/schema.h"

#include <system_error>

#include "engine/base/error.h"
#include "engine/store/catalog.h"
#include "engine/store/format1/migration.h"
#include "engine/store/format1/reading.h"
#include "engine/store/sqlite/file_access.h"
#include "engine/store/sqlite/page_checksums.h"
#include "engine/store/tables.h"
#include "engine/store/views.h"

namespace tidemark {
namespace {

constexpr std::int64_t kApplicationId = 0x54444D4B;  // "TDMK"
constexpr std::int64_t kFormatVersion = 2;
constexpr int kLogBytes = 80 << 20;  // after which it is moved into the store

FileKind kindOf(Database& db) {
  try {
    const auto id = db.first<std::int64_t>("PRAGMA application_id");
    if (id == kApplicationId) return FileKind::Store;
    const bool empty = id == 0 && !db.first<bool>("SELECT 1 FROM sqlite_schema");
    return empty ? FileKind::Nothing : FileKind::Other;
  } catch (const Error&) {
    if (db.foundNoDatabase()) return FileKind::Other;
    throw;
  }
}

std::int64_t formatOf(Database& db) {
  return db.first<std::int64_t>("PRAGMA user_version");
}

void checkFormat(Database& db) {
  const std::int64_t version = formatOf(db);
  if (version > kFormatVersion) {
    throw Error("The store {} has format {}, and this Tidemark reads up to {}. Use a newer one.",
                db.path().string(), version, kFormatVersion);
  }
  const int pageBytes = db.first<int>("PRAGMA page_size");
  const bool checksummed = db.reservedBytes() == kChecksumBytes &&
                           (pageBytes == kPageBytes || pageBytes == kPageBytesOfFormat1);
  if (version < 1 || !checksummed) db.failDamaged("its header is not that of any format");
}

[[noreturn]] void refuseOtherFile(const std::filesystem::path& path) {
  throw Error("{} is not a Tidemark store, and was left as it is. Name another with --store.",
              path.string());
}

// Until the file is known to be ours, a log that was left beside it stays as it is too.
std::unique_ptr<Database> openUntouched(const std::filesystem::path& path) {
  std::error_code missing;
  const bool hasLog = file_size(besideStore(path, "-wal"), missing) > 0 && !missing;
  auto db = std::make_unique<Database>(path);
  db->checkpointOnClose(!hasLog);
  return db;
}

std::unique_ptr<Database> openStore(const std::filesystem::path& path) {
  std::unique_ptr<Database> db = openUntouched(path);
  checkFormat(*db);
  db->checkpointOnClose(true);
  return db;
}

// SQLite's own files take the mode of this one.
std::unique_ptr<Database> openNewStore(const std::filesystem::path& path) {
  createPrivateFile(path);
  auto db = std::make_unique<Database>(path);
  // Both must come before WAL mode.
  db->execute(fmt::format("PRAGMA page_size = {}", kPageBytes));
  db->reservedBytes(kChecksumBytes);

  if (db->first<int>("PRAGMA page_size") != kPageBytes) refuseOtherFile(path);  // an empty database
  return db;
}

}  // namespace

FileKind inspectFile(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (status.type() == std::filesystem::file_type::not_found) return FileKind::Nothing;
  if (!error && !is_regular_file(status)) return FileKind::Other;
  if (file_size(path, error) == 1) return FileKind::Other;  // which SQLite would take for empty
  return kindOf(*openUntouched(path));
}

std::unique_ptr<Database> openForReading(const std::filesystem::path& path) {
  const FileKind kind = inspectFile(path);
  if (kind == FileKind::Other) refuseOtherFile(path);
  if (kind == FileKind::Nothing) {
    throw NotFound("There is no store at {}. `tidemark run FILE` makes one; --store names another.",
                   path.string());
  }
  std::unique_ptr<Database> db = openStore(path);
  if (isOfEarlierFormat(*db)) viewAsFormat2(*db);
  // Before 3.51.3, a checkpoint beside another connection's commit can corrupt the file.
  db->execute("PRAGMA query_only = ON; PRAGMA wal_autocheckpoint = 0; PRAGMA cache_size = -8192");
  return db;
}

bool isOfEarlierFormat(Database& db) {
  return formatOf(db) < kFormatVersion;
}

bool wasMigratedSince(Database& reader) {
  return formatOf(reader) == kFormatVersion &&
         reader.first<bool>("SELECT 1 FROM sqlite_temp_schema");
}

std::unique_ptr<Database> openForWriting(const std::filesystem::path& path, const Pipeline& first,
                                         const Progress& progress) {
  const FileKind kind = inspectFile(path);
  if (kind == FileKind::Other) refuseOtherFile(path);
  std::unique_ptr<Database> db = kind == FileKind::Nothing ? openNewStore(path) : openStore(path);
  db->execute(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF;"
      "PRAGMA cache_size = -32768; PRAGMA journal_size_limit = 134217728;"
      "PRAGMA temp_store = MEMORY");
  db->execute(fmt::format("PRAGMA wal_autocheckpoint = {}",
                          kLogBytes / db->first<int>("PRAGMA page_size")));
  if (kind == FileKind::Nothing) {
    db->execute(
        fmt::format("BEGIN IMMEDIATE; PRAGMA application_id = {}; PRAGMA user_version = {};",
                    kApplicationId, kFormatVersion) +
        std::string(kTablesOfBothFormats) + tablesOfFormat2("main") +
        std::string(kGuardsOfFormat2));
    addPipeline(*db, first);
    createViews(*db, first);
  } else if (isOfEarlierFormat(*db)) {
    migrateToFormat2(*db, progress);
  }
  return db;
}

std::int64_t storeBytes(const std::filesystem::path& path) {
  std::int64_t total = 0;
  for (const char* suffix : {"", "-wal"}) {
    std::error_code missing;
    const std::uintmax_t size = std::filesystem::file_size(besideStore(path, suffix), missing);
    if (!missing) total += static_cast<std::int64_t>(size);
  }
  return total;
}

}  // namespace tidemark
