#include "engine/input/file_replay.h"

#include <fmt/core.h>

#include "engine/clock/wall_clock.h"
#include "engine/input/conventions.h"
#include "engine/input/decoder.h"
#include "engine/input/external_sort.h"
#include "engine/input/playback.h"
#include "engine/input/survey.h"
#include "engine/input/workers.h"
#include "engine/model/pipeline_file.h"

namespace tidemark {
namespace {

// A record with no time to be sorted by stays with the line before it.
void sortSegment(Splitter& splitter, const Segment& segment, ExternalSort& sort, Feed& feed) {
  struct Desk {
    Batch batch;
    std::optional<Decoder> decoder;
    std::vector<Time> times;
  };
  const Pipeline pipeline = parsePipeline(segment.sortedUnder, "the stored pipeline");
  const ArrivalRules rules{segment.readAt, pipeline.watermark.maxFuture};
  std::vector<Desk> desks(workerCount());
  for (Desk& desk : desks) desk.decoder.emplace(pipeline, splitter.dialect());
  Time before = kDistantPast;
  const auto take = [&](std::size_t worker) {
    feed.show({"Sorting", splitter.fractionRead()});
    return splitter.take(desks[worker].batch, feed.stop()) != Flow::Ended;
  };
  const auto work = [&](std::size_t worker) {
    Desk& desk = desks[worker];
    TextArena text;
    desk.times.clear();
    for (const RawRecord& raw : desk.batch.raw) {
      const Record record = desk.decoder->decode(raw, text);
      desk.times.push_back(rules.ownArrival(record).value_or(kDistantPast));
    }
  };
  const auto finish = [&](std::size_t worker) {
    for (Time& time : desks[worker].times) {
      if (time == kDistantPast) time = before;
      before = time;
    }
    sort.add(desks[worker].batch, desks[worker].times);
  };
  runWorkers(desks.size(), {take, work, finish});
  sort.finish();
}

class FileReplay {
 public:
  FileReplay(std::shared_ptr<const InputFile> file, bool keepOpen, Feed& feed)
      : file_(std::move(file)), keepOpen_(keepOpen), feed_(feed), clock_(feed.context().clock) {}

  void run(const std::function<Layout()>& layoutOfNewFile) {
    feed_.show({.stage = "Checking the order"});
    const Acquaintance known = findInStore(file_, feed_.context().stored, feed_.stop());
    if (known.longest) replay(*known.longest);
    const StoredSegment rest =
        surveyRest(known, known.longest ? layoutOfAppended(*known.longest) : layoutOfNewFile());
    if (rest.segment.records == 0 && !known.longest && !rest.info.dialect.columns.empty()) {
      feed_.tell(
          fmt::format("{} has no records after its first line, which is taken as a CSV header.",
                      file_->name()));
    }
    if (rest.segment.records > 0 && !known.lookalike.empty()) {
      feed_.tell(fmt::format(
          "{} starts like {}, which this store has read, but differs from it. It is read as "
          "another file, so records that are in both are told apart only by their ids.",
          file_->name(), known.lookalike));
    }
    replay(rest);
  }

 private:
  // What was appended may show a convention that the lines before it left open.
  Layout layoutOfAppended(const StoredSegment& before) {
    Layout layout{before.info.dialect, before.segment.end};
    Splitter splitter(std::make_unique<InputBuffer>(file_), layout.dialect, layout.body, keepOpen_,
                      feed_.stop());
    ConventionCheck check(feed_.pipeline()->pipeline, layout.dialect);
    for (Batch batch; !check.isSettled() && splitter.take(batch, feed_.stop()) != Flow::Ended;) {
      check.add(batch.raw);
    }
    check.requireNoDoubt(file_->name());
    layout.dialect.conventions = check.found();
    return layout;
  }

