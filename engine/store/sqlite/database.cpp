#include "engine/store/sqlite/database.h"

#include <sqlite3.h>

#include <mutex>
#include <system_error>
#include <utility>

#include "engine/store/sqlite/file_access.h"
#include "engine/store/sqlite/lasting_locks.h"
#include "engine/store/sqlite/page_checksums.h"
#include "engine/store/sqlite/vfs_layer.h"

namespace tidemark {
namespace {

constexpr int kBusyTimeoutMillis = 30'000;

// Counting SQLite's memory would take a lock for each allocation.
[[maybe_unused]] const int kMemoryIsNotCounted = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

std::string uriOf(const std::filesystem::path& path) {
  std::string uri = "file://";
  for (const char c : absolute(path).string()) {
    uri += c == '%' || c == '?' || c == '#' ? fmt::format("%{:X}", int{c}) : std::string(1, c);
  }
  return uri;
}

bool hasLog(const std::filesystem::path& store) {
  std::error_code error;
  return exists(besideStore(store, "-wal"), error);
}

std::filesystem::file_time_type lastWritten(const std::filesystem::path& path) {
  std::error_code error;
  return last_write_time(path, error);
}

struct DiscardingFile : LayerFile {
  int write(const char* /*bytes*/, int /*size*/, std::int64_t /*offset*/) override {
    return SQLITE_OK;
  }
};

}  // namespace

DiskFailure::DiskFailure(const std::filesystem::path& store, std::string reason)
    : CodedError(
          "The store {} failed: {}. All that was committed is safe. Make room on its disk, or mend "
          "it, and run the same command again.",
          store.string(), reason),
      cause(std::move(reason)) {}

Database::Database(const std::filesystem::path& path) : path_(path) {
  static std::once_flag setUp;
  std::call_once(setUp, [] { makeLocksLast(); });
  const bool writable = mayWriteStore(path);
  // SQLite's locks need a log, and one that a mere reader made would lock the owner out.
  if (!writable && !hasLog(path)) unlockedAsOf_ = lastWritten(path);
  const int result =
      sqlite3_open_v2((uriOf(path) + (unlockedAsOf_ ? "?immutable=1" : "")).c_str(), &handle_,
                      (writable ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY) | SQLITE_OPEN_URI |
                          SQLITE_OPEN_NOMUTEX,
                      checksumVfs());
  if (result != SQLITE_OK) {
    const std::string cause = std::generic_category().message(sqlite3_system_errno(handle_));
    sqlite3_close(handle_);
    throw Error("Cannot open the store {}: {}.", path_.string(), cause);
  }
  sqlite3_busy_timeout(handle_, kBusyTimeoutMillis);
}

Database::~Database() {
  for (const auto& [sql, statement] : prepared_) sqlite3_finalize(statement);
  sqlite3_close(handle_);
}

void Database::execute(const std::string& sql) {
  if (sqlite3_exec(handle_, sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail();
}

std::int64_t Database::lastInsertedId() const {
  return sqlite3_last_insert_rowid(handle_);
}

bool Database::inTransaction() const {
  return sqlite3_get_autocommit(handle_) == 0;
}

bool Database::isOutdated() const {
  int moved = 0;
  sqlite3_file_control(handle_, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0 || (unlockedAsOf_ && (hasLog(path_) || lastWritten(path_) != unlockedAsOf_));
}

void Database::checkUnchanged() const {
  if (!unlockedAsOf_ || lastWritten(path_) == unlockedAsOf_) return;
  throw Error("The store {} changed while it was being read, so disregard that and ask again.",
              path_.string());
}

int Database::reservedBytes(int wanted) {
  sqlite3_file_control(handle_, "main", SQLITE_FCNTL_RESERVE_BYTES, &wanted);
  return wanted;
}

void Database::checkpointOnClose(bool wanted) {
  sqlite3_db_config(handle_, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, wanted ? 0 : 1, nullptr);
}

void Database::forgetPages() {
  sqlite3_db_release_memory(handle_);
}

// As a copy to nowhere, which is the only way that SQLite offers.
void Database::readEveryPage() {
  static VfsLayer nowhere("tidemark-nowhere", nullptr, [](const char* /*name*/, int /*flags*/) {
    return std::unique_ptr<LayerFile>(std::make_unique<DiscardingFile>());
  });
  sqlite3* copy = nullptr;
  if (sqlite3_open_v2("", &copy, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nowhere.zName) ==
      SQLITE_OK) {
    if (sqlite3_backup* copying = sqlite3_backup_init(copy, "main", handle_, "main")) {
      sqlite3_backup_step(copying, -1);
      sqlite3_backup_finish(copying);
    }
  }
  sqlite3_close(copy);
}

void Database::watchWork(std::function<void()> watcher) {
  constexpr int kStepsBetweenCalls = 2000;
  watcher_ = std::move(watcher);
  const auto call = [](void* self) {
    auto& db = *static_cast<Database*>(self);
    try {
      db.watcher_();
      return 0;
    } catch (...) {  // nothing may be thrown through SQLite
      db.interruption_ = std::current_exception();
      return 1;
    }
  };
  sqlite3_progress_handler(handle_, kStepsBetweenCalls, call, this);
}

void Database::defineFunction(const char* name, BlobFunction function) {
  const auto call = [](sqlite3_context* context, int count, sqlite3_value** values) {
    try {
      std::vector<std::string_view> arguments;
      for (sqlite3_value* value : std::span(values, count)) {
        const auto* bytes = static_cast<const char*>(sqlite3_value_blob(value));
        arguments.emplace_back(bytes, sqlite3_value_bytes(value));
      }
      const std::string result =
          (*static_cast<BlobFunction*>(sqlite3_user_data(context)))(arguments);
      sqlite3_result_blob64(context, result.data(), result.size(), SQLITE_TRANSIENT);
    } catch (const Error&) {  // nothing may be thrown through SQLite
      sqlite3_result_error_code(context, SQLITE_CORRUPT);
    } catch (const std::bad_alloc&) {
      sqlite3_result_error_nomem(context);
    }
  };
  if (sqlite3_create_function(handle_, name, -1, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                              &functions_.emplace_back(std::move(function)), call, nullptr,
                              nullptr) != SQLITE_OK) {
    fail();
  }
}

bool Database::foundNoDatabase() const {
  return sqlite3_errcode(handle_) == SQLITE_NOTADB;
}

void Database::failDamaged(std::string_view what) const {
  checkUnchanged();
  throw DamagedStore(
      "The store {} is damaged: {}. Restore a copy, or replay its input into a new store.",
      path_.string(), what);
}

void Database::fail() const {
  const int code = sqlite3_errcode(handle_);
  std::string cause = sqlite3_errmsg(handle_);
  if (code == SQLITE_INTERRUPT && interruption_) std::rethrow_exception(interruption_);
  if (code == SQLITE_NOMEM) throw std::bad_alloc();
  if (code == SQLITE_CORRUPT) failDamaged(cause);
  if (const std::int64_t page = takeBrokenPage(); code == SQLITE_IOERR && page != 0) {
    checkUnchanged();
    throw DamagedStore(
        "The store {} is damaged: page {} has a wrong checksum, so the disk or another program "
        "changed it. Restore a copy, or try `tidemark backup --salvage FILE`.",
        path_.string(), page);
  }
  if (code != SQLITE_FULL && code != SQLITE_IOERR) {
    throw Error("Cannot use the store {}: {}.", path_.string(), cause);
  }
  if (const int number = sqlite3_system_errno(handle_); code == SQLITE_IOERR && number != 0) {
    cause += " (" + std::generic_category().message(number) + ")";
  }
  throw DiskFailure(path_, cause);
}

Statement::Statement(Database& db, std::string_view sql) : db_(&db) {
  auto cached = db.prepared_.find(absl::string_view(sql.data(), sql.size()));
  if (cached == db.prepared_.end()) cached = db.prepared_.emplace(std::string(sql), nullptr).first;
  home_ = &cached->second;
  statement_ = std::exchange(*home_, nullptr);
  if (statement_ == nullptr &&
      sqlite3_prepare_v3(db.handle_, sql.data(), static_cast<int>(sql.size()),
                         SQLITE_PREPARE_PERSISTENT, &statement_, nullptr) != SQLITE_OK) {
    db.fail();
  }
}

Statement::Statement(Statement&& other) noexcept
    : db_(other.db_),
      home_(other.home_),
      statement_(std::exchange(other.statement_, nullptr)),
      parameter_(other.parameter_),
      column_(other.column_) {}

Statement::~Statement() {
  if (statement_ == nullptr) return;
  sqlite3_reset(statement_);
  sqlite3_finalize(std::exchange(*home_, statement_));  // a nested run's copy, if there was one
}

bool Statement::next() {
  column_ = 0;
  const int result = sqlite3_step(statement_);
  if (result != SQLITE_ROW && result != SQLITE_DONE) db_->fail();
  return result == SQLITE_ROW;
}

void Statement::bindInteger(std::int64_t value) {
  if (sqlite3_bind_int64(statement_, ++parameter_, value) != SQLITE_OK) db_->fail();
}

// SQLite takes a null pointer for NULL, and an empty view may have one.
void Statement::bindText(std::string_view text, bool copy) {
  if (sqlite3_bind_text64(statement_, ++parameter_, text.empty() ? "" : text.data(), text.size(),
                          copy ? SQLITE_TRANSIENT : SQLITE_STATIC, SQLITE_UTF8) != SQLITE_OK) {
    db_->fail();
  }
}

void Statement::bindBlob(std::string_view bytes) {
  if (sqlite3_bind_blob64(statement_, ++parameter_, bytes.empty() ? "" : bytes.data(), bytes.size(),
                          SQLITE_STATIC) != SQLITE_OK) {
    db_->fail();
  }
}

void Statement::bindCompact(Decimal value) {
  if (const std::optional<std::int64_t> hundredths = value.hundredths())
    return bindInteger(*hundredths);
  bindText(value.toString());
}

void Statement::bindNull() {
  if (sqlite3_bind_null(statement_, ++parameter_) != SQLITE_OK) db_->fail();
}

std::int64_t Statement::takeInteger() {
  return sqlite3_column_int64(statement_, column_++);
}

std::string_view Statement::takeBytes() {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column_));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column_++))};
}

Decimal Statement::takeDecimal() {
  if (sqlite3_column_type(statement_, column_) == SQLITE_INTEGER)
    return Decimal::fromHundredths(takeInteger());
  const std::optional<Decimal> value = Decimal::parse(takeBytes());
  if (!value) db_->failDamaged("an amount is not a number");
  return *value;
}

bool Statement::takeNull() {
  if (sqlite3_column_type(statement_, column_) != SQLITE_NULL) return false;
  ++column_;
  return true;
}

// An unfinished statement holds the snapshot, and letting go of it cannot fail as a COMMIT can.
ReadTransaction::ReadTransaction(Database& db) : pin_(db, "SELECT 1 FROM sqlite_schema") {
  pin_.next();
}

ReadTransaction::~ReadTransaction() = default;

}  // namespace tidemark
