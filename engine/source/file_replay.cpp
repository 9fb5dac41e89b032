#include "engine/source/file_replay.h"

#include <fmt/core.h>

#include "engine/base/worker_pool.h"
#include "engine/clock/wall_clock.h"
#include "engine/config/pipeline_file.h"
#include "engine/format/conventions.h"
#include "engine/format/decoder.h"
#include "engine/format/record_reader.h"
#include "engine/infer/order_scan.h"
#include "engine/infer/sampled_records.h"
#include "engine/source/external_sort.h"
#include "engine/source/playback.h"
#include "engine/source/unread_files.h"

namespace tidemark {
namespace {

// A record with no time to be sorted by stays with the line before it.
void sortSegment(Splitter& splitter, const Segment& segment, ExternalSort& sort, Feed& feed) {
  struct WorkerBuffer {
    Batch batch;
    std::optional<Decoder> decoder;
  };
  Pipeline pipeline = parseStoredPipeline(segment.sortedUnder);
  pipeline.rules = splitter.dialect().rules;
  const ArrivalRules rules = ArrivalRules::of(splitter.dialect(), pipeline, segment.readAt);
  std::vector<WorkerBuffer> buffers(workerCount());
  for (WorkerBuffer& buffer : buffers) buffer.decoder.emplace(pipeline, splitter.dialect());
  Time before = kDistantPast;
  const auto take = [&](std::size_t worker) {
    feed.show({"Sorting", splitter.fractionRead()});
    return splitter.take(buffers[worker].batch, feed.stop()) != Flow::Ended;
  };
  const auto work = [&](std::size_t worker) {
    Batch& batch = buffers[worker].batch;
    batch.records.clear();
    batch.text.clear();
    buffers[worker].decoder->decode(batch);
  };
  RepeatedTimes repeated;
  std::vector<Time> times;
  const auto finish = [&](std::size_t worker) {
    Batch& batch = buffers[worker].batch;
    times.clear();
    for (std::size_t at = 0; at < batch.raw.size(); ++at) {
      rules.resolveTimes(batch.records[at], batch.raw[at], repeated);
      times.push_back(before = rules.ownArrival(batch.records[at]).value_or(before));
    }
    sort.add(batch, times);
  };
  runWorkers(buffers.size(), {take, work, finish});
  sort.finish();
}

class FileReplay {
 public:
  FileReplay(std::shared_ptr<const InputFile> file, bool keepOpen, Feed& feed)
      : file_(std::move(file)), keepOpen_(keepOpen), feed_(feed), clock_(feed.context().clock) {}

  void run(const std::function<Layout()>& layoutOfNewFile) {
    feed_.show({.stage = "Checking the order"});
    KnownFile known = findInStore(file_, feed_.context().stored, feed_.stop());
    requireNothingUnread(feed_, known.sources());
    if (known.longest) replay(*known.longest);
    const Layout layout = known.longest ? layoutOfAppended(known) : layoutOfNewFile();
    refuseIfCounted(known, layout);
    const StoredSegment rest = scanRest(known, layout);
    if (rest.segment.records == 0 && !known.longest && !rest.info.dialect.columns.empty()) {
      feed_.tell(
          fmt::format("{} has no records after its first line, which is taken as a CSV header.",
                      file_->name()));
    }
    if (rest.segment.records > 0 && !known.lookalike.empty() &&
        !feed_.pipeline()->pipeline.fields.id.empty()) {
      feed_.tell(fmt::format(
          "{} starts like {}, which this store has read, but differs from it. It is read as "
          "another file, so records that are in both are told apart only by their ids.",
          file_->name(), known.lookalike));
    }
    replay(rest);
    // Only the file's last part can have a line waiting after it.
    for (StoredSegment& part : known.parts) {
      const bool isLeft =
          rest.segment.leftUnfinished && rest.segment.records == 0 && &part == &known.parts.back();
      if (std::exchange(part.segment.leftUnfinished, isLeft) == isLeft) continue;
      part.segment.done = part.segment.records;
      feed_.deliver(part.asUpdate());
    }
  }

 private:
  // What was appended may show a convention that the lines before it left open.
  Layout layoutOfAppended(const KnownFile& known) {
    Layout layout{known.longest->info.dialect, startOfAppended(known)};
    // Format 1 believed every arrival time, so only the clock shows that they were made up.
    const bool madeUp = layout.dialect.rules == ReadingRules::Format1
                            ? clock_ > wallClockNow()
                            : layout.dialect.conventions.madeUp;
    if (std::exchange(layout.dialect.rules, kLatestRules) != kLatestRules ||
        !layout.dialect.timeColumn) {
      RecordReader reader(file_, keepOpen_);
      reader.open(feed_.pipeline()->pipeline, feed_.stop());
      layout.dialect.timeColumn = reader.layout().dialect.timeColumn;
      layout.dialect.timeExample = reader.layout().dialect.timeExample;
    }
    Splitter splitter(std::make_unique<InputBuffer>(file_), layout.dialect, layout.body, keepOpen_,
                      feed_.stop());
    ConventionCheck check(feed_.pipeline()->pipeline, layout.dialect,
                          conventionsOf(feed_.context().stored));
    for (Batch batch; !check.isDecided() && splitter.take(batch, feed_.stop()) != Flow::Ended;) {
      check.add(batch.raw);
    }
    check.requireNoDoubt(file_->name());
    layout.dialect.conventions = check.found();
    layout.dialect.conventions.madeUp = madeUp;
    return layout;
  }

