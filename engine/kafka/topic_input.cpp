#include "engine/kafka/topic_input.h"

#include <algorithm>

#include "engine/base/worker_pool.h"
#include "engine/clock/wall_clock.h"
#include "engine/format/conventions.h"
#include "engine/format/decoder.h"
#include "engine/infer/field_check.h"
#include "engine/kafka/lag_meter.h"
#include "engine/kafka/topic_reader.h"
#include "engine/source/feed.h"
#include "engine/source/unread_files.h"

namespace tidemark {
namespace {

constexpr std::int64_t kRecordsForConventions = 10'000;
constexpr Duration kCaughtUpWithin = std::chrono::seconds(2);
constexpr Duration kGroupCommitEvery = std::chrono::seconds(2);
constexpr Duration kLastCommitWithin = std::chrono::seconds(1);

class TopicSource final : public Source {
 public:
  TopicSource(std::shared_ptr<TopicLink> link, std::shared_ptr<SchemaResolver> resolver,
              const SourceSettings& settings, TopicOptions options, Dialect dialect,
              SourceContext context)
      : link_(std::move(link)),
        resolver_(std::move(resolver)),
        options_(std::move(options)),
        brokers_(settings.cluster.brokers),
        dialect_(std::move(dialect)),
        meter_(storedOffsets(context.stored, link_->topic()), wallClockNow()),
        reader_(*link_, planFor(settings, context), stop_),
        feed_(std::move(context), [this](Feed& feed) { fetchLoop(feed); }) {}

  ~TopicSource() override {
    stop_ = true;
    commitToGroup(kLastCommitWithin);
  }
  TopicSource(const TopicSource&) = delete;
  TopicSource& operator=(const TopicSource&) = delete;

  std::optional<Delivery> next(Duration timeout) override {
    std::optional<Delivery> delivery = feed_.next(timeout);
    if (delivery && delivery->positionAfter) --queued_;
    if (queued_ == 0) completeAsOf_ = reader_.completeAsOf();
    if (const auto now = std::chrono::steady_clock::now(); now >= nextCommit_) {
      nextCommit_ = now + kGroupCommitEvery;
      commitToGroup(Duration::zero());
    }
    return delivery;
  }

  bool ended() const override { return feed_.ended(); }
  void done(Delivery delivery) override {
    if (delivery.positionAfter)
      meter_.noteApplied(
          TopicPosition::fromText(delivery.positionAfter(delivery.batch->raw.size())).value());
  }
  void usePipeline(std::shared_ptr<const VersionedPipeline> pipeline) override {
    feed_.usePipeline(std::move(pipeline));
  }
  std::vector<std::string> takeNotices() override { return feed_.takeNotices(); }

  SourceProgress progress() const override {
    const std::shared_ptr<const OffsetPoll> poll = reader_.poll();
    const Time now = wallClockNow();
    TopicReport report{.brokers = brokers_,
                       .topic = link_->topic(),
                       .group = refusedGroup_ ? "" : options_.group,
                       .connection = poll->connection,
                       .since = poll->since,
                       .problem = poll->problem,
                       .partitions = meter_.measure(*poll, completeAsOf_, now)};
    SourceProgress progress{.stage = "Reading",
                            .caughtUp = poll->connection == Connection::Connected &&
                                        !report.blocked() && now - completeAsOf_ < kCaughtUpWithin};
    mostLag_ = std::max(mostLag_, report.lagRecords());
    if (options_.untilEnd && mostLag_ > 0) {
      progress.done = 1 - static_cast<double>(report.lagRecords()) / static_cast<double>(mostLag_);
    }
    progress.topic = std::move(report);
    progress.registryProblem = feed_.progress().registryProblem;
    return progress;
  }

 private:
  ReadingPlan planFor(const SourceSettings& settings, const SourceContext& context) {
    return {.source = {newSourceId(context), link_->topic(), dialect_},
            .position = storedOffsets(context.stored, link_->topic()),
            .start = settings.start,
            .clock = context.clock,
            .maxFuture = context.pipeline->pipeline.watermark.maxFuture,
            .untilEnd = options_.untilEnd,
            .acceptNewTopic = options_.acceptNewTopic,
            .readTails = std::bind_front(context.readTails, link_->topic()),
            .decode =
                [this](Batch& chunk) {
                  resolver_->resolveAndSplit(chunk, fetched_->pipeline()->pipeline.source.records,
                                             stop_);
                  decoder_.decode(chunk, fetched_->pipeline());
                },
            .tell = [this](std::string notice) { fetched_->tell(std::move(notice)); }};
  }

