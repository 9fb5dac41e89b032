#include "engine/source/journal_replay.h"

#include "engine/format/decoder.h"
#include "engine/format/dump/unwrapped.h"
#include "engine/source/partition_merge.h"

namespace tidemark {
namespace {

// The whole file as one segment, of which the store may hold the start.
Segment scanJournal(const std::shared_ptr<const InputFile>& file, const Layout& layout,
                    bool keepOpen, Feed& feed) {
  const KnownFile known = findInStore(file, feed.context().stored, feed.stop());
  auto buffer = std::make_unique<InputBuffer>(file);
  buffer->startHashing();
  Splitter splitter(std::move(buffer), layout.dialect, layout.body, keepOpen, feed.stop());
  Segment segment{.order = ReplayOrder::ByArrival};
  for (Batch batch; splitter.take(batch, feed.stop()) != Flow::Ended;) {
    feed.show({"Checking the order", splitter.fractionRead()});
    segment.records += std::ssize(batch.raw);  // a few too many, which only progress goes by
  }
  segment.end = splitter.mark();
  segment.hash = splitter.hash();
  segment.headHash = known.headHash(segment.end.offset);
  segment.done = known.longest ? known.longest->segment.done : 0;
  return segment;
}

class JournalPlayer {
 public:
  JournalPlayer(std::optional<Segment> segment, const std::string& file, Feed& feed)
      : segment_(std::move(segment)),
        done_(segment_ ? segment_->done : 0),
        feed_(feed),
        nextSource_{.name = file},
        clock_(feed.context().clock) {}

  void play(const Unwrapped& lines) {
    for (std::size_t at = 0; at < lines.records.size(); ++at) {
      const Envelope& envelope = lines.envelopes[at];
      if (envelope.source) {
        deliver();
        nextSource_.name = envelope.source->name;
        nextSource_.dialect = envelope.source->dialect;
        source_.reset();
      } else if (envelope.endsInput) {
        if (index_ < done_) continue;
        current();
        deliver({EndOfInput()});
      } else {
        if (lines.records[at].hasOffset()) noteOffset(lines.records[at], envelope.arrival);
        if (index_ >= done_) add(lines.records[at], envelope.arrival);
        ++index_;
      }
    }
    deliver();
  }

  // So that a run on the topic goes on after these records, and does not count them again.
  void saveTopicPositions() {
    for (const auto& [topics, read] : topics_) {
      TopicPosition position = storedOffsets(feed_.context().stored, topics);
      bool hasMoved = false;
      for (const PartitionMark& mark : read.position.partitions) {
        if (mark.next() <= position.mark(mark.partition()).next()) continue;
        position.mark(mark.partition()) = mark;
        hasMoved = true;
      }
      if (hasMoved)
        feed_.deliver(
            SourceUpdate{{{feed_.takeSourceId(), topics, read.dialect}, position.toText()}});
    }
  }

 private:
  struct ReadTopics {
    Dialect dialect;
    TopicPosition position;
  };

  void noteOffset(const RawRecord& raw, std::optional<Time> arrival) {
    // Format 1 kept a topic's name only as that of the source.
    const std::string& topics =
        nextSource_.dialect.topics.empty() ? nextSource_.name : nextSource_.dialect.topics;
    const auto [read, isNew] = topics_.try_emplace(topics);
    if (isNew) read->second.dialect = nextSource_.dialect;
    PartitionMark& mark = read->second.position.mark(raw.partition);
    // A store reads an offset again only if the topic was made again, or lost records.
    if (!raw.continuesMessage && mark.holds(raw.offset)) mark.cutAt(raw.offset, std::nullopt);
    mark.note(raw, arrival);
  }

  Batch& current() {
    if (!source_) {
      nextSource_.id = feed_.takeSourceId();
      source_ = std::make_shared<const SourceInfo>(nextSource_);
      decoder_.emplace(source_->dialect);
      if (segment_) feed_.announce(source_->id, *segment_);
    }
    if (!batch_) {
      batch_ = std::make_unique<Batch>();
      batch_->source = source_;
      batch_->firstIndex = index_;
    }
    return *batch_;
  }

  void add(const RawRecord& raw, std::optional<Time> arrival) {
    current().raw.push_back(raw);
    if (arrival) clock_ = arrival;
    arrivals_.push_back(clock_);
  }

  void deliver(std::vector<SourceEvent> events = {}) {
    if (!batch_) return;
    gatherBytes(*batch_);
    decoder_->decode(*batch_, feed_.pipeline());
    for (std::size_t at = 0; at < arrivals_.size(); ++at)
      batch_->records[at].arrival = arrivals_[at];
    arrivals_.clear();
    feed_.prepare(*batch_);
    feed_.deliver(Delivery{.batch = std::move(batch_), .events = std::move(events)});
  }

  std::optional<Segment> segment_;  // a stream has none
  std::int64_t done_;
  Feed& feed_;
  SourceInfo nextSource_;
  std::optional<Time> clock_;
  std::int64_t index_ = 0;
  std::map<std::string, ReadTopics> topics_;  // by their TopicList

  std::shared_ptr<const SourceInfo> source_;
  std::optional<BatchDecoder> decoder_;
  std::unique_ptr<Batch> batch_;
  std::vector<std::optional<Time>> arrivals_;  // of its records
};

}  // namespace

void replayJournal(const std::shared_ptr<const InputFile>& file, RecordReader& reader,
                   bool keepOpen, Feed& feed) {
  std::optional<Segment> segment;
  if (!file->isStream()) segment = scanJournal(file, reader.layout(), keepOpen, feed);
  JournalPlayer player(std::move(segment), file->name(), feed);
  Batch batch;
  for (Flow flow{}; (flow = reader.take(batch, feed.stop())) != Flow::Ended;) {
    player.play(unwrapBatch(batch, reader.layout().dialect));
    if (flow == Flow::Paused) feed.show({.stage = "Reading", .caughtUp = true});
  }
  player.saveTopicPositions();
}

}  // namespace tidemark
