#pragma once

#include <absl/container/node_hash_map.h>

#include <any>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <functional>
#include <list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "engine/base/decimal.h"
#include "engine/base/error.h"
#include "engine/base/time.h"

struct sqlite3;
struct sqlite3_stmt;

namespace tidemark {

class Database;

// The disk is full, or failed.
struct DiskFailure : CodedError<ErrorCode::Disk> {
  DiskFailure(const std::filesystem::path& store, std::string reason);

  std::string cause;
};

// Bytes that are not text. They are not copied, so they must outlive the statement's run.
struct Blob {
  std::string_view bytes;
};

// Text that is not copied either.
struct LastingText {
  std::string_view text;
};

// An amount for a column without a type: a whole number of hundredths if it is one, which takes
// half the room of text. Statement::take reads either form.
struct CompactDecimal {
  Decimal value;
};

// One run of a prepared statement. Times and enums are integers, and decimals are text.
class Statement {
 public:
  Statement(Database& db, std::string_view sql);
  ~Statement();
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;
  Statement(Statement&& other) noexcept;
  Statement& operator=(Statement&&) = delete;

  // Binds the next parameter.
  template <class T>
  void bind(const T& value) {
    if constexpr (std::is_same_v<T, Blob>) {
      bindBlob(value.bytes);
    } else if constexpr (std::is_same_v<T, LastingText>) {
      bindText(value.text, false);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      bindInteger(static_cast<std::int64_t>(value));
    } else if constexpr (std::is_same_v<T, Time>) {
      bindInteger(toMillis(value));
    } else if constexpr (std::is_same_v<T, Decimal>) {
      bindText(value.toString());
    } else if constexpr (std::is_same_v<T, CompactDecimal>) {
      bindCompact(value.value);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      bindText(value);
    } else if (value) {
      bind(*value);
    } else {
      bindNull();
    }
  }

  template <class... Values>
  void bindAll(const Values&... values) {
    (bind(values), ...);
  }

  // Moves to the next row, if there is one.
  bool next();

  // Reads the row's next column. A string_view lasts until the next row.
  template <class T>
  [[nodiscard]] T take() {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      return static_cast<T>(takeInteger());
    } else if constexpr (std::is_same_v<T, Time>) {
      return fromMillis(takeInteger());
    } else if constexpr (std::is_same_v<T, Decimal>) {
      return takeDecimal();
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      return T(takeBytes());
    } else {
      return takeNull() ? T() : T(take<typename T::value_type>());
    }
  }

  template <class... Columns>
  void read(Columns&... columns) {
    ((columns = take<Columns>()), ...);
  }

 private:
  void bindInteger(std::int64_t value);
  void bindText(std::string_view text, bool copy = true);
  void bindBlob(std::string_view bytes);
  void bindCompact(Decimal value);
  void bindNull();
  std::int64_t takeInteger();
  std::string_view takeBytes();
  Decimal takeDecimal();
  bool takeNull();

  Database* db_;
  sqlite3_stmt** home_ = nullptr;  // its place in the connection's cache
  sqlite3_stmt* statement_ = nullptr;
  int parameter_ = 0;
  int column_ = 0;
};

// One SQLite connection, for one thread at a time. Every failure is an Error that names the file.
class Database {
 public:
  // It only reads, if this user may not write the file or its folder.
  explicit Database(const std::filesystem::path& path);
  ~Database();
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // Any number of statements, without parameters.
  void execute(const std::string& sql);

  template <class... Values>
  [[nodiscard]] Statement query(std::string_view sql, const Values&... values) {
    Statement statement(*this, sql);
    statement.bindAll(values...);
    return statement;
  }

  template <class... Values>
  void run(std::string_view sql, const Values&... values) {
    query(sql, values...).next();
  }

  // The first column of the first row, or T's default if there is no row.
  template <class T, class... Values>
  [[nodiscard]] T first(std::string_view sql, const Values&... values) {
    Statement row = query(sql, values...);
    return row.next() ? row.take<T>() : T();
  }

  // Lets this connection's SQL call `function`, which gets its arguments as bytes and gives a blob.
  using BlobFunction = std::function<std::string(std::span<const std::string_view>)>;
  void defineFunction(const char* name, BlobFunction function);

  // For what a query worked out from rows that never change.
  [[nodiscard]] std::any& memo() { return memo_; }

  [[nodiscard]] std::int64_t lastInsertedId() const;
  [[nodiscard]] bool inTransaction() const;
  // Whether only a new connection would see the store as it is now.
  [[nodiscard]] bool isOutdated() const;
  // Throws if a file that is being read without locks was written meanwhile.
  void checkUnchanged() const;
  // How many bytes of each page SQLite leaves alone. A new file takes `wanted`.
  int reservedBytes(int wanted = -1);
  // Whether the last connection to close moves the log into the file, as it does by default.
  void checkpointOnClose(bool wanted);
  void forgetPages();
  // For a TolerantReading to see them all. It reports no failure itself.
  void readEveryPage();
  // `watcher` is called now and then inside long statements, and ends them by throwing.
  void watchWork(std::function<void()> watcher);
  // Whether the latest failure was that the file is no SQLite database.
  [[nodiscard]] bool foundNoDatabase() const;

  [[noreturn]] void failDamaged(std::string_view what) const;

 private:
  friend class Statement;

  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  sqlite3* handle_ = nullptr;
  std::optional<std::filesystem::file_time_type> unlockedAsOf_;
  std::function<void()> watcher_;
  std::exception_ptr interruption_;
  std::any memo_;
  std::list<BlobFunction> functions_;
  absl::node_hash_map<std::string, sqlite3_stmt*> prepared_;  // null while in use
};

// While it lives, the connection sees one committed state.
class ReadTransaction {
 public:
  explicit ReadTransaction(Database& db);
  ~ReadTransaction();
  ReadTransaction(const ReadTransaction&) = delete;
  ReadTransaction& operator=(const ReadTransaction&) = delete;

 private:
  Statement pin_;
};

}  // namespace tidemark
