#pragma once

#include <gmock/gmock.h>

#include "engine/flink/job_counter.h"
#include "engine/flink/job_decoder.h"
#include "engine/runtime/local_client.h"
#include "engine/runtime/writer.h"
#include "tests/support/scratch.h"

namespace tidemark::test {

using Texts = std::vector<std::string>;
using Outgoing = std::vector<JobCounter::Outgoing>;

// With one key field, `shop`, no out_of_orderness, a cutoff of 2 hours and no schedule.
[[nodiscard]] Pipeline pipelineOnFlink(const Texts& settings = {});
// "10:00" on 2 March 2026.
[[nodiscard]] Time timeOf(const std::string& text);
[[nodiscard]] std::string order(const std::string& id, const std::string& placed,
                                const std::string& amount = "1", const std::string& shop = "a");

// The job's native code without Flink: the test says what the duplicate check finds, and keeps the
// state. tests/kafka/flink_test.cpp has the real one.
class BareSubtask {
 public:
  explicit BareSubtask(const JobPlan& plan, int index = 0, int parallelism = 1,
                       JobCounter::Frontier restored = {},
                       std::map<std::uint64_t, std::string> state = {});

  // It arrives at that time, with the next offset of partition 0.
  void read(const std::string& payload, const std::string& arrival,
            IdAnswer answer = IdAnswer::New);
  void check(const IdCheck& check, IdAnswer answer);
  void reach(const std::string& watermark) { counter_.advance(timeOf(watermark)); }
  // All that it has written since the last one.
  [[nodiscard]] Outgoing checkpoint();

  [[nodiscard]] JobCounter::Frontier frontier() const { return counter_.frontier(); }
  [[nodiscard]] const std::map<std::uint64_t, std::string>& state() const { return state_; }

 private:
  void add(std::string_view item, IdAnswer answer);

  JobDecoder decoder_;
  JobCounter counter_;
  std::map<std::uint64_t, std::string> state_;
  std::int64_t offset_ = 0;
};

// A real store, which is given a job's messages as text.
class FollowingStore {
 public:
  explicit FollowingStore(const Texts& settings = {}, PartitionId partitions = 1);

  [[nodiscard]] JobPlan plan() const;
  // Those of one partition, or all. It commits.
  void take(const Outgoing& messages, std::optional<PartitionId> only = {});
  void restart();
  AuditRecord decide(Decision decision);
  [[nodiscard]] std::vector<IdCheck> checks();

  [[nodiscard]] const LocalClient& client() const { return *client_; }
  [[nodiscard]] Health health() const { return client_->status().health; }
  [[nodiscard]] JobReport report() { return writer_->job().report(writer_->pipeline()->version); }
  [[nodiscard]] Texts revisions() const;  // 10:00 a final 2 3.00
  [[nodiscard]] Texts entries() const;    // too_late pending
  [[nodiscard]] Result onlyResult() const;

 private:
  Scratch folder_;
  Pipeline pipeline_;
  PartitionId partitions_;
  std::unique_ptr<Writer> writer_;
  std::unique_ptr<LocalClient> client_;
  std::int64_t offset_ = 0;
  int decisions_ = 0;
};

}  // namespace tidemark::test
