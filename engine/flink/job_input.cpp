#include "engine/flink/job_input.h"

#include "engine/clock/wall_clock.h"
#include "engine/config/job_settings.h"
#include "engine/config/pipeline_file.h"
#include "engine/flink/job_lag.h"
#include "engine/flink/message_text.h"
#include "engine/kafka/topic_reader.h"
#include "engine/source/feed.h"

namespace tidemark {
namespace {

constexpr Duration kLevelWithin = std::chrono::seconds(2);
// A partition that ends in an aborted transaction looks unread for ever, and must not stop the
// clock.
constexpr Duration kJobIsIdleAfter = std::chrono::seconds(10);

class JobSource final : public Source {
 public:
  JobSource(std::shared_ptr<TopicLink> link, std::shared_ptr<SchemaResolver> resolver,
            const TopicOptions& options, SourceContext context, JobStore store)
      : link_(std::move(link)),
        resolver_(std::move(resolver)),
        store_(std::move(store)),
        pipeline_(context.pipeline->pipeline),
        all_(link_->cluster(), observingRole()),
        committed_(link_->cluster(), committedRole()),
        sourcePoller_(all_, committed_, link_->cluster(), TopicList(pipeline_.source.topic)),
        applied_(storedOffsets(context.stored, link_->topic())),
        lag_(pipeline_.source.start),
        text_(pipeline_),
        reader_(*link_, planFor(options, context), stop_),
        feed_(std::move(context), [this](Feed& feed) { fetchLoop(feed); }) {
    sourcePoller_.setQuiet(true);
    if (store_.outbox)
      sender_.emplace(link_->cluster(), pipeline_.flink.retryTopic, *store_.outbox);
  }
  ~JobSource() override { stop_ = true; }
  JobSource(const JobSource&) = delete;
  JobSource& operator=(const JobSource&) = delete;

  std::optional<Delivery> next(Duration timeout) override {
    std::optional<Delivery> delivery = feed_.next(timeout);
    if (delivery) --queued_;
    if (queued_ == 0) completeAsOf_ = reader_.completeAsOf();
    // The reader's ticks say that the job's topic was read to its end. The source's must be too.
    if (delivery && !jobIsLevel_) {
      std::erase_if(delivery->events,
                    [](const SourceEvent& event) { return std::holds_alternative<Tick>(event); });
    }
    return delivery;
  }

  bool ended() const override { return feed_.ended(); }
  void done(Delivery delivery) override {
    applied_ = TopicPosition::fromText(delivery.positionAfter(0)).value();
  }
  void usePipeline(std::shared_ptr<const VersionedPipeline> /*pipeline*/) override {}
  std::vector<std::string> takeNotices() override { return feed_.takeNotices(); }

  SourceProgress progress() const override {
    const Time now = wallClockNow();
    const std::shared_ptr<const OffsetPoll> ofJob = reader_.poll();
    const std::shared_ptr<const OffsetPoll> ofSource = sourcePoller_.latest();
    const OffsetPoll& link = ofJob->connection == Connection::Connected ? *ofSource : *ofJob;
    JobReport job = reportOfJob(*ofJob);
    const Offsets ends = store_.ends();
    if (std::exchange(ends_, ends) != ends) endsMovedAt_ = now;
    TopicReport topic{.brokers = link_->cluster().brokers,
                      .topic = pipeline_.source.topic,
                      .connection = link.connection,
                      .since = link.since,
                      .problem = link.problem,
                      .partitions = lag_.measure(*ofSource, ends, 2 * job.checkpointEvery, now)};
    const bool isFollowed = link.connection == Connection::Connected && ofSource->number > 0 &&
                            now - completeAsOf_ < kLevelWithin;
    jobIsLevel_ =
        isFollowed && !job.id.empty() && job.overdue < kLevelWithin &&
        (topic.lagRecords() == 0 || now - endsMovedAt_ > kJobIsIdleAfter + 2 * job.checkpointEvery);
    return {.stage = "Reading",
            .caughtUp = isFollowed && topic.lagAge() < kLevelWithin,
            .topic = std::move(topic),
            .registryProblem = feed_.progress().registryProblem,
            .job = std::move(job)};
  }

 private:
  ReadingPlan planFor(const TopicOptions& options, const SourceContext& context) {
    const auto isOurs = [this](const StoredSource& one) { return one.info.name == link_->topic(); };
    const auto stored = std::ranges::find_if(context.stored, isOurs);
    const SourceId id = stored == context.stored.end() ? newSourceId(context) : stored->info.id;
    return {.source = {id, link_->topic(), {.topics = link_->topic()}},
            .position = applied_,
            .maxFuture = std::chrono::days(1),
            .untilEnd = options.untilEnd,
            .passesOpenTransactions = true};
  }

