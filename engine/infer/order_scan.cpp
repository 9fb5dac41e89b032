#include "engine/infer/order_scan.h"

#include <algorithm>
#include <atomic>

#include "engine/base/worker_pool.h"
#include "engine/format/decoder.h"

namespace tidemark {
namespace {

constexpr std::size_t kFewestFallingTimes = 20;
constexpr std::size_t kMostFallingTimes = 1000;
// A batch this small is still in the processor's cache when it is copied, hashed and examined.
// A smaller one would have the workers wait for each other more than they work.
constexpr std::size_t kBytesInCache = std::size_t{380} << 10;

// Whether some times never fall.
struct Trend {
  std::optional<Time> first;
  Time last = kDistantPast;
  bool mayFall = false;

  void add(Time time) {
    if (!first) first = time;
    mayFall |= time < last;
    last = time;
  }

  void add(const Trend& later) {
    mayFall |= later.mayFall;
    if (!later.first) return;
    add(*later.first);
    last = later.last;
  }
};

struct Findings {
  bool timed = false;
  Trend arrivals;
  std::vector<std::pair<Time, Recurrence>> eventTimes;  // the first ones
};

// Chunks are examined side by side, and what is known by then only saves work on them.
class OrderScanner {
 public:
  OrderScanner(ArrivalRules rules, bool timed)
      : rules_(rules), all_{.timed = timed}, timed_(timed) {}

  [[nodiscard]] Findings examine(const Batch& batch, Decoder& decoder) const {
    Findings found{.timed = timed_};
    if (batch.raw.empty() || mustSort_) return found;
    if (!found.timed && hasEventTimes_ && !decoder.mayHaveArrivals(batch)) {
      // Should arrival times turn up later, sorting is right whatever these records hold.
      found.arrivals.mayFall = true;
      return found;
    }
    TextArena text;
    for (const RawRecord& raw : batch.raw) {
      // A glance may see a time in a record that cannot be parsed. That can cause a needless sort
      // but never hide a needed one, so only the first arrival time has to be sure.
      std::optional<Time> arrival = found.timed ? decoder.glanceAtArrival(raw) : std::nullopt;
      if (!arrival || !rules_.canBeTrue(*arrival)) {
        Record record = decoder.decode(raw, text);
        if (record.arrival && !rules_.canBeTrue(*record.arrival)) record.arrival.reset();
        found.timed |= record.arrival.has_value();
        if (record.eventTime && !found.timed)
          found.eventTimes.emplace_back(*record.eventTime, record.eventRepeat);
        arrival = rules_.ownArrival(record);
      }
      if (arrival) found.arrivals.add(*arrival);
    }
    return found;
  }

  void add(const Findings& found) {
    all_.timed |= found.timed;
    all_.arrivals.add(found.arrivals);
    for (const auto& [time, repeat] : found.eventTimes) {
      if (eventTimes_.size() == kMostFallingTimes) break;
      const bool isSecond =
          !eventTimes_.empty() && isSecondNearer(time, repeat, eventTimes_.back());
      eventTimes_.push_back(isSecond ? time + repeat : time);
    }
    timed_ = all_.timed;
    mustSort_ = all_.timed && all_.arrivals.mayFall;
    hasEventTimes_ = eventTimes_.size() == kMostFallingTimes;
  }

  [[nodiscard]] OrderScan conclude(std::int64_t records) const {
    return {records, all_.timed, mustSort_, !all_.timed && isNewestFirst(eventTimes_)};
  }

 private:
  ArrivalRules rules_;
  Findings all_;
  std::vector<Time> eventTimes_;
  std::atomic<bool> timed_;
  std::atomic<bool> mustSort_ = false;
  std::atomic<bool> hasEventTimes_ = false;
};

}  // namespace

bool isNewestFirst(std::span<const Time> times) {
  times = times.first(std::min(times.size(), kMostFallingTimes));
  return times.size() >= kFewestFallingTimes && times.back() < times.front() &&
         std::ranges::is_sorted(times, std::greater());
}

OrderScan scanOrder(Splitter& splitter, const Pipeline& pipeline, ArrivalRules rules, bool timed,
                    const StopFlag& stop, const std::function<void(double)>& showProgress) {
  struct WorkerBuffer {
    Batch batch;
    std::optional<Decoder> decoder;
    Findings found;
  };
  std::vector<WorkerBuffer> buffers(workerCount());
  for (WorkerBuffer& buffer : buffers) buffer.decoder.emplace(pipeline, splitter.dialect());
  OrderScanner scanner(rules, timed);
  std::int64_t records = 0;
  const auto take = [&](std::size_t worker) {
    showProgress(splitter.fractionRead());
    return splitter.take(buffers[worker].batch, stop, kBytesInCache) != Flow::Ended;
  };
  const auto work = [&](std::size_t worker) {
    WorkerBuffer& buffer = buffers[worker];
    buffer.found = scanner.examine(buffer.batch, *buffer.decoder);
  };
  const auto finish = [&](std::size_t worker) {
    records += std::ssize(buffers[worker].batch.raw);
    scanner.add(buffers[worker].found);
  };
  runWorkers(buffers.size(), {take, work, finish});
  return scanner.conclude(records);
}

}  // namespace tidemark
