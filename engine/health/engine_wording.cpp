#include "engine/health/engine_wording.h"

#include <fmt/core.h>

#include "engine/base/text.h"

namespace tidemark {
namespace {

// What a stopped or suspended engine last said of Kafka may no longer be so.
bool reportIsCurrent(const Status& status) {
  return status.engine != EngineState::Stopped && !status.run.isStale(status.readAt);
}

std::string describeRun(const Status& status) {
  const RunReport& run = status.run;
  const std::string_view state = nameOf(status.engine);
  if (run.source.empty()) return std::string(state);
  if (run.inputEnded) return fmt::format("{}, at the end of {}", state, run.source);
  if (!run.progress) return fmt::format("{}, on {}", state, run.source);
  return fmt::format("{}, {:.0f}% through {}", state, *run.progress * 100, run.source);
}

std::string describeConsumerLag(const Status& status) {
  const TopicReport& topic = *status.run.topic;
  std::string text = topic.lagRecords() == 0 ? "none"
                                             : fmt::format("{}, the oldest for {}",
                                                           countOf(topic.lagRecords(), "record"),
                                                           describeDuration(topic.lagAge()));
  if (!reportIsCurrent(status) || topic.connection == Connection::Disconnected) {
    return text + " when last known";
  }
  const std::optional<Duration> drain = status.run.drainsIn;
  return drain && topic.lagRecords() > 0 ? text + "; drains in " + describeDuration(*drain) : text;
}

void addTopicFacts(std::vector<Fact>& facts, const Status& status, const TimeZone& zone) {
  const TopicReport& topic = *status.run.topic;
  const std::string state = reportIsCurrent(status)
                                ? fmt::format("{} since {}", nameOf(topic.connection),
                                              describeMinute(topic.since, status, zone))
                                : (status.engine == EngineState::Stopped ? "closed" : "unknown");
  facts.push_back({"Connection", fmt::format("{}, {}", topic.brokers, state)});
  if (topic.connection == Connection::Disconnected) facts.push_back({"Problem", topic.problem});
  facts.push_back({"Consumer lag", describeConsumerLag(status)});
  for (const PartitionLag& lag : topic.partitions) {
    if (!lag.blocked) continue;
    facts.push_back({"Blocked", fmt::format("partition {}, by an open transaction at offset {}",
                                            topic.nameOf(lag.partition), lag.next)});
  }
  for (const LostRange& lost : topic.lost) {
    facts.push_back({"Lost", fmt::format("partition {}, offsets {} to {}, found at {}",
                                         topic.nameOf(lost.partition), lost.from, lost.to - 1,
                                         describeMinute(lost.noticedAt, status, zone))});
  }
}

void addJobFacts(std::vector<Fact>& facts, const Status& status, const TimeZone& zone) {
  const JobReport& job = *status.run.job;
  if (job.id.empty()) return facts.push_back({"Flink job", "not heard yet"});
  const char* state = hasStalled(job, status.pipeline) ? "stalled" : "running";
  facts.push_back(
      {"Flink job", fmt::format("{}, {}; {}", reportIsCurrent(status) ? state : "unknown",
                                countOf(job.parallelism, "subtask"), printable(job.id))});
  facts.push_back({"Last checkpoint", fmt::format("{}, at {}; one every {}", job.checkpoint,
                                                  describeMinute(job.heardAt, status, zone),
                                                  describeDuration(job.checkpointEvery))});
  facts.push_back(
      {"Its messages", fmt::format("on {}, {} unread", status.pipeline.flink.topic,
                                   job.unread == 0 ? "none" : describeCount(job.unread))});
  if (job.unanswered > 0)
    facts.push_back({"Sent to it", countOf(job.unanswered, "entry", "entries") + ", not answered"});
}

void addSinkFacts(std::vector<Fact>& facts, const Status& status, const TimeZone& zone) {
  const SinkReport& sink = *status.run.sink;
  const SinkSettings& settings = status.pipeline.sink;
  const auto describe = [](const std::string& name, const SinkPosition& output) {
    if (name.empty()) return std::string();
    return fmt::format(
        "to {}, {} waiting{}", printable(name),
        output.waiting == 0 ? "none" : describeCount(output.waiting),
        output.generation() == 0 ? "" : fmt::format(", generation {}", output.generation()));
  };
  facts.push_back({"Revisions", describe(settings.topic, sink.revisions)});
  facts.push_back({"Table", describe(settings.table, sink.table)});
  facts.push_back({"Dead letters", describe(settings.deadLetterTopic, sink.deadLetters)});
  if (sink.skipped() > 0)
    facts.push_back({"Skipped", countOf(sink.skipped(), "message") + " that the sink cannot take"});
  if (!sink.downSince) return;
  facts.push_back(
      {"Output failing",
       fmt::format("since {}. {}", describeMinute(*sink.downSince, status, zone), sink.problem)});
}

std::string describeDelays(const Delays& delays, std::string_view after) {
  if (delays.count == 0) return {};
  return fmt::format("{} after {} on average, {} at most", describeDuration(delays.mean()), after,
                     describeDuration(delays.longest));
}

}  // namespace

bool hasStalled(const JobReport& job, const Pipeline& pipeline) {
  constexpr AlertKind kKind = AlertKind::JobStalled;
  return job.overdue.count() > limitOf(kKind, pipeline).value_or(defaultLimit(kKind, pipeline));
}

const SinkReport* activeSink(const Status& status) {
  return status.pipeline.sink.isOn() && status.run.sink ? &*status.run.sink : nullptr;
}

const PartitionLag* consumerLagOf(const Status& status, const std::string& partition) {
  if (!status.run.topic) return nullptr;
  for (const PartitionLag& lag : status.run.topic->partitions) {
    if (status.run.topic->nameOf(lag.partition) == partition) return &lag;
  }
  return nullptr;
}

std::optional<Condensed> describeConnection(const Status& status) {
  if (!status.run.topic) return std::nullopt;
  const TopicReport& topic = *status.run.topic;
  if (status.engine == EngineState::Stopped) return {{Severity::Neutral, "Kafka not connected"}};
  if (!reportIsCurrent(status)) return {{Severity::Warning, "Kafka unknown"}};
  if (topic.connection == Connection::Disconnected) return {{Severity::Bad, "Kafka unreachable"}};
  if (status.run.job && hasStalled(*status.run.job, status.pipeline))
    return {{Severity::Bad, "Flink job stalled"}};
  if (topic.connection == Connection::Settling) return {{Severity::Warning, "Kafka reconnected"}};
  if (topic.lagAge() < kNoticeableLag) return {{Severity::Good, "Kafka connected, caught up"}};
  return {{Severity::Warning,
           fmt::format("Kafka {}, {} and {} behind", topic.blocked() ? "blocked" : "connected",
                       countOf(topic.lagRecords(), "record"), describeDuration(topic.lagAge()))}};
}

std::optional<Condensed> describeOutput(const Status& status) {
  const SinkReport* sink = activeSink(status);
  if (sink == nullptr) return std::nullopt;
  const std::string waiting =
      sink->waiting() > 0 ? fmt::format(", {} waiting", describeCount(sink->waiting())) : "";
  if (!reportIsCurrent(status)) return {{Severity::Neutral, "Output stopped" + waiting}};
  if (sink->takenSince) return {{Severity::Bad, "Output taken by another store"}};
  if (sink->downSince) return {{Severity::Bad, "Output failing" + waiting}};
  if (status.run.lastCommitAt - sink->waitingSince() >= kNoticeableLag)
    return {{Severity::Warning, "Output behind" + waiting}};
  return {{Severity::Good, "Output writing"}};
}

std::vector<Fact> engineFacts(const Status& status, const TimeZone& zone) {
  std::vector<Fact> facts{{"Engine", describeRun(status)}};
  if (status.engine == EngineState::Stopped) facts.push_back({"Stopped by", status.run.failure});
  if (status.run.job) addJobFacts(facts, status, zone);
  if (status.run.topic) addTopicFacts(facts, status, zone);
  if (activeSink(status) != nullptr) addSinkFacts(facts, status, zone);
  return facts;
}

std::vector<Fact> freshnessFacts(const Activity& activity) {
  return {{"First revision", describeDelays(activity.toFirstRevision, "the first event")},
          {"Final revision", describeDelays(activity.toFinal, "the window's end")}};
}

}  // namespace tidemark