  // A splitter at the first record that the store knows nothing of, which hashes all before it.
  Splitter openRest(const Acquaintance& known, const Layout& layout) {
    auto buffer = std::make_unique<InputBuffer>(file_);
    if (known.longest && !buffer->skipTo(layout.body.offset, feed_.stop())) file_->failAsChanged();
    buffer->startHashing(known.hash);
    return {std::move(buffer), layout.dialect, layout.body, keepOpen_, feed_.stop()};
  }

  StoredSegment surveyRest(const Acquaintance& known, const Layout& layout) {
    Splitter splitter = openRest(known, layout);
    const std::shared_ptr<const VersionedPipeline> current = feed_.pipeline();
    const Pipeline& pipeline = current->pipeline;
    const Segment before = known.longest ? known.longest->segment : Segment();
    Segment segment{
        .from = before.end.offset, .readAt = wallClockNow(), .resumeAt = splitter.mark()};
    const Survey survey = surveyRecords(
        splitter, pipeline, {segment.readAt, pipeline.watermark.maxFuture}, before.timed,
        feed_.stop(), [this](double done) { feed_.show({"Checking the order", done}); });
    segment.end = splitter.mark();
    segment.hash = splitter.hash();
    segment.headHash = known.headHash(segment.end.offset);
    segment.records = survey.records;
    segment.timed = survey.timed;
    segment.order = chooseOrder(survey, pipeline.source);
    if (segment.order != ReplayOrder::Lines) segment.sortedUnder = formatPipeline(pipeline);
    if (const auto notice = splitter.noticeAtEnd()) feed_.tell(*notice);
    return {{newSourceId(feed_.context()), file_->name(), splitter.dialect()}, segment};
  }

  ReplayOrder chooseOrder(const Survey& survey, const SourceSettings& settings) {
    if (survey.records == 0) return ReplayOrder::Lines;
    if (survey.timed) {
      if (settings.sortByEventTime) {
        feed_.tell(
            fmt::format("{} has arrival times, so it is replayed in their order. For "
                        "source.order to apply, set fields.arrival_time to \"\".",
                        file_->name()));
      }
      return survey.mayNeedSorting ? ReplayOrder::ByArrival : ReplayOrder::Lines;
    }
    if (settings.sortByEventTime) return ReplayOrder::ByEventTime;
    if (!survey.newestFirst) return ReplayOrder::Lines;
    feed_.tell(fmt::format("{} is newest first, so it is sorted by event time.", file_->name()));
    return ReplayOrder::ByEventTime;
  }

  void replay(const StoredSegment& stored) {
    const Segment& segment = stored.segment;
    if (segment.done >= segment.records) return;
    feed_.announce(stored.info.id, segment);
    Splitter splitter(std::make_unique<InputBuffer>(file_, segment.end.offset), stored.info.dialect,
                      segment.resumeAt, false, feed_.stop());
    std::optional<ExternalSort> sort;
    if (segment.order != ReplayOrder::Lines) {
      sort.emplace(feed_.context().scratchDirectory, feed_.stop());
      sortSegment(splitter, segment, *sort, feed_);
    }
    const auto take = [&](Batch& batch, std::vector<Time>& arrivals) {
      const Flow flow = sort ? sort->take(batch, arrivals) : splitter.take(batch, feed_.stop());
      // Event times that are in order can still be wild.
      if (segment.order == ReplayOrder::ByEventTime) arrivals.clear();
      return flow;
    };
    Arrivals arrivals(clock_, segment.timed);
    const Playback playback{stored.info, take, segment.resumeIndex, segment.done, segment.readAt};
    if (play(playback, arrivals, feed_) != segment.records) file_->failAsChanged();
    clock_ = arrivals.clock();
  }

  std::shared_ptr<const InputFile> file_;
  bool keepOpen_;
  Feed& feed_;
  std::optional<Time> clock_;
};

}  // namespace

void replayFile(const std::shared_ptr<const InputFile>& file, bool keepOpen,
                const std::function<Layout()>& layout, Feed& feed) {
  FileReplay(file, keepOpen, feed).run(layout);
}

}  // namespace tidemark