  // One worker fetches, decodes and merges while the others compress what was merged before.
  void fetchLoop(Feed& feed) {
    fetched_ = &feed;
    feed.waitForRegistryOf(*resolver_);
    requireNothingUnread(feed);
    std::vector<std::optional<Delivery>> buffers(std::min<std::size_t>(workerCount(), 3));
    const auto take = [&](std::size_t worker) {
      buffers[worker] = reader_.next();
      if (buffers[worker]) ++queued_;
      return buffers[worker].has_value();
    };
    const auto prepare = [&](std::size_t worker) { feed.prepare(*buffers[worker]->batch); };
    runWorkers(buffers.size(), {take, prepare, [&](std::size_t worker) {
                                  feed.deliver(std::move(*buffers[worker]));
                                }});
  }

  void commitToGroup(Duration timeout) {
    if (options_.group.empty() || refusedGroup_ || !reader_.poll()->isFresh(wallClockNow())) return;
    const Offsets offsets = meter_.nextOffsets();
    refusedGroup_ = !offsets.empty() && link_->commit(offsets, timeout);
    if (!refusedGroup_) return;
    feed_.tell(
        fmt::format("This user may not read the group {}, so lag tools will not see this run. "
                    "Results are not affected.",
                    printable(options_.group)));
  }

  const std::shared_ptr<TopicLink> link_;
  const std::shared_ptr<SchemaResolver> resolver_;
  const TopicOptions options_;
  const std::string brokers_;
  const Dialect dialect_;
  std::atomic<bool> stop_ = false;
  std::atomic<int> queued_ = 0;  // batches that the reader has given, and next() has not

  // Used only on the engine's thread.
  mutable LagMeter meter_;
  mutable std::int64_t mostLag_ = 0;
  bool refusedGroup_ = false;
  Time completeAsOf_;
  std::chrono::steady_clock::time_point nextCommit_;

  // Used only on the fetch thread.
  Feed* fetched_ = nullptr;
  BatchDecoder decoder_{dialect_};
  TopicReader reader_;

  Feed feed_;
};

}  // namespace

TopicInput::TopicInput(const SourceSettings& settings, TopicOptions options,
                       std::shared_ptr<SchemaResolver> resolver, const std::atomic<bool>& stop)
    : settings_(settings),
      options_(std::move(options)),
      resolver_(std::move(resolver)),
      link_(std::make_shared<TopicLink>(settings.cluster, settings.topic, options_.group, stop)),
      dialect_{.topics = settings.topic, .schemas = resolver_->schemas()} {}

std::vector<std::string> TopicInput::checkFields(const Pipeline& pipeline,
                                                 const std::atomic<bool>& stop) {
  return lookAtFirstRecords(pipeline, std::nullopt, stop);
}

std::vector<std::string> TopicInput::lookAtFirstRecords(const Pipeline& pipeline,
                                                        const std::optional<Conventions>& ofStore,
                                                        const std::atomic<bool>& stop) {
  const std::string name = "the topic " + settings_.topic;
  TopicReader reader(*link_, {.start = settings_.start, .untilEnd = true}, stop);
  FieldCheck check(pipeline, dialect_);
  ConventionCheck conventions(pipeline, dialect_, ofStore);
  while (!check.isDecided() || !conventions.isDecided()) {
    const std::optional<Delivery> delivery = reader.next();
    if (!delivery) break;
    Batch* batch = delivery->batch.get();
    resolver_->resolveAndSplit(*batch, settings_.records, stop);
    if (check.isDecided() && batch->firstIndex >= kRecordsForConventions) break;
    check.add(batch->raw);
    conventions.add(batch->raw);
  }
  if (!ofStore) check.requireFit(name);
  conventions.requireNoDoubt(name);
  dialect_.conventions = conventions.found();
  return check.notices(name);
}

std::unique_ptr<Source> TopicInput::start(SourceContext context, const std::atomic<bool>& stop) {
  // What the topic's first records showed holds for the rest.
  bool isKnown = false;
  for (const StoredSource& source : context.stored) {
    const std::optional<TopicPosition> position = TopicPosition::fromText(source.position);
    const auto isWanted = [this](const std::string& name) {
      return link_->topics().indexOf(name).has_value();
    };
    if (!position || std::ranges::none_of(TopicList(position->topic).names(), isWanted)) continue;
    dialect_.conventions = source.info.dialect.conventions;
    isKnown = true;
  }
  if (!isKnown && !context.stored.empty())
    lookAtFirstRecords(context.pipeline->pipeline, conventionsOf(context.stored), stop);
  return std::make_unique<TopicSource>(std::move(link_), resolver_, settings_, options_, dialect_,
                                       std::move(context));
}

}  // namespace tidemark
