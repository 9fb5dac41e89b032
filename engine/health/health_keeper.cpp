#include "engine/health/health_keeper.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/base/text.h"
#include "engine/health/alert_table.h"
#include "engine/store/catalog.h"
#include "engine/store/quarantine/pending_groups.h"
#include "engine/store/sample_table.h"
#include "engine/store/sqlite/file_lock.h"

namespace tidemark {
namespace {

// Turns what the store knows into readings for the alerts.
class HealthKeeper {
 public:
  HealthKeeper(Database& db, const Pipeline& pipeline, const RunReport& report)
      : db_(db),
        pipeline_(pipeline),
        report_(report),
        health_(storedHealth(db)),
        state_(storedWatch(db)),
        now_{report.lastCommitAt, health_.clock} {}

  std::vector<Alert> keep(std::span<const AlertReading> volumes) {
    const std::vector<Alert> before = state_.alerts.firing();
    if (health_.clock) {
      rollUpSamples(db_, *health_.clock);
      // Sample by sample, so that a replay raises the same alerts at any speed.
      const TimeRange ended{state_.judgedUpTo, alignDown(*health_.clock, kSampleSpan)};
      visitSamples(db_, ended, [&](const HealthSample& sample) {
        judgeVolumes(volumes, sample.span.to);
        judgeSample(sample);
      });
      judgeVolumes(volumes, kDistantFuture);
      state_.judgedUpTo = ended.to;
      if (pipeline_.retention) thinOutSamples(db_, *health_.clock, *pipeline_.retention);
      judgeEntries(ended.from < ended.to);
    }
    judgeDisk();
    if (report_.inputEnded) {
      endWithInput();
    } else if (FileLock::isTaken(lockFileOf(db_.path()), kEngineLock)) {
      judgeSilence();
      judgeTopic();
      judgeSink();
    }
    state_.alerts.followLimits(pipeline_, now_);
    std::vector<Alert> turned;
    for (const Alert& alert : storeWatch(db_, state_)) {
      const auto isIn = [&](const std::vector<Alert>& alerts) {
        return std::ranges::count(alerts, alert.id, &Alert::id) > 0;
      };
      if (!alert.firing() || (!isIn(before) && !isIn(turned))) turned.push_back(alert);
    }
    return turned;
  }

 private:
  using enum AlertKind;

  void judgeNow(AlertKind kind, std::optional<std::int64_t> value, std::string subject = {}) {
    state_.alerts.judge({kind, value, now_.on(kind), now_, std::move(subject)}, pipeline_);
  }

  void judgeOver(TimeRange span, AlertKind kind, std::optional<std::int64_t> value,
                 std::string subject = {}) {
    state_.alerts.judge({kind, value, span.from, {now_.wall, span.to}, std::move(subject)},
                        pipeline_);
  }

  // Takes those from before a time.
  void judgeVolumes(std::span<const AlertReading>& volumes, Time before) {
    for (; !volumes.empty() && volumes.front().from < before; volumes = volumes.subspan(1)) {
      AlertReading reading = volumes.front();
      reading.to.wall = now_.wall;
      state_.droppedKey = reading.key;
      state_.alerts.judge(reading, pipeline_);
    }
  }

  void judgePartitions(const HealthSample& sample) {
    const Duration limit(
        limitOf(SilentPartition, pipeline_).value_or(defaultLimit(SilentPartition, pipeline_)));
    state_.partitions.add(sample, limit);
    std::optional<std::int64_t> longest;
    std::vector<std::string> names;
    for (const SilenceWatch::Silence& silence : state_.partitions.silences(limit)) {
      longest = std::max(longest, std::optional(silence.length.count()));
      names.push_back(health_.partitions.at(silence.partition).name);
    }
    judgeOver(sample.span, SilentPartition, longest,
              longest ? describePartitions(std::move(names)) : "");
  }

  void judgeSample(const HealthSample& sample) {
    judgePartitions(sample);
    // While nothing arrives the lag rises too, but that is for no_data to tell.
    if (sample.watermarkLag && sample.activity.fates.read() > 0) {
      judgeOver(sample.span, WatermarkLag, sample.watermarkLag->count(), stragglerIn(sample));
    }
    judgeOver(sample.span, StateSize, sample.stateBytes);
    judgeOver(sample.span, RecomputeBacklog, unlessZero(sample.backlog.totals.count));
    judgeShares(sample);
  }

  // A share of a few events says little, so samples are gathered until there are enough.
  void judgeShares(const HealthSample& sample) {
    constexpr std::int64_t kEnoughEvents = 200;
    if (!state_.stretch) state_.stretch = {.span = sample.span};
    HealthSample& stretch = *state_.stretch;
    stretch.span.to = sample.span.to;
    stretch.activity += sample.activity;
    const FateCounts& fates = stretch.activity.fates;
    const Duration length = stretch.span.to - stretch.span.from;
    if (length < std::chrono::minutes(1) || fates.events() < kEnoughEvents) return;
    const auto parts = [](double ratio) { return std::llround(ratio * kPartsPerMillion); };
    judgeOver(stretch.span, LatenessP99, stretch.activity.lateness.percentile(99).count());
    judgeOver(stretch.span, DropRatio, parts(fates.quarantineRatio()));
    judgeOver(stretch.span, CorrectionRatio, parts(fates.correctionRatio()));
    state_.stretch.reset();
  }

