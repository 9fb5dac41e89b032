#include <fmt/core.h>

#include <algorithm>

#include "engine/model/text.h"
#include "engine/report/engine_wording.h"
#include "engine/report/findings.h"

namespace tidemark {
namespace {

Diagnosis notRunning(const Status& status, const TimeZone& zone) {
  const Health& health = status.health;
  const std::string reached = health.watermark
                                  ? fmt::format("Results are complete up to {}. ",
                                                describeMinute(*health.watermark, status, zone))
                                  : "";
  if (!status.run.failure.empty()) {
    return {Condition::NotRunning, Severity::Bad, "The engine has stopped with an error.",
            reached + asSentence(status.run.failure), Evidence::Engine};
  }
  const std::string whenOpen =
      health.openWindows == 0
          ? "Run"
          : countOf(health.openWindows, "window is", "windows are") + " still open; run";
  // A topic goes on filling while nobody reads it.
  return {Condition::NotRunning, status.run.topic ? Severity::Bad : Severity::Warning,
          "The engine is not running.",
          fmt::format("{}{} the {} again to go on.", reached, whenOpen,
                      status.run.topic ? "pipeline" : "input"),
          Evidence::Windows};
}

Finding blockedPartition(const TopicReport& topic) {
  const auto blocked = std::ranges::find_if(topic.partitions, [](const PartitionLag& lag) {
    return lag.blocked && lag.age >= kNoticeableLag;
  });
  if (blocked == topic.partitions.end()) return {};
  return Diagnosis{
      Condition::PartitionBlocked, Severity::Warning,
      fmt::format("An open transaction has held results for {}.", describeDuration(blocked->age)),
      fmt::format(
          "Partition {} cannot be read from offset {} until its producer commits or aborts. "
          "The clock waits, so nothing becomes late.",
          blocked->partition, blocked->next),
      Evidence::Engine};
}

}  // namespace

Finding findEngineTrouble(const Status& status, const TimeZone& zone) {
  const RunReport& run = status.run;
  const auto at = [&](Time time) { return describeMinute(time, status, zone); };
  if (status.engine == EngineState::Stopped) return notRunning(status, zone);
  if (run.isStale(status.readAt)) {
    return Diagnosis{Condition::Suspended, Severity::Bad, "The engine is not responding.",
                     fmt::format("Its process is alive, but has saved nothing since {}. It may be "
                                 "suspended, or waiting for its disk.",
                                 at(run.lastCommitAt)),
                     Evidence::Engine};
  }
  if (status.engine == EngineState::Disconnected && run.topic) {
    return Diagnosis{Condition::BrokerUnreachable, Severity::Bad,
                     fmt::format("Kafka has been unreachable since {}.", at(run.topic->since)),
                     fmt::format("{} The engine keeps trying, and nothing becomes late meanwhile.",
                                 asSentence(run.topic->problem)),
                     Evidence::Engine};
  }
  if (const SinkReport* sink = activeSink(status); sink != nullptr && sink->downSince) {
    return Diagnosis{
        Condition::OutputFailing, Severity::Bad,
        fmt::format("Output has been failing since {}.", at(*sink->downSince)),
        fmt::format("{} Reading goes on, and {} waiting in the store.", asSentence(sink->problem),
                    countOf(sink->waiting(), "message is", "messages are")),
        Evidence::Engine};
  }
  return run.topic ? blockedPartition(*run.topic) : std::nullopt;
}

Finding findBacklog(const Status& status) {
  const std::optional<TopicReport>& topic = status.run.topic;
  if (!topic || topic->lagRecords() == 0 || topic->lagAge() < kNoticeableLag) return {};
  const std::optional<Duration> drain = status.run.drainsIn;
  return Diagnosis{
      Condition::Backlog, Severity::Warning,
      fmt::format("Results are {} behind the topic.", describeDuration(topic->lagAge())),
      fmt::format(
          "A backlog of {} is waiting, and {}. Nothing becomes late because of it.",
          countOf(topic->lagRecords(), "record"),
          drain ? "will drain in about " + describeDuration(*drain) : "is not shrinking yet"),
      Evidence::Engine};
}

Finding findLostRecords(const Status& status, const TimeZone& zone) {
  if (!status.run.topic || status.run.topic->lost.empty()) return {};
  const LostRange& lost = status.run.topic->lost.back();
  if (status.readAt - lost.noticedAt > kLossIsNews) return {};
  return Diagnosis{Condition::RecordsLost, Severity::Bad,
                   "The broker deleted records before they were read.",
                   fmt::format("Offsets {} to {} of partition {} were found gone at {}, so results "
                               "may be low. Check the topic's retention.",
                               lost.from, lost.to - 1, lost.partition,
                               describeMinute(lost.noticedAt, status, zone)),
                   Evidence::Engine};
}

}  // namespace tidemark
