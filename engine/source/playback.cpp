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
    std::vector<Desk> desks(workerCount());
    for (Desk& desk : desks) desk.decoder.emplace(source_->dialect);
    try {
      runWorkers(desks.size(), {[&](std::size_t worker) { return take(desks[worker]); },
                                [&](std::size_t worker) { decode(desks[worker]); },
                                [&](std::size_t worker) { finish(desks[worker]); }});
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
  struct Desk {
    std::unique_ptr<Batch> batch;
    std::vector<Time> arrivals;
    Flow flow = Flow::Going;
    std::shared_ptr<const VersionedPipeline> pipeline;
    std::optional<BatchDecoder> decoder;
  };

  bool take(Desk& desk) {
    desk.batch = feed_.newBatch();
    Batch& batch = *desk.batch;
    if (batch.raw.capacity() == 0) batch.raw.reserve(lastCount_ + (lastCount_ / 8));
    desk.flow = playback_.take(batch, desk.arrivals);
    lastCount_ = batch.raw.size();

    const std::int64_t count = std::ssize(batch.raw);
    const std::int64_t passed = std::clamp<std::int64_t>(playback_.done - index_, 0, count);
    batch.raw.erase(batch.raw.begin(), batch.raw.begin() + passed);
    if (!desk.arrivals.empty()) {
      desk.arrivals.erase(desk.arrivals.begin(), desk.arrivals.begin() + passed);
    }
    batch.firstIndex = index_ + passed;
    index_ += count;
    return desk.flow != Flow::Ended;
  }

  void decode(Desk& desk) const {
    Batch& batch = *desk.batch;
    if (batch.raw.empty()) return;
    desk.pipeline = feed_.pipeline();
    batch.source = source_;
    desk.decoder->decode(batch, desk.pipeline);
    for (std::size_t i = 0; i < desk.arrivals.size(); ++i) {
      if (desk.arrivals[i] == kDistantPast) continue;
      batch.records[i].arrival = desk.arrivals[i];
      batch.records[i].arrivalRepeat = {};
    }
    feed_.prepare(batch);
  }

  void finish(Desk& desk) {
    if (!desk.batch->raw.empty()) {
      arrivals_.add(std::move(desk.batch),
                    ArrivalRules::of(source_->dialect, desk.pipeline->pipeline,
                                     playback_.readAt.value_or(wallClockNow())));
    }
    deliverDecided(desk.flow != Flow::Paused);
    if (desk.flow == Flow::Paused) feed_.show({.stage = "Reading", .caughtUp = true});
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
