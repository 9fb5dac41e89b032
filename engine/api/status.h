#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/domain/alert.h"
#include "engine/domain/decision.h"
#include "engine/domain/dialect.h"
#include "engine/domain/health.h"
#include "engine/domain/job_report.h"
#include "engine/domain/query.h"
#include "engine/domain/sink_report.h"
#include "engine/domain/topic_report.h"

namespace tidemark {

enum class EngineState : std::uint8_t {
  Stopped,
  Live,          // has read all that has come so far
  Quiet,         // live, and nothing has come for the idle timeout
  Behind,        // has input left to read, as in a replay
  Disconnected,  // cannot reach its topic
};
template <>
inline constexpr auto kNames<EngineState> =
    std::array{"stopped", "live", "quiet", "behind", "disconnected"};

// What the run that last wrote to a store said of itself. Times are on the wall clock.
struct RunReport {
  std::string source;              // a file's or a topic's name, or "standard input"
  std::optional<double> progress;  // 0 to 1, if the input has a known end
  bool caughtUp = false;
  bool inputEnded = false;  // and so the windows were closed
  std::optional<Time> lastRecordAt;
  Time lastCommitAt;
  Duration lastCommitTook{};
  std::optional<TopicReport> topic;  // if it read one
  std::optional<SinkReport> sink;    // if any run of this store had one
  std::optional<Duration> drainsIn;  // at the present pace, if it is behind and gaining
  std::string failure;               // the error that ended it, if one did and could be stored

  std::optional<Time> registryDownSince;  // while reading waits for a schema
  std::string registryProblem;
  std::optional<JobReport> job;  // on Flink, where `topic` tells how far the job has read

  // Whether a running engine has gone silent, as a suspended one does. One that reads a topic
  // commits every second.
  [[nodiscard]] bool isStale(Time now) const {
    return topic && now - lastCommitAt > std::chrono::seconds(5);
  }
  // Of an engine that is running.
  [[nodiscard]] EngineState stateAt(Time now, Duration idleTimeout) const {
    if (topic && topic->connection == Connection::Disconnected) return EngineState::Disconnected;
    if (!caughtUp || isStale(now)) return EngineState::Behind;
    const bool silent = now - lastRecordAt.value_or(kDistantPast) >= idleTimeout;
    return silent ? EngineState::Quiet : EngineState::Live;
  }

  static auto packed(auto& self) {
    return std::tie(self.source, self.progress, self.caughtUp, self.inputEnded, self.lastRecordAt,
                    self.lastCommitAt, self.lastCommitTook, self.topic, self.sink, self.drainsIn,
                    self.failure, self.registryDownSince, self.registryProblem, self.job);
  }
};

struct Status {
  Pipeline pipeline;
  Health health;
  EngineState engine = EngineState::Stopped;
  RunReport run;
  std::vector<EntryGroup> pendingGroups;  // by reason, then largest first
  RecentInput recent;                     // the last 5 minutes of the clock
  RecentInput latest;                     // the last 10 to 20 seconds
  std::vector<Alert> alerts;              // those that are firing, oldest first
  std::vector<KeyMatch> droppedKey;  // while volume_drop fires: the value that has dropped the most
  Time readAt;                       // on the wall clock
  AuditId lastAudit = 0;
  std::int64_t storeBytes = 0;  // without its write-ahead log, which comes and goes
  // Grows with every commit: while it stands still, every query gives the same answer.
  std::int64_t commits = 0;
  Conventions conventions;              // of its inputs, for reading a file of totals like them
  std::int64_t unansweredRequests = 0;  // open or stale

  [[nodiscard]] std::int64_t pendingEntries() const {
    std::int64_t count = 0;
    for (const EntryGroup& group : pendingGroups) count += group.totals.count;
    return count;
  }
};

// One of the stores that a server offers.
struct PipelineStatus {
  std::string name;
  std::optional<Status> status;
  std::string failure;  // why it has none
};

// An audited action, to be marked on a chart.
struct Mark {
  Time clock;
  Action action = Action::Approve;
  AuditId audit = 0;
};

struct Timeline {
  Duration step{};                    // a round duration; each sample's span is one step
  std::vector<HealthSample> samples;  // by time; a step in which nothing happened has none
  std::vector<Mark> marks;
  std::vector<Alert> alerts;
};

struct KeyLoad {
  Key key;
  Totals totals;
};

}  // namespace tidemark