  // A last line without a line end was counted as it was. It must not turn out to be longer.
  LineStart startOfAppended(const KnownFile& known) {
    StoredSegment last = *known.longest;
    const Dialect& dialect = last.info.dialect;
    const auto isBreak = [](char byte) { return byte == '\n' || byte == '\r' || byte == '\0'; };
    const bool isJson = dialect.syntax == Dialect::Syntax::Json;
    const bool hasGrown = dialect.framing == Dialect::Framing::Lines &&
                          !last.segment.leftUnfinished && known.edge.size() == 2 &&
                          std::ranges::none_of(known.edge, isBreak) &&
                          !(isJson && (known.edge == "}{" || known.edge == "} "));
    LineStart start = last.segment.end;
    if (!hasGrown) return start;
    const std::string grown =
        fmt::format("Line {} of {} was read before it was finished, and has grown since.",
                    describeCount(start.line), file_->name());
    if (!feed_.context().abandonUnread) {
      throw Error(
          "{} Run the file into a new store, with --keep-open while it is still being written. To "
          "keep "
          "that record as it was read and go on, add --abandon-unread, which is audited.",
          grown);
    }
    InputBuffer buffer(file_);
    buffer.skipTo(start.offset, feed_.stop());
    while (buffer.view().find('\n') == std::string_view::npos && !buffer.ended()) {
      buffer.consume(buffer.view().size());
      buffer.fill(feed_.stop());
    }
    start.offset = buffer.offset() + static_cast<std::int64_t>(
                                         std::min(buffer.view().find('\n'), buffer.view().size()));
    last.segment.done = last.segment.records;
    feed_.deliver(last.asUpdate(grown + " The run goes on without the rest of that line."));
    return start;
  }

  // Without ids, nothing else would tell an edited or an overlapping export from new records.
  void refuseIfCounted(const KnownFile& known, const Layout& layout) {
    constexpr std::size_t kRecordsToLookUp = 1000;
    const SourceContext& context = feed_.context();
    const std::shared_ptr<const VersionedPipeline> current = feed_.pipeline();
    if (!current->pipeline.fields.id.empty() || !context.findCopies ||
        context.stored.size() == known.parts.size())
      return;
    Splitter splitter(std::make_unique<InputBuffer>(file_), layout.dialect, layout.body, keepOpen_,
                      feed_.stop());
    SampledRecords sampled;
    for (Batch batch; sampled.raw.size() < kRecordsToLookUp &&
                      splitter.take(batch, feed_.stop()) != Flow::Ended;) {
      if (!std::ranges::all_of(batch.raw, [&](const RawRecord& raw) { return sampled.add(raw); }))
        break;
    }
    Batch first{.raw = sampled.raw};
    first.raw.resize(std::min(first.raw.size(), kRecordsToLookUp));
    Decoder(current->pipeline, layout.dialect).decode(first);
    const StoredCopies copies = context.findCopies(first, known.sources());
    if (copies.count * 2 <= std::ssize(first.raw)) return;
    throw Error(
        "{} of the first {} of {} are in the store already, from {}, so it is an edited or an "
        "overlapping "
        "export. Without fields.id they would be counted twice. Leave out the records that were "
        "read, or "
        "use a new store. If they really are other events, add --count-again.",
        describeCount(copies.count),
        countOf(std::ssize(first.raw), known.longest ? "new record" : "record"), file_->name(),
        printable(copies.source));
  }

  // A splitter at the first record that the store knows nothing of, which hashes all before it.
  Splitter openRest(const KnownFile& known, const Layout& layout) {
    auto buffer = std::make_unique<InputBuffer>(file_);
    if (known.longest && !buffer->skipTo(known.longest->segment.end.offset, feed_.stop()))
      file_->failAsChanged();
    buffer->startHashing(known.hash);
    return {std::move(buffer), layout.dialect, layout.body, keepOpen_, feed_.stop()};
  }

  StoredSegment scanRest(const KnownFile& known, const Layout& layout) {
    Splitter splitter = openRest(known, layout);
    const std::shared_ptr<const VersionedPipeline> current = feed_.pipeline();
    const Pipeline& pipeline = current->pipeline;
    const Segment before = known.longest ? known.longest->segment : Segment();
    Segment segment{.from = before.end.offset,
                    .readAt = wallClockNow(),
                    .resumeAt = splitter.mark(),
                    .lastTimes = before.lastTimes};
    const OrderScan scan =
        scanOrder(splitter, pipeline, ArrivalRules::of(layout.dialect, pipeline, segment.readAt),
                  before.timed, feed_.stop(),
                  [this](double done) { feed_.show({"Checking the order", done}); });
    splitter.requireClosed();
    segment.end = splitter.mark();
    segment.hash = splitter.hash();
    segment.headHash = known.headHash(segment.end.offset);
    segment.records = scan.records;
    segment.timed = scan.timed;
    segment.leftUnfinished = splitter.leftUnfinished();
    segment.order = chooseOrder(scan, pipeline.source);
    if (segment.order != ReplayOrder::Lines) segment.sortedUnder = formatPipeline(pipeline);
    if (const auto notice = splitter.noticeAtEnd()) feed_.tell(*notice);
    return {{feed_.takeSourceId(), file_->name(), splitter.dialect()}, segment};
  }

  ReplayOrder chooseOrder(const OrderScan& scan, const SourceSettings& settings) {
    if (scan.records == 0) return ReplayOrder::Lines;
    if (scan.timed) {
      if (settings.sortByEventTime) {
        feed_.tell(
            fmt::format("{} has arrival times, so it is replayed in their order. For "
                        "source.order to apply, set fields.arrival_time to \"\".",
                        file_->name()));
      }
      return scan.mayNeedSorting ? ReplayOrder::ByArrival : ReplayOrder::Lines;
    }
    if (settings.sortByEventTime) return ReplayOrder::ByEventTime;
    if (!scan.newestFirst) return ReplayOrder::Lines;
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
    Arrivals arrivals(clock_, segment.timed, segment.lastTimes);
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
