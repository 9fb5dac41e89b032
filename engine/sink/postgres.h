#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/error.h"

namespace tidemark {

// Where a PostgreSQL database is, and the password for it. Its messages never hold that password.
class PostgresAddress {
 public:
  // Reads sink.postgres.url. Throws UsageError if it is malformed, or names an unset variable.
  explicit PostgresAddress(const std::string& setting);

  [[nodiscard]] const std::string& url() const { return url_; }
  // "db.example.com:5432/totals"
  [[nodiscard]] const std::string& describe() const { return description_; }
  // A message of libpq, on one line.
  [[nodiscard]] std::string safeText(std::string_view message) const;

 private:
  std::string url_;
  std::string description_;
  std::vector<std::string> secrets_;
};

// The server cannot take a value, however often it is sent.
class ValueRefused : public Error {
 public:
  using Error::Error;
};

// One connection. After any Error but ValueRefused, make another.
class Postgres {
 public:
  using Rows = std::vector<std::vector<std::optional<std::string>>>;

  // `whileWaiting` is called every 50 ms that the server is silent, and may throw.
  Postgres(const PostgresAddress& address, std::function<void()> whileWaiting);
  ~Postgres();
  Postgres(const Postgres&) = delete;
  Postgres& operator=(const Postgres&) = delete;

  Rows run(const std::string& statement, const std::vector<std::string>& parameters = {});
  [[nodiscard]] std::string quoteName(std::string_view name) const;

 private:
  struct Connection;

  void await(short events);
  [[noreturn]] void failToReach() const;

  const PostgresAddress& address_;
  std::function<void()> whileWaiting_;
  std::unique_ptr<Connection> connection_;
};

// Text as PostgreSQL can store it: a NUL becomes U+2400, the symbol for it.
[[nodiscard]] std::string asPostgresText(std::string_view text);

// A parameter that is an array.
class PostgresArray {
 public:
  void add(std::optional<std::string_view> value);
  [[nodiscard]] std::string text() const { return '{' + items_ + '}'; }

 private:
  std::string items_;
};

}  // namespace tidemark
