#include "engine/sink/revision_topic.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "engine/base/hash.h"
#include "engine/base/text.h"
#include "engine/config/kafka_setting_table.h"
#include "engine/sink/stray_results.h"
#include "engine/sink/topic_scanner.h"
#include "engine/store/catalog.h"
#include "engine/store/results/revision_table.h"

namespace tidemark {

namespace {

// A stray is retracted with this number, so any revision that the store makes later replaces that.
constexpr std::int64_t kRevisionOfRetractedStray = 0;

bool hasMetric(const std::vector<std::string>& metrics, std::string_view metric) {
  return std::ranges::find(metrics, metric) != metrics.end();
}

class RevisionTopic final : public Output {
 public:
  explicit RevisionTopic(const Pipeline& pipeline)
      : pipeline_(pipeline), writer_(sinkClusterOf(pipeline), pipeline.sink.topic) {}

  std::string describe() const override { return "the topic " + writer_.topic(); }
  Inspection inspect(Publishing& publishing, const SinkPosition& position,
                     const InspectionRequest& request) override;
  void publish(Publishing& publishing, SinkPosition& position) override;
  void retractStrays(Publishing& publishing, SinkPosition& position, TimeRange starts) override;

 private:
  // What a scan has met of the store's metrics.
  struct Contents {
    bool isReadable = true;
    Generation highest = 0;
    bool hasForeign = false;  // of a generation that the store neither started nor replaced
    absl::flat_hash_set<std::uint64_t> claimed;  // fingerprints, in generations that it started
  };

  [[nodiscard]] std::string findLoss(Publishing& publishing, const SinkPosition& position,
                                     const Offsets& ends, bool isFirstOfRun);
  [[nodiscard]] bool hasLastWritten(Publishing& publishing, const WrittenMessage& written,
                                    const Offsets& ends);
  [[nodiscard]] Contents readContents(Publishing& publishing, SinkPosition& position,
                                      const Offsets& ends, const InspectionRequest& request);
  [[nodiscard]] bool storeHasAll(Publishing& publishing,
                                 absl::flat_hash_set<std::uint64_t> fingerprints,
                                 RevisionId likelyAfter);
  void addTombstones(MessageRun& run, const SinkPosition& position, const std::string& key) const;
  [[nodiscard]] std::optional<Message> correctionOf(Database& db, const StrayResults::Stray& stray,
                                                    const SinkPosition& position, Time clock);
  void write(Publishing& publishing, MessageRun& run, SinkPosition& position);

