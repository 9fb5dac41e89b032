#include "engine/kafka/topic_reader.h"

#include <thread>

#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"
#include "engine/kafka/divergence.h"

namespace tidemark {
namespace {

constexpr Duration kReaderTimeout(50);
constexpr Duration kPollTimeout(300);
constexpr Duration kQuietAfter = std::chrono::seconds(2);
constexpr Duration kTickEvery = std::chrono::seconds(1);
// A broker that has lost the lead learns so within its session's timeout, 9 s by default.
constexpr Duration kStaleLeaderLasts = std::chrono::seconds(10);
constexpr int kFailuresWorthTelling = 3;
constexpr Duration kFailingTooLong = std::chrono::seconds(10);
// Longer than librdkafka waits for one fetch.
constexpr Duration kLongestSilence = std::chrono::seconds(70);

Offsets offsetsOf(const OffsetPoll& poll, std::int64_t Extent::* which) {
  Offsets offsets;
  offsets.reserve(poll.extents.size());
  for (const Extent& extent : poll.extents) offsets.push_back(extent.*which);
  return offsets;
}

TopicIncident lossOf(const TopicList& topics, LostRange lost) {
  return {fmt::format("Kafka deleted offsets {} to {} of {} before they were read: "
                      "up to {}. Reading goes on from the earliest that is left.",
                      lost.from, lost.to - 1, topics.describe(lost.partition),
                      countOf(lost.records(), "record is lost", "records are lost")),
          lost};
}

}  // namespace

TopicReader::TopicReader(TopicLink& link, ReadingPlan plan, const std::atomic<bool>& stop)
    : link_(link),
      plan_(std::move(plan)),
      stop_(stop),
      poller_(link.observer(), link.committed(), link.cluster(), link.topics()) {}

TopicReader::~TopicReader() {
  link_.fetcher().stopAll();
}

std::optional<Delivery> TopicReader::next() {
  while (!ended_) {
    if (stop_) throw Cancelled();
    try {
      if (std::optional<Delivery> delivery = step()) return delivery;
    } catch (const FetchReset& error) {
      noteFailure(error.what());
      requireReset();
    } catch (const TopicReplaced& error) {
      beginAgainOrFail(error.what());
    }
  }
  return std::nullopt;
}

std::shared_ptr<const OffsetPoll> TopicReader::poll() const {
  std::shared_ptr<const OffsetPoll> latest = poller_.latest();
  const MutexLock lock(mutex_);
  if (!failure_ || failure_->times < kFailuresWorthTelling || !latest->problem.empty())
    return latest;
  auto failing = std::make_shared<OffsetPoll>(*latest);
  failing->connection = Connection::Disconnected;
  failing->since = failure_->since;
  failing->problem = failure_->problem;
  return failing;
}

// One failure is usual after retention or a change of leader, and is mended by beginning again.
void TopicReader::noteFailure(const std::string& problem) {
  const Time now = wallClockNow();
  const Fetcher& fetcher = link_.fetcher();
  const std::int64_t reached = awaited_ < fetcher.started() ? fetcher.reached(awaited_) : 0;
  {
    const MutexLock lock(mutex_);
    if (!failure_) failure_ = FetchFailure{.since = now};
    failure_ = {awaited_, reached, failure_->times + 1, failure_->since, problem};
  }
  if (failure_->times < kFailuresWorthTelling) return;
  if (plan_.untilEnd && now - failure_->since > kFailingTooLong) {
    throw Error("{} It failed {} times, and nothing was skipped.", problem, failure_->times);
  }
  std::this_thread::sleep_for(kPollTimeout);
}

void TopicReader::noteProgress(PartitionId partition) {
  awaitedSince_ = wallClockNow();
  if (!failure_ || partition != failure_->partition ||
      link_.fetcher().reached(partition) <= failure_->reached)
    return;
  const MutexLock lock(mutex_);
  failure_.reset();
}

std::optional<Delivery> TopicReader::step() {
  const std::shared_ptr<const OffsetPoll> poll = poller_.latest();
  if (!mayRead(*poll) || (!round_ && poll->number == lastPoll_)) {
    poller_.awaitNewer(poll, kPollTimeout);
    return std::nullopt;
  }
  if (std::exchange(epoch_, poll->epoch) != poll->epoch) rewind();
  if (differs_) {
    const std::string outcome = moveToDivergence(
        link_, *poll, plan_.readTails(static_cast<PartitionId>(poll->extents.size())),
        plan_.position, stop_);
    incidents_ = {{fmt::format("The topic {} is not as it was read: {}. {}", link_.topic(),
                               *std::exchange(differs_, {}), outcome)}};
    rewind();
  }
  if (!round_) {
    lastPoll_ = poll->number;
    if (!endsAreBelieved(*poll)) return std::nullopt;
    const bool newPartitions = !hasStarted(*poll);
    beginRound(*poll);
    // Where reading begins is stored at once, or a restart would choose again.
    if (newPartitions) return take();
  }
  if (const std::optional<PartitionId> wanted = merge_->advance(wallClockNow())) {
    return supply(*wanted) || !merge_->hasRecords() ? std::nullopt : std::optional(take());
  }
  return merge_->isFull() ? take() : endRound();
}

bool TopicReader::mayRead(const OffsetPoll& poll) const {
  const Time now = wallClockNow();
  if (poll.clientsAreStuck) {
    throw Error(
        "librdkafka {} has lost track of the topic {}, which a new connection can read. What was "
        "read is saved, so run the same command again. If the topic was deleted and made again, "
        "that will say so, and --accept-new-topic reads the new one.",
        rd_kafka_version_str(), link_.topic());
  }
  const bool down = poll.connection == Connection::Disconnected;
  if (down && plan_.untilEnd && now - poll.since > plan_.giveUpAfter)
    throw Error("{}", poll.problem);
  if (!poll.isFresh(now) || poll.epoch < leastEpoch_) return false;
  return plan_.untilEnd || poll.connection == Connection::Connected;
}

// What was fetched and not yet given may be of a topic that has taken the old one's place.
void TopicReader::rewind() {
  link_.fetcher().stopAll();
  merge_.emplace(plan_.source, plan_.position, plan_.clock, plan_.maxFuture);
  round_.reset();
}

void TopicReader::requireReset() {
  leastEpoch_ = epoch_ + 1;
  poller_.reset();
}

void TopicReader::beginRound(const OffsetPoll& poll) {
  if (plan_.untilEnd && !finalEnds_) finalEnds_ = lastOffsets(poll);
  startPartitions(poll);
  awaitedSince_ = wallClockNow();
  const auto end = plan_.passesOpenTransactions ? &Extent::stable : &Extent::end;
  round_ = {poll.askedAt, finalEnds_ ? *finalEnds_ : offsetsOf(poll, end)};
  round_->ends.resize(poll.extents.size());
  for (PartitionId partition = 0; partition < std::ssize(round_->ends); ++partition) {
    if (link_.fetcher().reached(partition) >= round_->ends[partition]) continue;
    merge_->open(partition);
    round_->hasRecords = true;
  }
  if (round_->hasRecords) lastRecordsAt_ = poll.askedAt;
  poller_.setQuiet(std::chrono::abs(poll.askedAt - lastRecordsAt_) > kQuietAfter);
}

bool TopicReader::endsAreBelieved(const OffsetPoll& poll) {
  for (const PartitionMark& mark : merge_->position().partitions) {
    const bool isGone = mark.partition() >= std::ssize(poll.extents);
    const std::int64_t end = isGone ? 0 : poll.extents[mark.partition()].end;
    if (!isGone && mark.next() <= end) continue;
    if (!endsTooEarlySince_) endsTooEarlySince_ = poll.askedAt;
    if (poll.askedAt - *endsTooEarlySince_ < kStaleLeaderLasts) return false;
    endsTooEarlySince_.reset();
    if (isGone)
      throw TopicReplaced("it has no partition {} any more",
                          link_.topics().nameOf(mark.partition()));
    throw TopicReplaced("partition {} ends at offset {}, but was read up to {}",
                        link_.topics().nameOf(mark.partition()), end, *mark.next());
  }
  // It may have grown again since, so its last records are compared once more.
  if (std::exchange(endsTooEarlySince_, std::nullopt)) rewind();
  return true;
}

bool TopicReader::hasStarted(const OffsetPoll& poll) const {
  return link_.fetcher().started() == poll.shape.numbers() && link_.fetcher().shape() == poll.shape;
}

void TopicReader::startPartitions(const OffsetPoll& poll) {
  Fetcher& fetcher = link_.fetcher();
  if (hasStarted(poll)) return;
  if (fetcher.started() > 0) rewind();
  const Offsets firsts = firstOffsets(poll);
  TopicPosition known = merge_->position();
  while (fetcher.started() < std::ssize(poll.extents)) {
    const PartitionId partition = fetcher.started();
    const PartitionMark& mark = known.mark(partition);
    const std::int64_t first = firsts[partition];
    if (mark.next() < first && poll.shape.has(partition)) {
      if (mark.next()) {
        incidents_.push_back(
            lossOf(link_.topics(), {partition, *mark.next(), first, poll.askedAt}));
      }
      merge_->jumpTo(partition, first);
    }
    // The last record is fetched again, for the merge to compare with the stored one.
    const bool canCompare = mark.lastOffset() >= first;
    fetcher.startNext(canCompare ? *mark.lastOffset() : std::max(mark.next().value_or(0), first));
  }
}

Offsets TopicReader::firstOffsets(const OffsetPoll& poll) try {
  link_.fetcher().learnPartitions(poll.shape);
  const bool isNew = merge_->position().partitions.empty();
  if (isNew && plan_.start.time) {
    return poll.shape.gather([this](const std::string& topic, PartitionId partitions) {
      return link_.committed().offsetsAt(topic, partitions, *plan_.start.time);
    });
  }
  return offsetsOf(poll, isNew && plan_.start.latest ? &Extent::stable : &Extent::first);
} catch (const Error& error) {
  throw FetchReset("{}", error.what());
}

Offsets TopicReader::lastOffsets(const OffsetPoll& poll) const {
  for (std::size_t partition = 0; partition < poll.extents.size(); ++partition) {
    const Extent& extent = poll.extents[partition];
    if (extent.stable == extent.end || !plan_.tell) continue;
    plan_.tell(
        fmt::format("An open transaction blocks {} from offset {} on. That is left for the "
                    "next run.",
                    link_.topics().describe(static_cast<PartitionId>(partition)), extent.stable));
  }
  return offsetsOf(poll, &Extent::stable);
}

bool TopicReader::supply(PartitionId partition) {
  Fetcher& fetcher = link_.fetcher();
  const std::int64_t end = round_->ends[partition];
  awaited_ = partition;
  std::unique_ptr<Batch> chunk = fetcher.fetch(partition, end, kReaderTimeout);
  const bool complete = fetcher.reached(partition) >= end;
  if (complete) merge_->close(partition);
  if (chunk || complete) {
    noteProgress(partition);
  } else if (wallClockNow() - awaitedSince_ > kLongestSilence) {
    // librdkafka retries some errors for ever, and reports none of them.
    const std::shared_ptr<const OffsetPoll> poll = poller_.latest();
    if (partition < std::ssize(poll->extents) &&
        fetcher.reached(partition) < poll->extents[partition].stable) {
      throw FetchReset("There are records in {}, but none has come for {}.",
                       link_.topics().describe(partition), describeDuration(kLongestSilence));
    }
    awaitedSince_ = wallClockNow();
  }
  if (!chunk) return complete;
  if (plan_.decode) {
    plan_.decode(*chunk);
  } else {
    chunk->records.resize(chunk->raw.size());
  }
  try {
    merge_->add(std::move(chunk));
  } catch (const TopicReplaced&) {
    throw TopicReplaced("partition {} has another record where the last one was read",
                        link_.topics().nameOf(partition));
  }
  return true;
}

std::optional<Delivery> TopicReader::endRound() {
  const Round round = *std::exchange(round_, std::nullopt);
  for (PartitionId partition = 0; partition < std::ssize(round.ends); ++partition) {
    if (link_.fetcher().shape().has(partition)) merge_->skipTo(partition, round.ends[partition]);
  }
  completeAsOf_ = round.askedAt;
  if (failure_) {
    const MutexLock lock(mutex_);
    failure_.reset();
  }
  ended_ = plan_.untilEnd;
  if (round.hasRecords || ended_) return take();
  if (std::chrono::abs(round.askedAt - lastTick_) < kTickEvery) return std::nullopt;
  lastTick_ = round.askedAt;
  merge_->noteTick(lastTick_);
  Delivery delivery = take();
  delivery.events.emplace_back(Tick{lastTick_});
  return delivery;
}

Delivery TopicReader::take() {
  Delivery delivery = merge_->take();
  for (TopicIncident& incident : std::exchange(incidents_, {}))
    delivery.events.emplace_back(std::move(incident));
  plan_.position = merge_->position();
  plan_.clock = merge_->clock();
  return delivery;
}

void TopicReader::beginAgainOrFail(const std::string& evidence) {
  if (!plan_.acceptNewTopic) {
    throw TopicReplaced(
        "The topic {} is not the one that was read before: {}. It was deleted and made again, or "
        "lost records, or this is another cluster. What was read is saved. To read on from where "
        "it "
        "differs, into the same store, run again with --accept-new-topic; or use another "
        "store with --store.",
        link_.topic(), evidence);
  }
  differs_ = evidence;
  plan_.start = {};
  finalEnds_.reset();
  requireReset();
}

}  // namespace tidemark
