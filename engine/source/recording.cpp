#include "engine/source/recording.h"

#include "engine/base/error.h"
#include "engine/format/conventions.h"
#include "engine/format/record_reader.h"
#include "engine/infer/field_check.h"
#include "engine/source/dump_replay.h"
#include "engine/source/file_replay.h"
#include "engine/source/journal_replay.h"
#include "engine/source/playback.h"
#include "engine/source/unread_files.h"

namespace tidemark {

struct Recording::Opened {
  Opened(const std::string& path, bool leaveUnfinished, std::shared_ptr<SchemaResolver> resolver)
      : file(std::make_shared<const InputFile>(path)),
        keepOpen(leaveUnfinished),
        reader(std::make_unique<RecordReader>(file, keepOpen, std::move(resolver))) {}

  // The layout with the conventions of the values. It is worked out once.
  const Layout& decidedLayout(const Pipeline& pipeline, const std::optional<Conventions>& ofStore,
                              const StopFlag& stop) {
    if (decided) return *decided;
    Layout layout = reader->layout();
    if (layout.dialect.envelope != Dialect::Envelope::Journal) {
      // Looking through a file uses up its reader.
      RecordReader another(file, keepOpen, reader->resolver());
      if (!file->isStream()) another.open(pipeline, stop);
      for (std::string& remark : decideConventions(file->isStream() ? *reader : another, pipeline,
                                                   ofStore, layout.dialect, stop)) {
        layout.remarks.push_back(std::move(remark));
      }
    }
    return decided.emplace(std::move(layout));
  }

  const Layout& tellLayout(Feed& feed) {
    const Layout& layout =
        decidedLayout(feed.pipeline()->pipeline, conventionsOf(feed.context().stored), feed.stop());
    for (const std::string& remark : layout.remarks) feed.tell(file->name() + " " + remark);
    return layout;
  }

  void replay(Feed& feed) {
    if (file->isStream()) feed.show({.stage = "Reading", .caughtUp = true});
    reader->open(feed.pipeline()->pipeline, feed.stop());
    const Dialect& dialect = reader->layout().dialect;
    if (dialect.envelope == Dialect::Envelope::Journal) {
      replayWholeFile(file, feed, [&] { replayJournal(file, *reader, keepOpen, feed); });
    } else if (dialect.hasOffsets()) {
      feed.waitForRegistryOf(*reader->resolver());
      replayWholeFile(file, feed,
                      [&] { replayDump(*reader, tellLayout(feed).dialect.conventions, feed); });
    } else if (file->isStream()) {
      requireNothingUnread(feed);
      replayStream(tellLayout(feed).dialect, feed);
    } else {
      return replayFile(file, keepOpen, [&] { return tellLayout(feed); }, feed);
    }
    reader->splitter().requireClosed();
    if (const auto notice = reader->splitter().noticeAtEnd()) feed.tell(*notice);
  }

  void replayStream(const Dialect& dialect, Feed& feed) const {
    if (feed.pipeline()->pipeline.source.sortByEventTime) {
      feed.tell(fmt::format(
          "source.order sorts only files, so {} is taken in line order. Save it to a file first.",
          file->name()));
    }
    const auto take = [&](Batch& batch, std::vector<Time>& /*arrivals*/) {
      return reader->take(batch, feed.stop());
    };
    Arrivals arrivals(feed.context().clock, false);
    play({{feed.takeSourceId(), file->name(), dialect}, take}, arrivals, feed);
  }

  std::shared_ptr<const InputFile> file;
  bool keepOpen;
  std::unique_ptr<RecordReader> reader;
  std::optional<Layout> decided;
};

Recording::Recording(const std::string& path, bool keepOpen,
                     std::shared_ptr<SchemaResolver> resolver)
    : opened_(std::make_shared<Opened>(path, keepOpen, std::move(resolver))) {}

Recording::~Recording() = default;

std::vector<std::string> Recording::checkFields(const Pipeline& pipeline,
                                                const std::atomic<bool>& stop) try {
  RecordReader& reader = *opened_->reader;
  reader.open(pipeline, stop);
  FieldCheck check(pipeline, reader.payloadDialect());
  const auto look = [&](std::span<const RawRecord> records) {
    check.add(records);
    // A stream of nothing but heartbeats so far must not wait for its first event.
    return !check.isDecided() && !(records.empty() && check.fitsSoFar());
  };
  reader.lookAhead(look, stop);
  check.requireFit(opened_->file->name());
  opened_->decidedLayout(pipeline, std::nullopt, stop);
  return check.notices(opened_->file->name());
} catch (const Cancelled&) {
  return {};
}

std::unique_ptr<Source> Recording::start(SourceContext context) {
  // The source may outlive this recording.
  return std::make_unique<Feed>(std::move(context),
                                [opened = opened_](Feed& feed) { opened->replay(feed); });
}

}  // namespace tidemark
