#include "engine/source/unread_files.h"

#include "engine/base/text.h"

namespace tidemark {
namespace {

// Empty if it has nothing unread.
std::string describeUnread(const StoredSegment& stored) {
  const Segment& segment = stored.segment;
  // The parts of a recording, and the stray lines of a dump, have counts that tell nothing.
  const bool isPart = segment.order == ReplayOrder::ByArrival && segment.sortedUnder.empty();
  const std::string name = printable(stored.info.name);
  if (segment.abandoned || isPart) return {};
  if (segment.done >= segment.records) {
    return segment.leftUnfinished
               ? fmt::format("The unfinished last line of {} has not been read.", name)
               : "";
  }
  if (segment.wholeFile) return fmt::format("A part of {} has not been read.", name);
  return fmt::format("{} of {} not been read.", countOf(segment.records - segment.done, "record"),
                     name + (segment.records - segment.done == 1 ? " has" : " have"));
}

}  // namespace

void requireNothingUnread(Feed& feed, const std::set<SourceId>& own) {
  for (const StoredSource& source : feed.context().stored) {
    const std::optional<Segment> segment = Segment::fromPosition(source.position);
    if (!segment || own.contains(source.info.id)) continue;
    StoredSegment stored{source.info, *segment};
    const std::string unread = describeUnread(stored);
    if (unread.empty()) continue;
    if (!feed.context().abandonUnread) {
      throw Error(
          "{} {}, with --keep-open. To go on without it, add --abandon-unread, which is audited.",
          unread,
          segment->done < segment->records ? "Run that file again first"
                                           : "End that line, and run the file again first");
    }
    stored.segment.abandoned = true;
    feed.deliver(stored.asUpdate(unread + " The run goes on without that."));
  }
}

void replayWholeFile(const std::shared_ptr<const InputFile>& file, Feed& feed,
                     const std::function<void()>& replay) {
  if (file->isStream()) {
    requireNothingUnread(feed);
    return replay();
  }
  feed.show({.stage = "Checking the order"});
  KnownFile known = findInStore(file, feed.context().stored, feed.stop(), true);
  requireNothingUnread(feed, known.sources());

  InputBuffer buffer(file);
  buffer.startHashing();
  buffer.skipTo(INT64_MAX, feed.stop());
  buffer.consume(buffer.view().size());
  if (!known.longest || known.longest->segment.end.offset < buffer.offset()) {
    const Segment whole{.end = {buffer.offset()},
                        .hash = buffer.hash()->value(),
                        .headHash = known.headHash(buffer.offset()),
                        .records = 1,
                        .wholeFile = true};
    known.parts.push_back({{feed.takeSourceId(), file->name()}, whole});
    feed.deliverFirst(known.parts.back().asUpdate());
  }
  replay();
  for (StoredSegment& part : known.parts) {
    if (std::exchange(part.segment.done, 1) == 0) feed.deliver(part.asUpdate());
  }
}

}  // namespace tidemark
