#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "engine/base/mutex.h"
#include "engine/kafka/offset_poller.h"
#include "engine/kafka/topic_link.h"
#include "engine/source/partition_merge.h"

namespace tidemark {

struct ReadingPlan {
  SourceInfo source;
  TopicPosition position;  // what the store has
  TopicStart start;        // if it has nothing
  std::optional<Time> clock;
  Duration maxFuture{};
  bool untilEnd = false;
  bool passesOpenTransactions = false;  // so one holds back only its own partition

  // With untilEnd: a run that is meant to end must not wait for its brokers for ever.
  Duration giveUpAfter = std::chrono::minutes(1);
  bool acceptNewTopic = false;
  std::function<PartitionTails(PartitionId partitions)> readTails;  // with acceptNewTopic
  // Fills in a chunk's records. Without it, records arrive at their timestamps.
  std::function<void(Batch&)> decode;
  std::function<void(std::string)> tell;
};

// Gives a topic's records in the order of replay. It reads in rounds: each takes the ends that one
// poll found, and merges all that lies before them. So no record is passed on while a partition
// has an earlier one unread, however the fetches fall and however long the process stood still.
class TopicReader {
 public:
  // The link must outlive it, and serves one reader at a time.
  TopicReader(TopicLink& link, ReadingPlan plan, const std::atomic<bool>& stop);
  ~TopicReader();
  TopicReader(const TopicReader&) = delete;
  TopicReader& operator=(const TopicReader&) = delete;

  // Waits for the next batch; null at the end. Throws Cancelled once `stop` is set.
  [[nodiscard]] std::optional<Delivery> next();

  // Any thread may call these two. While fetches keep failing, the poll says it is disconnected.
  [[nodiscard]] std::shared_ptr<const OffsetPoll> poll() const;
  // next() has given all that the topic held at this time.
  [[nodiscard]] Time completeAsOf() const { return completeAsOf_; }

 private:
  struct Round {
    Time askedAt;
    Offsets ends;
    bool hasRecords = false;
  };

  // Fetches that have failed since a record last came from the partition.
  struct FetchFailure {
    PartitionId partition = 0;
    std::int64_t reached = 0;
    int times = 0;
    Time since;
    std::string problem;
  };

  [[nodiscard]] std::optional<Delivery> step();
  void noteFailure(const std::string& problem);
  void noteProgress(PartitionId partition);
  [[nodiscard]] bool mayRead(const OffsetPoll& poll) const;
  void rewind();
  void beginRound(const OffsetPoll& poll);
  // False while a partition that ends too early may yet be a stale leader's word.
  [[nodiscard]] bool endsAreBelieved(const OffsetPoll& poll);
  void startPartitions(const OffsetPoll& poll);
  [[nodiscard]] Offsets firstOffsets(const OffsetPoll& poll);
  [[nodiscard]] Offsets lastOffsets(const OffsetPoll& poll) const;
  [[nodiscard]] bool hasStarted(const OffsetPoll& poll) const;
  // Whether the merge can go on.
  bool supply(PartitionId partition);
  [[nodiscard]] std::optional<Delivery> endRound();
  [[nodiscard]] Delivery take();
  void beginAgainOrFail(const std::string& evidence);
  void requireReset();

  TopicLink& link_;
  ReadingPlan plan_;  // its position and clock follow the batches that are given
  const std::atomic<bool>& stop_;
  std::optional<PartitionMerge> merge_;
  std::optional<Round> round_;
  std::optional<Offsets> finalEnds_;
  std::vector<TopicIncident> incidents_;
  std::int64_t epoch_ = -1;
  std::int64_t leastEpoch_ = 0;
  std::int64_t lastPoll_ = 0;
  Time lastTick_;
  Time lastRecordsAt_;
  bool ended_ = false;
  std::optional<Time> endsTooEarlySince_;
  std::optional<std::string> differs_;  // how, once a topic that does has been accepted
  PartitionId awaited_ = 0;
  Time awaitedSince_;
  mutable Mutex mutex_;
  std::optional<FetchFailure> failure_;  // Only the fetch thread writes it, under the mutex; so
                                         // only other threads lock to read it.
  std::atomic<Time> completeAsOf_;
  OffsetPoller poller_;
};

}  // namespace tidemark
