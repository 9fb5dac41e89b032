#pragma once

#include <absl/container/flat_hash_map.h>

#include "engine/advisor/copy_finder.h"
#include "engine/api/lateness_analysis.h"
#include "engine/domain/currency.h"
#include "engine/domain/record.h"

namespace tidemark {

using KeyHash = std::uint64_t;

// One input of the engine, cut down to what the lateness settings act on.
struct SummaryStep {
  // Wide, so that a step has no padding to spill.
  // NOLINTNEXTLINE(performance-enum-size)
  enum class Kind : std::int64_t { Event, Heartbeat, Tick, EndOfInput };

  Time clock;
  Time eventTime;
  Decimal amount;
  KeyHash key = 0;
  std::uint32_t value = 0;  // a hash of its distinct value; 0 if it has none
  std::uint32_t partition = 0;
  Kind kind = Kind::Tick;
};

// A recording as the advisor keeps it, on disk, between reading it and trying lateness settings on
// it. Only by then is it known which ids come again, and which lateness settings are worth trying.
class EventSummary {
 public:
  EventSummary(Pipeline pipeline, TimeRange arrivals, std::string scratchDirectory);

  void add(const Record& record, std::optional<Time> arrival);
  void tick(Time now);
  void endInput();
  // Once, after all of the input.
  void finish(const Progress& progress);

  [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }
  [[nodiscard]] const RecordingFacts& facts() const { return facts_; }
  [[nodiscard]] const SpilledList<SummaryStep>& steps() const { return steps_; }
  [[nodiscard]] CopyFinder& copies() { return copies_; }
  [[nodiscard]] const std::vector<std::string>& partitions() const { return partitions_; }
  // The first keys that came, and the first with a straggler.
  [[nodiscard]] const absl::flat_hash_map<KeyHash, Key>& namedKeys() const { return namedKeys_; }
  [[nodiscard]] std::int64_t meanKeyLength() const { return events_ > 0 ? keyBytes_ / events_ : 0; }
  // How far events were behind the highest that a watermark could be, of those that were at all.
  [[nodiscard]] const Histogram& disorder() const { return disorder_; }

 private:
  [[nodiscard]] bool isInOtherCurrency(const Record& record);
  void moveClock(Time now);
  void addEvent(const Record& event, SummaryStep& step);
  [[nodiscard]] std::uint32_t indexOfPartition(std::string_view name);

  const Pipeline pipeline_;
  Units units_{pipeline_};
  KeptCurrencies currencies_;
  const TimeRange arrivals_;
  SpillSpace space_;
  SpilledList<SummaryStep> steps_;
  CopyFinder copies_;
  RecordingFacts facts_;
  std::vector<std::string> partitions_;
  absl::flat_hash_map<std::string, std::uint32_t> partitionIndexes_;
  absl::flat_hash_map<KeyHash, Key> namedKeys_;
  Histogram disorder_;
  Time newest_ = kDistantPast;
  std::int64_t events_ = 0;
  std::int64_t keyBytes_ = 0;
  std::int64_t delayed_ = 0;  // events that arrived after every event time so far
};

}  // namespace tidemark
