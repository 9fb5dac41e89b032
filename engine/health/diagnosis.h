#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/api/status.h"
#include "engine/domain/query.h"

namespace tidemark {

// A watermark that lags by more than this is worth a look, even with its alert off.
[[nodiscard]] Duration lagLimit(const Pipeline& pipeline);
// A consumer lag that is more than the time between two fetches.
inline constexpr Duration kNoticeableLag = std::chrono::seconds(15);

enum class Severity : std::uint8_t { Good, Neutral, Warning, Bad };
template <>
inline constexpr auto kNames<Severity> = std::array{"good", "neutral", "warning", "bad"};

enum class Condition : std::uint8_t {
  Healthy,
  NothingRead,
  Finished,
  NotRunning,
  Suspended,
  BrokerUnreachable,
  OutputFailing,
  PartitionBlocked,
  Backlog,
  AllSilent,
  PartitionBehind,
  InputBehind,
  InvalidInput,
  ClocksAhead,
  IdsReused,
  TooLate,
  RecordsLost,
  AlertFiring,
  ApprovalsWaiting,
  SilentPartition,
  VolumeDrop,
  Expired,
  ScheduleHeld,
  SinkTaken,
  OutputBacklog,
  RegistryUnreachable,
  JobStalled,
  JobOutdated,
  JobMessagesLost,
  JobNotAnswering,
};
template <>
inline constexpr auto kNames<Condition> = std::array{"healthy",           "nothing_read",
                                                     "finished",          "not_running",
                                                     "suspended",         "broker_unreachable",
                                                     "output_failing",    "partition_blocked",
                                                     "backlog",           "all_silent",
                                                     "partition_behind",  "input_behind",
                                                     "invalid_input",     "clocks_ahead",
                                                     "ids_reused",        "too_late",
                                                     "records_lost",      "alert_firing",
                                                     "approvals_waiting", "silent_partition",
                                                     "volume_drop",       "expired",
                                                     "schedule_held",     "sink_taken",
                                                     "output_backlog",    "registry_unreachable",
                                                     "job_stalled",       "job_outdated",
                                                     "job_messages_lost", "job_not_answering"};

// Where an operator should look next.
enum class Evidence : std::uint8_t {
  None,
  Partition,
  Quarantine,
  Approvals,
  Windows,
  Engine,
  Alerts,
  Settings
};

// When a problem began.
struct Onset {
  Time since;      // on the clock
  Duration age{};  // goes on growing if the problem has stopped the clock
};

// A problem, or else what there is to say of a pipeline that has none.
struct Diagnosis {
  Condition condition = Condition::Healthy;
  Severity severity = Severity::Neutral;
  std::string headline;  // Results are 47 min behind.
  std::string detail;
  Evidence evidence = Evidence::None;
  std::string partition;              // with Evidence::Partition; empty: all of them
  std::optional<EntryGroup> entries;  // with Evidence::Quarantine, if one group is to blame
  std::vector<KeyMatch> key;  // with Evidence::Windows, if it is about one value of a key field
  std::optional<Onset> onset;
  // A chore or a symptom. It is a warning by itself, and neutral beside a problem that is neither,
  // so that it never takes the headline from that.
  bool minor = false;
};

// Every condition that holds, with times in `zone`: the worst first, and among equals the newest.
[[nodiscard]] std::vector<Diagnosis> findProblems(const Status& status, const TimeZone& zone = {});
// The first of those, or that there is none.
[[nodiscard]] Diagnosis diagnose(const Status& status, const TimeZone& zone = {});

[[nodiscard]] Diagnosis diagnose(const PipelineStatus& pipeline, const TimeZone& zone = {});
// Among equals, those with requests come first, and then the order stays.
void sortWorstFirst(std::vector<PipelineStatus>& pipelines);

// Its headline, its detail and its age, on one line.
[[nodiscard]] std::string describeProblem(const Diagnosis& problem);

}  // namespace tidemark
