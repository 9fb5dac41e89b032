#include "tests/sink/consumer.h"

#include <absl/strings/str_join.h>
#include <simdjson.h>

#include <random>

#include "engine/base/hash.h"
#include "engine/base/text.h"

namespace tidemark::test {

namespace {

const char* databaseFolder() {
  return std::getenv("TIDEMARK_POSTGRES_DIR");  // NOLINT(concurrency-mt-unsafe)
}

void runDatabaseScript(const std::string& words) {
  const std::string command = "'" TIDEMARK_POSTGRES_SCRIPT "' " + words + " >/dev/null";
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  if (std::system(command.c_str()) != 0) throw Error("scripts/postgres {} failed.", words);
}

std::string nameOfResult(std::string_view metric, std::string_view start, std::string_view tenant) {
  return fmt::format("{} {} {}", metric, start.substr(11, 5), tenant);
}

}  // namespace

Words TopicConsumer::options() const {
  return {"--set", "sink.brokers=" + brokerFact("address"), "--set", "sink.topic=" + topic.name()};
}

SeenResults TopicConsumer::results() {
  std::map<std::string, std::pair<Generation, std::int64_t>> versions;
  SeenResults seen;
  simdjson::dom::parser parser;
  for (const Message& message : topic.readAll()) {
    if (!message.value) continue;
    const simdjson::dom::element row = parser.parse(*message.value);
    const std::pair<Generation, std::int64_t> version{
        row["generation"].error() ? 0 : row["generation"].get_int64().value(), row["revision"]};
    const auto [known, isNew] = versions.try_emplace(*message.key, version);
    if (!isNew && version <= known->second) continue;
    known->second = version;
    const std::string name =
        nameOfResult(row["metric"], row["window_start"],
                     row["key"]["tenant"].error() ? "" : row["key"]["tenant"].get_string().value());
    seen[name] =
        fmt::format("{} {}", row["count"].get_int64().value(), row["sum"].get_string().value());
    if (row["kind"].get_string().value() == "retraction") seen.erase(name);
  }
  return seen;
}

std::set<Generation> TopicConsumer::generations() {
  std::set<Generation> generations;
  simdjson::dom::parser parser;
  for (const Message& message : topic.readAll()) {
    if (message.value)
      generations.insert(parser.parse(*message.value)["generation"].get_int64().value());
  }
  return generations;
}

bool hasDatabase() {
  return databaseFolder() != nullptr;
}

std::string databaseUrl() {
  return std::string(trimmed(contentOf(std::filesystem::path(databaseFolder()) / "url")));
}

TableConsumer::TableConsumer() : schema(fmt::format("test_{:08x}", std::random_device()())) {
  sql("CREATE SCHEMA " + schema);
}

Words TableConsumer::options() const {
  return {"--set", "sink.postgres.url=" + databaseUrl(), "--set",
          "sink.postgres.table=" + schema + ".totals"};
}

std::vector<std::string> TableConsumer::sql(const std::string& statement) const {
  const PostgresAddress address(databaseUrl());
  Postgres server(address, [] {});
  server.run("SET search_path = " + schema);
  server.run("SET timezone = 'UTC'");
  std::vector<std::string> lines;
  for (const auto& row : server.run(statement)) {
    lines.push_back(absl::StrJoin(
        row, "|", [](std::string* out, const auto& cell) { *out += cell.value_or("NULL"); }));
  }
  return lines;
}

SeenResults TableConsumer::results() {
  SeenResults seen;
  if (!hasTable()) return seen;
  for (const std::string& line :
       sql("SELECT concat_ws(' ', metric, to_char(window_start, 'HH24:MI'), coalesce(tenant, '')), "
           "count || ' ' || sum FROM totals")) {
    const std::size_t bar = line.rfind('|');
    EXPECT_TRUE(seen.emplace(line.substr(0, bar), line.substr(bar + 1)).second)
        << "Twice: " << line;
  }
  return seen;
}

std::set<Generation> TableConsumer::generations() {
  std::set<Generation> generations;
  for (const std::string& line : sql("SELECT DISTINCT generation FROM totals"))
    generations.insert(std::stoll(line));
  return generations;
}

void TableConsumer::stopServer() const {
  runDatabaseScript("stop --keep");
}

void TableConsumer::startServer() const {
  runDatabaseScript("start");
}

void SinkTest::SetUp() {
  if (!hasBroker() || !hasDatabase()) GTEST_SKIP() << "No servers: scripts/test starts them.";
}

Outcome SinkTest::tryToPublish(const Consumer& to, const std::string& store,
                               const std::string& lines, const Words& more) {
  const std::string file = folder.write(fmt::format("orders-{}.jsonl", ++files_), lines);
  return attempt(joined(joined({"run", file, "--store", store}, to.options()), more));
}

void SinkTest::publish(const Consumer& to, const std::string& store, const std::string& lines,
                       const Words& more) {
  const Outcome outcome = tryToPublish(to, store, lines, more);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

SeenResults SinkTest::resultsOf(const std::string& store) const {
  SeenResults results;
  for (JsonRow& row : rows({"results", "--store", store}))
    results[nameOfResult(row["metric"], row["window_start"], row["key.tenant"])] =
        row["count"] + ' ' + row["sum"];
  return results;
}

std::string sales(const Words& times, std::string_view amount, std::string_view tenant) {
  std::string lines;
  for (const std::string& time : times)
    lines += orderLine(fmt::format("{}-{}", time, hash64(tenant)), time, time, amount, tenant);
  return lines;
}

Words joined(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

}  // namespace tidemark::test
