#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "engine/health/engine_wording.h"
#include "engine/health/findings.h"

namespace tidemark {

void Findings::examineJob() {
  if (!status_.run.job) return;
  const JobReport& job = *status_.run.job;
  if (job.faultAt && status_.readAt - *job.faultAt <= kLossIsNews) {
    add(onWallClock(*job.faultAt),
        {Condition::JobMessagesLost, Severity::Bad, "Some of the job's messages were not counted.",
         job.fault + " Results may be low: `tidemark reconcile` compares them with the topic.",
         Evidence::Engine});
  }
  if (status_.engine == EngineState::Stopped) return;
  if (hasStalled(job, status_.pipeline)) {
    const std::string unread =
        countOf(status_.run.topic->lagRecords(), "record is", "records are") + " waiting for it";
    return add(
        onWallClock(job.heardAt),
        {Condition::JobStalled, Severity::Bad,
         job.id.empty() ? "The Flink job has not started."
                        : fmt::format("The Flink job has stalled since {}.", at(job.heardAt)),
         job.id.empty()
             ? fmt::format("Nothing has come on {}, and {}. Submit the job with this pipeline.",
                           status_.pipeline.flink.topic, unread)
             : fmt::format("Its last checkpoint was {}, and {}. See in Flink whether job {} has "
                           "failed or was cancelled, and restart it from its latest checkpoint.",
                           job.checkpoint, unread, printable(job.id)),
         Evidence::Engine});
  }
  if (!job.otherSettings.empty()) {
    add(onClock(health_.clock),
        {Condition::JobOutdated, Severity::Warning, "The Flink job runs with earlier settings.",
         fmt::format("{}. Put the store's in the pipeline file, and restart the job from a "
                     "savepoint.",
                     job.otherSettings),
         Evidence::Engine});
  }
  const Duration timeout = std::chrono::minutes(1) + 2 * job.checkpointEvery;
  if (job.askedAt && (!job.sendingProblem.empty() || status_.readAt - *job.askedAt > timeout)) {
    add(onWallClock(*job.askedAt),
        {Condition::JobNotAnswering, Severity::Warning,
         fmt::format("{} for the job's duplicate check.",
                     countOf(job.unanswered, "entry waits", "entries wait")),
         job.sendingProblem.empty()
             ? fmt::format("They were sent to {} at {}, and stay pending until it answers.",
                           status_.pipeline.flink.retryTopic, at(*job.askedAt))
             : asSentence(job.sendingProblem),
         Evidence::Engine});
  }
}

}  // namespace tidemark
