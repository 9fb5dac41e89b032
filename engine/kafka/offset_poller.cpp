#include "engine/kafka/offset_poller.h"

#include "engine/clock/wall_clock.h"
#include "engine/kafka/topic_link.h"

namespace tidemark {
namespace {

constexpr Duration kBetweenPolls(50);
constexpr Duration kBetweenQuietPolls(250);
constexpr Duration kFullPollEvery = std::chrono::seconds(1);
constexpr Duration kFreshFor = std::chrono::seconds(4);
// An answer that takes this much longer than those before it came from a broker that producers
// could not reach either.
constexpr Duration kSlowAnswer = std::chrono::seconds(2);
// Producers back off for up to 10 s between attempts, and for less after a short outage.
constexpr Duration kLongestSettling = std::chrono::seconds(12);
constexpr Duration kLongestPoll = std::chrono::seconds(15);
constexpr Duration kBetweenNewClients = std::chrono::seconds(3);
constexpr int kAnswersThatShowStuckClients = 3;

// The wall clock may be set back, too.
bool isWithin(Duration limit, Time earlier, Time now) {
  return std::chrono::abs(now - earlier) < limit;
}

void setConnection(OffsetPoll& poll, Connection connection, Time since) {
  if (std::exchange(poll.connection, connection) != connection) poll.since = since;
}

}  // namespace

bool OffsetPoll::isFresh(Time now) const {
  return number > 0 && connection != Connection::Disconnected &&
         isWithin(kFreshFor + 3 * slowest, askedAt, now);
}

OffsetPoller::OffsetPoller(KafkaClient& all, KafkaClient& committed, Cluster cluster,
                           TopicList topics)
    : all_(all),
      committed_(committed),
      cluster_(std::move(cluster)),
      topics_(std::move(topics)),
      latest_(std::make_shared<OffsetPoll>(OffsetPoll{.since = wallClockNow()})),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

std::shared_ptr<const OffsetPoll> OffsetPoller::latest() const {
  const MutexLock lock(mutex_);
  return latest_;
}

void OffsetPoller::awaitNewer(const std::shared_ptr<const OffsetPoll>& known,
                              Duration timeout) const {
  MutexLock lock(mutex_);
  changed_.wait_for(lock, timeout,
                    [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return latest_ != known; });
}

void OffsetPoller::run(const std::stop_token& stop) {
  OffsetPoll poll = *latest();
  while (!stop.stop_requested()) {
    const Time askedAt = wallClockNow();
    const bool unwatched = !poll.isFresh(askedAt);
    if (resetRequested_.exchange(false) || unwatched) {
      ++poll.epoch;
      askedInFullAt_ = Time();
    }
    try {
      ask(poll);
      noteAnswer(poll, askedAt);
    } catch (const Error& error) {
      noteFailure(poll, askedAt, error.what());
    }
    MutexLock lock(mutex_);
    latest_ = std::make_shared<OffsetPoll>(poll);
    changed_.notify_all();
    const Duration pause = poll.problem.empty() && !quiet_ ? kBetweenPolls : kBetweenQuietPolls;
    changed_.wait_for(lock, stop, pause, [] { return false; });
  }
}

void OffsetPoller::ask(OffsetPoll& poll) {
  const Time now = wallClockNow();
  std::vector<Extent> extents = poll.extents;
  const bool inFull = !isWithin(kFullPollEvery, askedInFullAt_, now);
  const TopicShape shape = inFull ? shapeOf(all_, topics_) : poll.shape;
  extents.resize(shape.numbers());
  try {
    // Or else it would learn of new partitions only minutes later.
    if (shape != poll.shape) std::ignore = shapeOf(committed_, topics_);
    askForOffsets(shape, extents, inFull, now);
  } catch (const Error&) {
    if (inFull) askNewClient(shape);
    throw;
  }
  poll.shape = shape;
  poll.extents = std::move(extents);
  if (inFull) askedInFullAt_ = now;
}

void OffsetPoller::askForOffsets(const TopicShape& shape, std::vector<Extent>& extents, bool inFull,
                                 Time now) {
  const PartitionId partitions = shape.numbers();
  const Offsets firsts =
      inFull ? shape.gather(std::bind_front(&KafkaClient::firstOffsets, &all_)) : Offsets();
  const Offsets ends = shape.gather(std::bind_front(&KafkaClient::endOffsets, &all_));
  const Offsets stables = shape.gather(std::bind_front(&KafkaClient::endOffsets, &committed_));
  for (PartitionId partition = 0; partition < partitions; ++partition) {
    Extent& extent = extents[partition];
    const std::int64_t stable = std::min(stables[partition], ends[partition]);
    const bool stillOpen = extent.stable < extent.end && extent.stable == stable;
    extent = {.first = inFull ? firsts[partition] : extent.first,
              .stable = stable,
              .end = ends[partition],
              .stableSince = stillOpen ? extent.stableSince : now};
  }
}

// The brokers know the topic, and yet there are no offsets. librdkafka 2.8 can be so for good,
// after a topic was made again between two of its questions.
void OffsetPoller::askNewClient(const TopicShape& shape) try {
  if (isWithin(kBetweenNewClients, askedNewClientAt_, wallClockNow())) return;
  askedNewClientAt_ = wallClockNow();
  KafkaClient client(cluster_, observingRole());
  std::ignore = shape.gather(std::bind_front(&KafkaClient::endOffsets, &client));
  ++answersToNewClients_;
} catch (const Error&) {
  answersToNewClients_ = 0;
}

void OffsetPoller::noteAnswer(OffsetPoll& poll, Time askedAt) {
  const Time now = wallClockNow();
  const Duration took = std::chrono::abs(now - askedAt);
  if (poll.number > 0 && took >= kSlowAnswer + 2 * poll.slowest && !downSince_) {
    downSince_ = now - kSlowAnswer;
    reset();
  }
  // On a slow or busy link, that must happen once and not with every answer.
  poll.slowest = std::max(std::min(took, kLongestPoll), poll.slowest - Duration(1));
  if (downSince_) {
    // What producers held during the outage has the times of then. Were the clock to go on before
    // it is all here, their partitions would turn idle and their records late.
    stableAt_ = std::max(stableAt_, now + std::min(2 * (now - *downSince_), kLongestSettling));
    downSince_.reset();
  }
  stableAt_ = std::min(stableAt_, now + kLongestSettling);
  setConnection(poll, askedAt < stableAt_ ? Connection::Settling : Connection::Connected, now);
  poll.problem.clear();
  answersToNewClients_ = 0;
  poll.clientsAreStuck = false;
  poll.askedAt = askedAt;
  ++poll.number;
}

void OffsetPoller::noteFailure(OffsetPoll& poll, Time askedAt, std::string problem) {
  // A question that took longer than its limit was asked by a process that was then suspended.
  const Time since = std::max(askedAt, wallClockNow() - KafkaClient::kAnswerWithin);
  if (!downSince_) downSince_ = since;
  setConnection(poll, Connection::Disconnected, since);
  poll.problem = std::move(problem);
  poll.clientsAreStuck = answersToNewClients_ >= kAnswersThatShowStuckClients;
}

}  // namespace tidemark
