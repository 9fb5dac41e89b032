#include <algorithm>

#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "engine/health/engine_wording.h"
#include "engine/health/findings.h"

namespace tidemark {

void Findings::examineEngine() {
  const RunReport& run = status_.run;
  examineLosses();
  if (const SinkReport* sink = activeSink(status_)) examineSink(*sink);
  if (status_.engine == EngineState::Stopped) {
    if (!run.failure.empty() || (!run.inputEnded && health_.activity.fates.read() > 0))
      addNotRunning();
    return;
  }
  if (run.isStale(status_.readAt)) {
    return add(onWallClock(run.lastCommitAt),
               {Condition::Suspended, Severity::Bad, "The engine is not responding.",
                fmt::format("Its process is alive, but has saved nothing since {}. It may be "
                            "suspended, or waiting for its disk.",
                            at(run.lastCommitAt)),
                Evidence::Engine});
  }
  if (run.registryDownSince) {
    return add(
        onWallClock(*run.registryDownSince),
        {Condition::RegistryUnreachable, Severity::Bad,
         fmt::format("Reading has waited for a schema since {}.", at(*run.registryDownSince)),
         run.registryProblem +
             " The engine keeps trying, and nothing is quarantined or becomes late meanwhile.",
         Evidence::Engine});
  }
  if (run.topic) examineTopic(*run.topic);
}

void Findings::examineSink(const SinkReport& sink) {
  const std::string waiting = countOf(sink.waiting(), "message is", "messages are");
  const bool isStopped = status_.engine == EngineState::Stopped;
  if (sink.takenSince) {
    add(onWallClock(*sink.takenSince),
        {Condition::SinkTaken, Severity::Bad,
         "Another store has the sink, so this one does not publish.",
         fmt::format("{} If this store is the right one, run it with --take-over-sink.",
                     asSentence(sink.takenBecause)),
         Evidence::Engine});
  }
  if (sink.downSince && !isStopped) {
    add(onWallClock(*sink.downSince),
        {Condition::OutputFailing, Severity::Bad,
         fmt::format("Output has been failing since {}.", at(*sink.downSince)),
         fmt::format("{} Reading goes on, and {} waiting in the store.", asSentence(sink.problem),
                     waiting),
         Evidence::Engine});
  }
  if (sink.waiting() == 0 || has({Condition::SinkTaken, Condition::OutputFailing})) return;
  const Time since = std::min(sink.waitingSince(), status_.run.lastCommitAt);
  if (isStopped) {
    add(onWallClock(since),
        {Condition::OutputBacklog, Severity::Warning, "The sink does not have all the results.",
         fmt::format("{} waiting in the store for the next run. {}", waiting,
                     asSentence(sink.problem)),
         Evidence::Engine});
  } else if (status_.run.lastCommitAt - since >= kNoticeableLag) {
    add(onWallClock(since),
        {Condition::OutputBacklog, Severity::Warning,
         fmt::format(
             "The sink is {} behind the results.",
             describeDuration(std::chrono::floor<std::chrono::seconds>(status_.readAt - since))),
         fmt::format("{} waiting in the store, and being sent in order.", waiting),
         Evidence::Engine});
  }
}

void Findings::addNotRunning() {
  const RunReport& run = status_.run;
  const Onset onset{onClock(health_.clock).since, onWallClock(run.lastCommitAt).age};
  const std::string reached =
      health_.watermark ? fmt::format("Results are complete up to {}. ", at(*health_.watermark))
                        : "";
  if (!run.failure.empty()) {
    return add(onset,
               {Condition::NotRunning, Severity::Bad, "The engine has stopped with an error.",
                reached + asSentence(run.failure), Evidence::Engine});
  }
  const std::string whenOpen =
      health_.openWindows == 0
          ? "Run"
          : countOf(health_.openWindows, "window is", "windows are") + " still open; run";
  // A topic goes on filling while nobody reads it.
  add(onset, {Condition::NotRunning, run.topic ? Severity::Bad : Severity::Warning,
              "The engine is not running.",
              fmt::format("{}{} the {} again to go on.", reached, whenOpen,
                          run.topic ? "pipeline" : "input"),
              Evidence::Windows});
}

void Findings::examineTopic(const TopicReport& topic) {
  if (status_.engine == EngineState::Disconnected) {
    return add(onWallClock(topic.since),
               {Condition::BrokerUnreachable, Severity::Bad,
                fmt::format("Kafka has been unreachable since {}.", at(topic.since)),
                fmt::format("{} The engine keeps trying, and nothing becomes late meanwhile.",
                            asSentence(topic.problem)),
                Evidence::Engine});
  }
  const auto blocked = std::ranges::find_if(topic.partitions, [](const PartitionLag& lag) {
    return lag.blocked && lag.age >= kNoticeableLag;
  });
  if (blocked != topic.partitions.end()) {
    return add(onWallClock(status_.readAt - blocked->age),
               {Condition::PartitionBlocked, Severity::Warning,
                fmt::format("An open transaction has held results for {}.",
                            describeDuration(blocked->age)),
                fmt::format("Partition {} cannot be read from offset {} until its producer commits "
                            "or aborts. The clock waits, so nothing becomes late.",
                            blocked->partition, blocked->next),
                Evidence::Engine});
  }
  if (topic.lagRecords() == 0 || topic.lagAge() < kNoticeableLag || has({Condition::JobStalled}))
    return;
  const std::optional<Duration> drain = status_.run.drainsIn;
  add({onClock(health_.clock).since, topic.lagAge()},
      {Condition::Backlog, Severity::Warning,
       fmt::format("Results are {} behind the topic.", describeDuration(topic.lagAge())),
       fmt::format(
           "A backlog of {} is waiting, and {}. Nothing becomes late because of it.",
           countOf(topic.lagRecords(), "record"),
           drain ? "will drain in about " + describeDuration(*drain) : "is not shrinking yet"),
       Evidence::Engine});
}

void Findings::examineLosses() {
  if (!status_.run.topic || status_.run.topic->lost.empty()) return;
  const LostRange& lost = status_.run.topic->lost.back();
  if (status_.readAt - lost.noticedAt > kLossIsNews) return;
  add(onWallClock(lost.noticedAt),
      {Condition::RecordsLost, Severity::Bad, "The broker deleted records before they were read.",
       fmt::format("Offsets {} to {} of partition {} were found gone at {}, so results may be low. "
                   "Check the topic's retention.",
                   lost.from, lost.to - 1, status_.run.topic->nameOf(lost.partition),
                   at(lost.noticedAt)),
       Evidence::Engine});
}

}  // namespace tidemark