  // The active partition that is furthest behind, if another has less than half its lag.
  [[nodiscard]] std::string stragglerIn(const HealthSample& sample) const {
    std::optional<std::size_t> slowest;
    Duration least = Duration::max();
    for (std::size_t at = 0; at < sample.partitions.size(); ++at) {
      const PartitionSample& partition = sample.partitions[at];
      if (partition.idle) continue;
      least = std::min(least, partition.lag);
      if (!slowest || partition.lag > sample.partitions[*slowest].lag) slowest = at;
    }
    if (!slowest || least >= sample.partitions[*slowest].lag / 2) return {};
    return health_.partitions.at(*slowest).name;
  }

  // A decision changes these without moving the clock, so they cannot wait for a sample.
  void judgeEntries(bool clockMoved) {
    judgeNow(RecomputeBacklog, unlessZero(health_.backlog.totals.count));
    // On a stopped store the watermark stands still, so no cutoff is coming nearer.
    const std::vector<Alert> firing = state_.alerts.firing();
    const bool mayFire = clockMoved || std::ranges::count(firing, NearCutoff, &Alert::kind) > 0;
    if (!health_.watermark || !mayFire || report_.inputEnded)
      return judgeNow(NearCutoff, std::nullopt);
    const Time passed = *health_.watermark - pipeline_.lateness.cutoff;
    const Duration warning(limitOf(NearCutoff, pipeline_).value_or(0));
    std::optional<std::int64_t> leastLeft;
    std::int64_t entries = 0;
    for (const Reason reason : {Reason::TooLate, Reason::Invalid, Reason::Future}) {
      // The schedule applies too-late entries just before their cutoff.
      if (reason == Reason::TooLate && pipeline_.schedule()) continue;
      for (const PendingGroups::Summary& group : PendingGroups(db_).endingBetween(
               reason, std::max(passed, health_.frontiers.cutoff), passed + warning)) {
        const std::int64_t left = (group.window->to - passed).count();
        leastLeft = std::min(leastLeft.value_or(left), left);
        entries += group.totals.count;
      }
    }
    judgeNow(NearCutoff, leastLeft, countOf(entries, "entry", "entries"));
  }

  void judgeDisk() {
    std::error_code error;
    const std::uintmax_t available = std::filesystem::space(db_.path(), error).available;
    if (!error) judgeNow(FreeDisk, static_cast<std::int64_t>(available));
  }

  void endWithInput() {
    for (const AlertKind kind : {WatermarkLag, LatenessP99, DropRatio, CorrectionRatio, StateSize,
                                 NoData, ConsumerLag, Disconnected, SilentPartition, VolumeDrop}) {
      judgeNow(kind, std::nullopt);
    }
    judgeSink();
    judgeLosses();
  }

  void judgeSilence() {
    if (report_.topic && report_.topic->connection != Connection::Connected) return;
    state_.waitingSince = state_.waitingSince.value_or(now_.wall);
    const Duration silence = now_.wall - report_.lastRecordAt.value_or(*state_.waitingSince);
    judgeNow(NoData, report_.caughtUp ? silence.count() : 0);
  }

  void judgeTopic() {
    if (!report_.topic) {
      for (const AlertKind kind : {ConsumerLag, Disconnected}) judgeNow(kind, std::nullopt);
      return;
    }
    const TopicReport& topic = *report_.topic;
    const bool down = topic.connection == Connection::Disconnected;
    judgeNow(Disconnected, down ? (now_.wall - topic.since).count() : 0, topic.problem);
    judgeLosses();
    if (down) return;  // so the lag is unknown
    if (report_.job) judgeNow(JobStalled, report_.job->overdue.count());
    judgeNow(ConsumerLag, topic.lagAge().count(), countOf(topic.lagRecords(), "record"));
  }

  // Nothing brings lost records back, so this one clears with time alone.
  void judgeLosses() {
    if (!report_.topic) return judgeNow(LostRecords, std::nullopt);
    std::int64_t records = 0;
    std::string latest;
    for (const LostRange& lost : report_.topic->lost) {
      if (now_.wall - lost.noticedAt > kLossIsNews) continue;
      records += lost.records();
      latest = fmt::format("partition {}, offsets {} to {}", report_.topic->nameOf(lost.partition),
                           lost.from, lost.to - 1);
    }
    judgeNow(LostRecords, unlessZero(records), latest);
  }

  void judgeSink() {
    const bool hasSkipped = report_.sink && report_.sink->lastSkippedAt > now_.wall - kLossIsNews;
    judgeNow(SkippedOutput, hasSkipped ? std::optional(report_.sink->skipped()) : std::nullopt);
    const bool isOn = report_.sink && pipeline_.sink.isOn();
    const bool isTaken = isOn && report_.sink->takenSince;
    judgeNow(AlertKind::SinkTaken, unlessZero(isTaken ? 1 : 0),
             isTaken ? report_.sink->takenBecause : "");
    if (!isOn) return judgeNow(OutputFailing, std::nullopt);
    const Duration down = now_.wall - report_.sink->downSince.value_or(now_.wall);
    judgeNow(OutputFailing, down.count(), report_.sink->problem);
  }

  static std::optional<std::int64_t> unlessZero(std::int64_t count) {
    return count == 0 ? std::nullopt : std::optional(count);
  }

  Database& db_;
  const Pipeline& pipeline_;
  const RunReport& report_;
  const Health health_;
  WatchState state_;
  const Moment now_;
};

}  // namespace

std::vector<Alert> keepHealth(Database& db, const Pipeline& pipeline, const RunReport& report,
                              const std::vector<AlertReading>& volumes) {
  return HealthKeeper(db, pipeline, report).keep(volumes);
}

}  // namespace tidemark