  [[nodiscard]] JobReport reportOfJob(const OffsetPoll& poll) const {
    JobReport job = store_.report();
    if (job.id.empty()) job.heardAt = startedAt_;
    // Only what has been read shows a silence.
    job.overdue = std::max(completeAsOf_ - job.heardAt - job.checkpointEvery, Duration());
    for (const PartitionMark& mark : applied_.partitions) {
      if (mark.partition() >= std::ssize(poll.extents)) continue;
      job.unread += std::max<std::int64_t>(
          poll.extents[mark.partition()].stable - mark.next().value_or(0), 0);
    }
    if (sender_) job.sendingProblem = sender_->problem();
    return job;
  }

  void fetchLoop(Feed& feed) {
    feed.waitForRegistryOf(*resolver_);
    while (std::optional<Delivery> delivery = reader_.next()) {
      ++queued_;
      JobMessages read{.schemas = resolver_->schemas()};
      read.messages.reserve(delivery->batch->raw.size());
      for (const RawRecord& raw : delivery->batch->raw)
        read.messages.push_back(parse(raw, *read.text));
      // The messages are no records, so that only their position is left for the writer.
      delivery->positionAfter = [position = delivery->positionAfter(read.messages.size())](
                                    std::size_t /*count*/) { return position; };
      delivery->batch = std::make_unique<Batch>(Batch{.source = delivery->batch->source});
      if (!read.messages.empty()) delivery->events.emplace_back(std::move(read));
      feed.deliver(std::move(*delivery));
    }
  }

  JobMessage parse(const RawRecord& raw, TextArena& kept) {
    JobMessage message = raw.defect == Defect::Oversize
                             ? JobMessage{.body = UnreadableMessage{"it is over 8 MiB"}}
                             : text_.parse(raw.bytes, kept);
    message.partition = raw.partition;
    message.offset = raw.offset;
    if (auto* held = std::get_if<JobHeld>(&message.body)) resolver_->resolve(held->raw, stop_);
    return message;
  }

  const std::shared_ptr<TopicLink> link_;
  const std::shared_ptr<SchemaResolver> resolver_;
  const JobStore store_;
  const Pipeline pipeline_;
  const Time startedAt_ = wallClockNow();
  std::atomic<bool> stop_ = false;
  std::atomic<int> queued_ = 0;  // deliveries that the reader has given, and next() has not
  KafkaClient all_;
  KafkaClient committed_;
  OffsetPoller sourcePoller_;
  std::optional<CheckSender> sender_;

  // Used only on the engine's thread.
  TopicPosition applied_;
  Time completeAsOf_;
  mutable JobLag lag_;
  mutable Offsets ends_;
  mutable Time endsMovedAt_ = startedAt_;
  mutable bool jobIsLevel_ = false;

  // Used only on the fetch thread.
  JobMessageText text_;
  TopicReader reader_;

  Feed feed_;
};

}  // namespace

JobInput::JobInput(const Pipeline& pipeline, TopicOptions options, bool isTrial,
                   std::shared_ptr<SchemaResolver> resolver, const std::atomic<bool>& stop)
    : options_(std::move(options)), resolver_(std::move(resolver)) {
  if (options_.acceptNewTopic) {
    throw UsageError(
        "--accept-new-topic is not offered on Flink. Begin again with a new job, other topics in "
        "[flink] and a new store.");
  }
  const Cluster& cluster = pipeline.source.cluster;
  const TopicLink source(cluster, pipeline.source.topic, "", stop);
  if (!isTrial) std::ignore = Producer(cluster, pipeline.flink.topic).awaitPartitions();
  link_ = std::make_shared<TopicLink>(cluster, pipeline.flink.topic, "", stop);
}

void JobInput::checkFirstStart(const Pipeline& pipeline, const std::atomic<bool>& stop) {
  TopicReader reader(*link_, {.untilEnd = true}, stop);
  while (const std::optional<Delivery> delivery = reader.next()) {
    Batch& batch = *delivery->batch;
    if (batch.raw.empty()) continue;
    const JobMessage first = JobMessageText(pipeline).parse(batch.raw.front().bytes, batch.text);
    const auto* start = std::get_if<JobStart>(&first.body);
    if (start == nullptr) return;
    const Pipeline job = parseStoredPipeline(start->pipeline);
    if (!describeJobDifferences(job, pipeline).empty()) refuseJob(job, pipeline);
    return;
  }
}

std::unique_ptr<Source> JobInput::start(SourceContext context, JobStore store) {
  return std::make_unique<JobSource>(std::move(link_), resolver_, options_, std::move(context),
                                     std::move(store));
}

void refuseJob(const Pipeline& job, const Pipeline& store) {
  throw UsageError(
      "The Flink job that wrote to {} has another pipeline: {}. Run with the job's settings, or "
      "use other topics in [flink].",
      store.flink.topic, describeJobDifferences(job, store));
}

}  // namespace tidemark
