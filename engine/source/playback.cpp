#include "engine/source/playback.h"

#include <algorithm>

#include "engine/base/worker_pool.h"
#include "engine/clock/wall_clock.h"
#include "engine/format/decoder.h"

namespace tidemark {
namespace {

class Player {
 public:
  Player(const Playback& playback, Arrivals& arrivals, Feed& feed)
      : playback_(playback),
        source_(std::make_shared<const SourceInfo>(playback.source)),
        arrivals_(arrivals),
        feed_(feed),
        index_(playback.firstIndex) {}

  std::int64_t run() {
    std::vector<WorkerBuffer> buffers(workerCount());
    for (WorkerBuffer& buffer : buffers) buffer.decoder.emplace(source_->dialect);
    try {
      runWorkers(buffers.size(), {[&](std::size_t worker) { return take(buffers[worker]); },
                                  [&](std::size_t worker) { decode(buffers[worker]); },
                                  [&](std::size_t worker) { finish(buffers[worker]); }});
    } catch (...) {
      // What a stream gave before it failed cannot be read again. A file's can, and so its
      // arrivals are not decided early.
      if (!playback_.readAt) deliverDecided(false);
      throw;
    }
    deliverDecided(false);
    return index_;
  }

 private:
  struct WorkerBuffer {
    std::unique_ptr<Batch> batch;
    std::vector<Time> arrivals;
    Flow flow = Flow::Going;
    std::shared_ptr<const VersionedPipeline> pipeline;
    std::optional<BatchDecoder> decoder;
  };

  bool take(WorkerBuffer& buffer) {
    buffer.batch = feed_.newBatch();
    Batch& batch = *buffer.batch;
    if (batch.raw.capacity() == 0) batch.raw.reserve(lastCount_ + (lastCount_ / 8));
    buffer.flow = playback_.take(batch, buffer.arrivals);
    lastCount_ = batch.raw.size();

    const std::int64_t count = std::ssize(batch.raw);
    const std::int64_t passed = std::clamp<std::int64_t>(playback_.done - index_, 0, count);
    batch.raw.erase(batch.raw.begin(), batch.raw.begin() + passed);
    if (!buffer.arrivals.empty()) {
      buffer.arrivals.erase(buffer.arrivals.begin(), buffer.arrivals.begin() + passed);
    }
    batch.firstIndex = index_ + passed;
    index_ += count;
    return buffer.flow != Flow::Ended;
  }

  void decode(WorkerBuffer& buffer) const {
    Batch& batch = *buffer.batch;
    if (batch.raw.empty()) return;
    buffer.pipeline = feed_.pipeline();
    batch.source = source_;
    buffer.decoder->decode(batch, buffer.pipeline);
    for (std::size_t i = 0; i < buffer.arrivals.size(); ++i) {
      if (buffer.arrivals[i] == kDistantPast) continue;
      batch.records[i].arrival = buffer.arrivals[i];
      batch.records[i].arrivalRepeat = {};
    }
    feed_.prepare(batch);
  }

  void finish(WorkerBuffer& buffer) {
    if (!buffer.batch->raw.empty()) {
      arrivals_.add(std::move(buffer.batch),
                    ArrivalRules::of(source_->dialect, buffer.pipeline->pipeline,
                                     playback_.readAt.value_or(wallClockNow())));
    }
    deliverDecided(buffer.flow != Flow::Paused);
    if (buffer.flow == Flow::Paused) feed_.show({.stage = "Reading", .caughtUp = true});
  }

  void deliverDecided(bool moreFollows) {
    while (std::unique_ptr<Batch> batch = arrivals_.take(moreFollows)) {
      feed_.deliver(Delivery{std::move(batch)});
    }
  }

  const Playback& playback_;
  std::shared_ptr<const SourceInfo> source_;
  Arrivals& arrivals_;
  Feed& feed_;
  std::int64_t index_;
  std::size_t lastCount_ = 0;
};

}  // namespace

std::int64_t play(const Playback& playback, Arrivals& arrivals, Feed& feed) {
  return Player(playback, arrivals, feed).run();
}

}  // namespace tidemark
