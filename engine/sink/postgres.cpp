#include "engine/sink/postgres.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <map>

#include "engine/base/text.h"
#include "engine/config/secrets.h"

namespace tidemark {

namespace {

using OwnedResult = std::unique_ptr<PGresult, decltype(&PQclear)>;

// Empty if libpq cannot read it. Its own message would quote the URL, so that is not asked for.
std::map<std::string, std::string> optionsOf(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> parsed(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  std::map<std::string, std::string> options;
  for (const PQconninfoOption* option = parsed.get();
       option != nullptr && option->keyword != nullptr; ++option)
    options[option->keyword] = option->val == nullptr ? "" : option->val;
  return options;
}

}  // namespace

PostgresAddress::PostgresAddress(const std::string& setting)
    : url_(withEnvironment(setting, "sink.postgres.url")) {
  std::map<std::string, std::string> options = optionsOf(url_);
  const bool isRead = !options.empty() && !url_.empty();
  const std::string& port = options["port"];
  // With a bare "@" or "/" in a password, libpq takes a part of it for the host, port or database.
  const bool isMisread = (options["host"] + options["dbname"]).find('@') != std::string::npos ||
                         port.find_first_not_of("0123456789,") != std::string::npos;
  if (!isRead || isMisread) {
    throw UsageError(
        "sink.postgres.url must be like postgresql://USER:PASSWORD@HOST:5432/DATABASE. In a "
        "password, "
        "write %40 for @, %2F for / and %25 for %.");
  }
  for (const char* name : {"password", "sslpassword"}) {
    if (!options[name].empty()) secrets_.push_back(options[name]);
  }
  description_ =
      printable(fmt::format("{}{}{}/{}", options["host"].empty() ? "localhost" : options["host"],
                            port.empty() ? "" : ":", port, options["dbname"]));
}

std::string PostgresAddress::safeText(std::string_view message) const {
  std::string text(message);
  for (const std::string& secret : secrets_) text = withSecretMasked(std::move(text), secret);
  text = absl::StrReplaceAll(text, {{"\n\t", ". "}, {"\n", " "}});
  absl::RemoveExtraAsciiWhitespace(&text);
  if (!text.ends_with('.') && !text.ends_with('?')) text += '.';
  return printable(text, 500);
}

struct Postgres::Connection {
  std::unique_ptr<PGconn, decltype(&PQfinish)> handle;
};

Postgres::Postgres(const PostgresAddress& address, std::function<void()> whileWaiting)
    : address_(address), whileWaiting_(std::move(whileWaiting)) {
  // Those before the URL are defaults, which it may change.
  constexpr std::array<const char*, 8> kNames{"connect_timeout",  "fallback_application_name",
                                              "keepalives_idle",  "keepalives_interval",
                                              "tcp_user_timeout", "dbname",
                                              "client_encoding",  nullptr};
  const std::array<const char*, 8> values{
      "5", "tidemark", "10", "5", "30000", address.url().c_str(), "UTF8", nullptr};
  connection_ = std::make_unique<Connection>(
      Connection{{PQconnectdbParams(kNames.data(), values.data(), 1), PQfinish}});
  PGconn* handle = connection_->handle.get();
  if (PQstatus(handle) != CONNECTION_OK || PQsetnonblocking(handle, 1) != 0) failToReach();
  PQsetNoticeProcessor(handle, [](void*, const char*) {}, nullptr);
}

Postgres::~Postgres() = default;

void Postgres::failToReach() const {
  throw Error("Cannot reach PostgreSQL at {}: {}", address_.describe(),
              address_.safeText(PQerrorMessage(connection_->handle.get())));
}

void Postgres::await(short events) {
  PGconn* handle = connection_->handle.get();
  pollfd socket{PQsocket(handle), events, 0};
  if (poll(&socket, 1, 50) == 0) whileWaiting_();
  if (PQconsumeInput(handle) == 0) failToReach();
}

Postgres::Rows Postgres::run(const std::string& statement,
                             const std::vector<std::string>& parameters) {
  PGconn* handle = connection_->handle.get();
  std::vector<const char*> values(parameters.size());
  std::ranges::transform(parameters, values.begin(), &std::string::c_str);
  if (PQsendQueryParams(handle, statement.c_str(), static_cast<int>(values.size()), nullptr,
                        values.data(), nullptr, nullptr, 0) == 0)
    failToReach();
  for (int unsent = PQflush(handle); unsent != 0; unsent = PQflush(handle)) {
    if (unsent < 0) failToReach();
    await(POLLIN | POLLOUT);
  }
  const auto nextResult = [&] {
    while (PQisBusy(handle) != 0) await(POLLIN);
    return OwnedResult(PQgetResult(handle), PQclear);
  };
  const OwnedResult result = nextResult();
  while (nextResult()) {
  }
  if (const ExecStatusType status = PQresultStatus(result.get());
      status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
    const char* state = PQresultErrorField(result.get(), PG_DIAG_SQLSTATE);
    const char* message = PQresultErrorField(result.get(), PG_DIAG_MESSAGE_PRIMARY);
    if (state == nullptr || message == nullptr) failToReach();
    const std::string text = fmt::format("PostgreSQL at {} answers: {}", address_.describe(),
                                         address_.safeText(message));
    // The classes "data exception" and "program limit exceeded".
    if (const std::string_view code = state; code.starts_with("22") || code.starts_with("54"))
      throw ValueRefused("{}", text);
    throw Error("{}", text);
  }
  Rows rows(PQntuples(result.get()));
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int column = 0; column < PQnfields(result.get()); ++column) {
      auto& cell = rows[row].emplace_back();
      if (PQgetisnull(result.get(), row, column) == 0) cell = PQgetvalue(result.get(), row, column);
    }
  }
  return rows;
}

std::string Postgres::quoteName(std::string_view name) const {
  const std::unique_ptr<char, decltype(&PQfreemem)> quoted(
      PQescapeIdentifier(connection_->handle.get(), name.data(), name.size()), PQfreemem);
  if (!quoted) throw Error("PostgreSQL cannot have the name {}.", printable(name));
  return quoted.get();
}

std::string asPostgresText(std::string_view text) {
  return absl::StrReplaceAll(asValidUtf8(text), {{absl::string_view("\0", 1), "␀"}});
}

void PostgresArray::add(std::optional<std::string_view> value) {
  if (!items_.empty()) items_ += ',';
  if (!value) {
    items_ += "NULL";
    return;
  }
  items_ += '"';
  for (const char letter : *value) {
    if (letter == '"' || letter == '\\') items_ += '\\';
    items_ += letter;
  }
  items_ += '"';
}

}  // namespace tidemark