  const Pipeline pipeline_;
  RevisionMessages messages_{pipeline_};
  RevisionReader reader_;
  MessageRun run_;
  Generation generationOfRun_ = 0;
  TopicWriter writer_;
  TopicScanner scanner_{writer_};
  std::optional<StrayResults> strays_;  // read from the topic when they are first needed
};

Inspection RevisionTopic::inspect(Publishing& publishing, const SinkPosition& position,
                                  const InspectionRequest& request) {
  using Finding = Inspection::Finding;
  Inspection found{.position = position};
  SinkPosition& now = found.position;
  const PartitionId partitions = writer_.partitions();
  const Offsets ends = writer_.observer().endOffsets(writer_.topic(), partitions);
  now.place = writer_.observer().clusterId();
  publishing.noteProgress();

  std::string loss;
  if (!position.place.empty() && position.place != now.place) {
    loss = "is on another cluster";
    now.replaced.reset();
  } else {
    loss = findLoss(publishing, position, ends, request.isFirstOfRun);
  }
  if (!loss.empty()) {
    now.inspected.clear();
    now.lastWritten.reset();
    now.formerPartitions.clear();
    strays_.reset();
  }
  const auto partitionsBefore = static_cast<PartitionId>(now.inspected.size());
  const bool wasKnown = partitionsBefore > 0;
  Contents contents = readContents(publishing, now, ends, request);
  found.highest = contents.highest;
  if (!wasKnown && loss.empty() && contents.claimed.empty())
    loss = "has none of this store's messages";
  if (wasKnown && partitions > partitionsBefore) {
    loss = "has gained partitions, so keys have moved";
    now.formerPartitions.push_back(partitionsBefore);
    now.movedUpTo = publishing.store().read(newestRevisionId);
  }
  if (!loss.empty()) {
    found.finding = Finding::NeedsHistory;
    found.evidence = fmt::format("The topic {} {}.", writer_.topic(), loss);
    writer_.reconnect();
  }
  if (request.takesOver) return found;
  if (!contents.isReadable && !wasKnown) {
    found.finding = Finding::Foreign;
    found.evidence = fmt::format(
        "The topic {} is not empty, and this user has no right to read it and see whose messages "
        "those are.",
        writer_.topic());
  } else if (contents.hasForeign ||
             !storeHasAll(publishing, std::move(contents.claimed), position.published)) {
    found.finding = Finding::Foreign;
    found.evidence = fmt::format("The topic {} has results of {} that this store did not write.",
                                 writer_.topic(), printable(inWords(request.metrics, "or")));
  }
  return found;
}

// How the topic has lost what was published to it, or nothing.
std::string RevisionTopic::findLoss(Publishing& publishing, const SinkPosition& position,
                                    const Offsets& ends, bool isFirstOfRun) {
  const Offsets& inspected = position.inspected;
  if (inspected.size() > ends.size() ||
      !std::equal(inspected.begin(), inspected.end(), ends.begin(), std::less_equal()))
    return "was made again, or has lost messages";
  if (!isFirstOfRun || !position.lastWritten) return {};
  if (writer_.observer().firstOffsets(writer_.topic(), static_cast<PartitionId>(ends.size())) ==
      ends)
    return "is empty";
  return hasLastWritten(publishing, *position.lastWritten, ends) ? "" : "was made again";
}

// Other writers may have filled a topic that was made again past the offsets that the store noted.
bool RevisionTopic::hasLastWritten(Publishing& publishing, const WrittenMessage& written,
                                   const Offsets& ends) {
  if (written.partition >= std::ssize(ends)) return false;
  Offsets from = ends;
  Offsets to = ends;
  from[written.partition] = written.offset;
  to[written.partition] = std::min(written.offset + 1, ends[written.partition]);
  bool isSame = true;  // as it may have expired
  std::ignore = scanner_.scan(publishing, from, to, [&](const RawRecord& raw) {
    isSame = raw.defect == Defect::Oversize || hash64(raw.bytes) == written.hash;
    return true;
  });
  return isSame;
}

RevisionTopic::Contents RevisionTopic::readContents(Publishing& publishing, SinkPosition& position,
                                                    const Offsets& ends,
                                                    const InspectionRequest& request) {
  const bool readsAll = request.takesOver || request.metrics != position.metrics;
  if (readsAll) strays_.reset();
  if (request.takesOver) strays_.emplace();
  Contents contents;
  const auto visit = [&](const RawRecord& raw) {
    if (!reader_.read(raw.bytes) || !hasMetric(request.metrics, reader_.metric())) return true;
    const Generation generation = reader_.generation();
    contents.highest = std::max(contents.highest, generation);
    // An engine that was overtaken writes a little more before it notices.
    if (request.takesOver ||
        (generation <= position.replaced && hasMetric(position.metrics, reader_.metric()))) {
      if (strays_) strays_->add(reader_);
      position.nextStray = std::min(position.nextStray, reader_.window().value_or(Window()).from);
    } else if (position.hasStarted(generation)) {
      if (strays_) strays_->remove(reader_);
      if (reader_.revision() != kRevisionOfRetractedStray)
        contents.claimed.insert(reader_.fingerprint());
    } else {
      contents.hasForeign = true;
    }
    return !contents.hasForeign;
  };
  contents.isReadable =
      scanner_.scan(publishing, readsAll ? Offsets() : position.inspected, ends, visit);
  position.inspected = ends;
  return contents;
}

// After a kill, they are the revisions that follow the position. A restored backup lacks some.
bool RevisionTopic::storeHasAll(Publishing& publishing,
                                absl::flat_hash_set<std::uint64_t> fingerprints,
                                RevisionId likelyAfter) {
  constexpr RevisionId kAtOnce = 2000;
  const auto search = [&](RevisionId after) {
    publishing.store().read([&](Database& db) {
      visitRevisionsFrom(db, after + 1, kAtOnce, [&](const Revision& revision) {
        if (reader_.read(*messages_.of(revision, 0).value))
          fingerprints.erase(reader_.fingerprint());
      });
    });
  };
  if (fingerprints.empty()) return true;
  const RevisionId newest = publishing.store().read(newestRevisionId);
  // Outwards from there, in both directions.
  for (RevisionId later = likelyAfter, earlier = likelyAfter;
       !fingerprints.empty() && (later < newest || earlier > 0);
       later += kAtOnce, earlier -= kAtOnce) {
    if (later < newest) search(later);
    if (earlier > 0) search(earlier - kAtOnce);
    publishing.noteProgress();
  }
  return fingerprints.empty();
}

void RevisionTopic::publish(Publishing& publishing, SinkPosition& position) {
  if (run_.items().empty() || generationOfRun_ != position.generation()) {
    generationOfRun_ = position.generation();
    run_ = {};
    run_ = publishing.store().read([&](Database& db) {
      MessageRun run;
      visitRevisionsFrom(db, position.published + 1, MessageRun::kMostMessages,
                         [&](const Revision& revision) {
                           if (run.isFull()) return;
                           Message message = messages_.of(revision, position.generation());
                           if (revision.previous == 0 && revision.id <= position.movedUpTo)
                             addTombstones(run, position, *message.key);
                           run.add(std::move(message), revision.id);
                         });
      return run;
    });
  }
  write(publishing, run_, position);
  position.published = std::exchange(run_, {}).items().back().id;
  if (position.published >= position.movedUpTo) position.formerPartitions.clear();
}

// So that compaction removes what a key has left in another partition.
void RevisionTopic::addTombstones(MessageRun& run, const SinkPosition& position,
                                  const std::string& key) const {
  const auto partitionAmong = [&](PartitionId partitions) {
    return partitionOfKey(writer_.cluster(), key, partitions);
  };
  for (const PartitionId former : position.formerPartitions) {
    if (partitionAmong(former) !=
        partitionAmong(static_cast<PartitionId>(position.inspected.size())))
      run.add({.key = key, .partition = partitionAmong(former)});
  }
}

void RevisionTopic::write(Publishing& publishing, MessageRun& run, SinkPosition& position) {
  writer_.write(run, publishing, "The revision with id");
  for (const auto& [message, id, receipt, isGivenUp] : run.items()) {
    if (strays_ && !strays_->empty() && message.value && reader_.read(*message.value))
      strays_->remove(reader_);
    if (receipt.offset < 0 || receipt.partition >= std::ssize(position.inspected)) continue;
    // While nobody else writes between its messages, the store has nothing to read back.
    std::int64_t& inspected = position.inspected[receipt.partition];
    if (inspected == receipt.offset) ++inspected;
    if (message.value)
      position.lastWritten = {receipt.partition, receipt.offset, hash64(*message.value)};
  }
}

void RevisionTopic::retractStrays(Publishing& publishing, SinkPosition& position,
                                  TimeRange starts) {
  if (!strays_) {
    StrayResults strays;
    const Offsets ends = writer_.observer().endOffsets(
        writer_.topic(), static_cast<PartitionId>(position.inspected.size()));
    std::ignore = scanner_.scan(publishing, {}, ends, [&](const RawRecord& raw) {
      if (!reader_.read(raw.bytes) || !hasMetric(position.metrics, reader_.metric())) return true;
      reader_.generation() <= position.replaced ? strays.add(reader_) : strays.remove(reader_);
      return true;
    });
    strays_ = std::move(strays);
  }
  while (strays_->firstFrom(starts.from) < starts.to) {
    const std::vector<StrayResults::Stray> strays =
        strays_->startingIn(starts, MessageRun::kMostMessages);
    MessageRun run;
    publishing.store().read([&](Database& db) {
      const Time clock = storedHealth(db).clock.value_or(starts.to);
      for (const StrayResults::Stray& stray : strays) {
        if (std::optional<Message> message = correctionOf(db, stray, position, clock))
          run.add(std::move(*message));
      }
    });
    write(publishing, run, position);
    for (const StrayResults::Stray& stray : strays) strays_->remove(stray);
  }
  position.nextStray = strays_->firstFrom(starts.to);
}

// A result that the store has is sent again, as compaction would keep the stray in its place.
std::optional<Message> RevisionTopic::correctionOf(Database& db, const StrayResults::Stray& stray,
                                                   const SinkPosition& position, Time clock) {
  const WindowKey windowKey{stray.window, makeKey(stray.series.keyValues)};
  const RevisionId own =
      stray.series.keyFields == pipeline_.fields.keys ? latestRevisionId(db, windowKey) : 0;
  if (own != 0) {
    const Revision latest = revisionById(db, own);
    if (latest.metric == stray.series.metric)
      return own <= position.published ? std::optional(messages_.of(latest, position.generation()))
                                       : std::nullopt;
  }
  if (stray.isRetracted) return std::nullopt;
  const Revision retraction{.windowKey = windowKey,
                            .number = kRevisionOfRetractedStray,
                            .kind = RevisionKind::Retraction,
                            .emittedAt = clock,
                            .metric = stray.series.metric};
  if (stray.series.keyFields == pipeline_.fields.keys)
    return messages_.of(retraction, position.generation());
  Pipeline withItsKeys = pipeline_;
  withItsKeys.fields.keys = stray.series.keyFields;
  return RevisionMessages(withItsKeys).of(retraction, position.generation());
}

}  // namespace

std::unique_ptr<Output> makeRevisionTopic(const Pipeline& pipeline) {
  return std::make_unique<RevisionTopic>(pipeline);
}

}  // namespace tidemark
