#pragma once

#include <map>
#include <memory>
#include <set>

#include "engine/sink/postgres.h"
#include "tests/kafka/fixture.h"

namespace tidemark::test {

// The count and sum of each result, by "METRIC 10:00 TENANT".
using SeenResults = std::map<std::string, std::string>;

// A sink of its own, and a consumer that goes by the manual.
class Consumer {
 public:
  virtual ~Consumer() = default;
  // The options of `run` that publish to it.
  [[nodiscard]] virtual Words options() const = 0;
  [[nodiscard]] virtual SeenResults results() = 0;
  [[nodiscard]] virtual std::set<Generation> generations() = 0;
  virtual void deleteAll() = 0;
  virtual void stopServer() const = 0;
  virtual void startServer() const = 0;
};

class TopicConsumer final : public Consumer {
 public:
  explicit TopicConsumer(PartitionId partitions = 2, Properties settings = {})
      : topic(partitions, std::move(settings)) {}

  Words options() const override;
  SeenResults results() override;
  std::set<Generation> generations() override;
  void deleteAll() override { topic.makeAgain(); }
  void stopServer() const override { stopBroker(); }
  void startServer() const override { startBroker(); }

  TestTopic topic;
};

[[nodiscard]] bool hasDatabase();
[[nodiscard]] std::string databaseUrl();

// The table `totals`, in a new schema.
class TableConsumer final : public Consumer {
 public:
  TableConsumer();

  Words options() const override;
  SeenResults results() override;
  std::set<Generation> generations() override;
  void deleteAll() override { sql("TRUNCATE totals"); }
  void stopServer() const override;
  void startServer() const override;

  // Each row with "|" between its values.
  std::vector<std::string> sql(const std::string& statement) const;
  [[nodiscard]] bool hasTable() const {
    return sql("SELECT to_regclass('totals') IS NOT NULL")[0] == "t";
  }

  const std::string schema;
};

class SinkTest : public TopicTest {
 protected:
  void SetUp() override;

  // These run the lines into `store`.
  Outcome tryToPublish(const Consumer& to, const std::string& store, const std::string& lines,
                       const Words& more = {});
  void publish(const Consumer& to, const std::string& store, const std::string& lines,
               const Words& more = {});
  [[nodiscard]] SeenResults resultsOf(const std::string& store) const;

 private:
  int files_ = 0;
};

// One order at each of the times, of the amount and tenant.
[[nodiscard]] std::string sales(const Words& times, std::string_view amount = "10",
                                std::string_view tenant = "acme");
[[nodiscard]] Words joined(Words words, const Words& more);

}  // namespace tidemark::test
