#include "engine/input/recording.h"

#include <deque>

#include "engine/input/field_check.h"
#include "engine/input/file_replay.h"
#include "engine/input/playback.h"
#include "engine/model/error.h"
#include "engine/model/text.h"

namespace tidemark {
namespace {

// Reads an input from its start in line order, and can look ahead without losing anything.
class LineOrderReader {
 public:
  LineOrderReader(const std::shared_ptr<const InputFile>& file, bool keepOpen)
      : keepOpen_(keepOpen), buffer_(std::make_unique<InputBuffer>(file)) {}

  Splitter& splitter(const StopFlag& stop) {
    if (!splitter_) {
      const Layout layout = recogniseLayout(*buffer_, keepOpen_, stop);
      splitter_.emplace(std::move(buffer_), layout.dialect, layout.body, keepOpen_, stop);
    }
    return *splitter_;
  }

  void lookAhead(FieldCheck& check, const StopFlag& stop) {
    for (const Batch& batch : seen_) check.add(batch);
    while (!check.isDecided()) {
      Batch batch;
      const Flow flow = splitter(stop).take(batch, stop);
      // A stream of nothing but heartbeats so far must not wait for its first event.
      if (flow == Flow::Ended || (flow == Flow::Paused && check.fitsSoFar())) return;
      check.add(batch);
      if (!batch.raw.empty()) seen_.push_back(std::move(batch));
    }
  }

  Flow take(Batch& batch, const StopFlag& stop) {
    if (seen_.empty()) return splitter(stop).take(batch, stop);
    batch = std::move(seen_.front());
    seen_.pop_front();
    return Flow::Going;
  }

 private:
  bool keepOpen_;
  std::unique_ptr<InputBuffer> buffer_;  // until the splitter takes it
  std::optional<Splitter> splitter_;
  std::deque<Batch> seen_;
};

void replayStream(LineOrderReader& reader, const std::string& name, Feed& feed) {
  if (feed.pipeline()->pipeline.source.sortByEventTime) {
    feed.tell(fmt::format(
        "source.order sorts only files, so {} is taken in line order. Save it to a file first.",
        name));
  }
  feed.show({.stage = "Reading", .caughtUp = true});
  const Splitter& splitter = reader.splitter(feed.stop());
  const auto take = [&](Batch& batch, std::vector<Time>& /*arrivals*/) {
    return reader.take(batch, feed.stop());
  };
  Arrivals arrivals(feed.context().clock, false);
  play({{feed.newSourceId(), name, splitter.dialect()}, take}, arrivals, feed);
  if (splitter.leftUnfinished()) {
    feed.tell(
        fmt::format("The record on line {} of {} is unfinished and was not read. Send it "
                    "again, with its line end, in the next run.",
                    describeCount(splitter.mark().line), name));
  }
}

}  // namespace

struct Recording::Opened {
  std::shared_ptr<const InputFile> file;
  bool keepOpen;
  std::shared_ptr<LineOrderReader> reader;
};

Recording::Recording(const std::string& path, bool keepOpen) {
  const auto file = std::make_shared<const InputFile>(path);
  opened_ = std::make_unique<Opened>(
      Opened{file, keepOpen, std::make_shared<LineOrderReader>(file, keepOpen)});
}

Recording::~Recording() = default;

void Recording::checkFields(const Pipeline& pipeline, const std::atomic<bool>& stop) {
  try {
    FieldCheck check(pipeline, opened_->reader->splitter(stop).dialect());
    opened_->reader->lookAhead(check, stop);
    check.requireFit(opened_->file->name());
  } catch (const Cancelled&) {
    return;
  }
}

std::unique_ptr<Source> Recording::start(SourceContext context) {
  // The source may outlive this recording.
  Opened opened = std::move(*opened_);
  if (!opened.file->isStream()) opened.reader.reset();
  return std::make_unique<Feed>(std::move(context), [opened](Feed& feed) {
    if (opened.reader) {
      replayStream(*opened.reader, opened.file->name(), feed);
    } else {
      replayFile(opened.file, opened.keepOpen, feed);
    }
  });
}

}  // namespace tidemark
