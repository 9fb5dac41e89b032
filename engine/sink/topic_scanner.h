#pragma once

#include <functional>
#include <optional>

#include "engine/kafka/fetcher.h"
#include "engine/sink/output.h"
#include "engine/sink/topic_writer.h"

namespace tidemark {

// Reads back stretches of a sink's topic.
class TopicScanner {
 public:
  explicit TopicScanner(TopicWriter& writer) : writer_(writer) {}

  // Visits the messages from `from` up to `to` that are still there, one partition after another,
  // until `visit` returns false. `from` may lack partitions, which are then read from their start.
  // Returns false if there is something to read, and the user has no right to.
  [[nodiscard]] bool scan(Publishing& publishing, Offsets from, const Offsets& to,
                          const std::function<bool(const RawRecord&)>& visit);

 private:
  void fetch(Publishing& publishing, const Offsets& from, const Offsets& to,
             const std::function<bool(const RawRecord&)>& visit);

  TopicWriter& writer_;
  std::optional<Fetcher> fetcher_;
  bool isDenied_ = false;  // so the brokers do not log a refusal every second
};

}  // namespace tidemark
