#pragma once

#include <functional>

#include "engine/domain/decision.h"
#include "engine/domain/record.h"
#include "engine/store/sqlite/database.h"

// On Flink the topic is the journal, and it says nothing of fates.

namespace tidemark {

// See TopicEvents::visit().
using ReadTopic = std::function<bool(Time from, const Progress&,
                                     const std::function<void(const Record&, const RawRecord&)>&)>;

// Finds the events of the topic that a batch job would count and that have no entry.
class TopicCount {
 public:
  // With `looksBack` it reads the topic twice, and as far back as ids are remembered, to find the
  // events that are copies of one with a time outside the range.
  TopicCount(Database& db, const ReadTopic& read, bool looksBack)
      : db_(db), read_(read), looksBack_(looksBack) {}

  // Throws UsageError if the range has too many events to keep their ids in memory.
  void visit(TimeRange eventTime, const Progress& progress, const Visitor<Record>& take);
  // After that: whether Kafka has deleted records that may have been in the range.
  [[nodiscard]] bool mayLackSome() const { return mayLackSome_; }

 private:
  Database& db_;
  const ReadTopic& read_;
  bool looksBack_;
  bool mayLackSome_ = false;
};

}  // namespace tidemark
