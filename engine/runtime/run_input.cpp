#include "engine/runtime/run_input.h"

#include "engine/base/hash.h"
#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"
#include "engine/config/job_settings.h"
#include "engine/config/secrets.h"
#include "engine/store/catalog.h"
#include "engine/store/job_tables.h"
#include "engine/store/reader_pool.h"

namespace tidemark {
namespace {

// Settings get pasted from other applications, and a commit would move their offsets.
std::string groupFor(const RunOptions& options, const Pipeline& pipeline,
                     const RunObserver& observer) {
  if (options.trial) return "";
  const std::string store = weakly_canonical(absolute(options.store));
  std::string own = fmt::format("tidemark-{}-{:08x}", pipeline.source.topic, hash64(store) >> 32);
  const auto& properties = pipeline.source.cluster.properties;
  const auto chosen = properties.find("group.id");
  if (chosen == properties.end()) return own;
  std::string name = withEnvironment(chosen->second, "source.kafka.group.id");
  if (name.find("tidemark") != std::string::npos) return name;
  observer.tell(fmt::format(
      "The group {} may be another application's, so it is left alone, and offsets are committed "
      "to {}. A group.id with \"tidemark\" in it is used as it is.",
      printable(name), own));
  return own;
}

// Each differs from the one after it, and the latest is first.
std::vector<std::string> jobSettingsOf(Database& db) {
  constexpr std::size_t kMostSent = 20;
  std::vector<std::string> all;
  for (std::int64_t version = currentPipeline(db).version; version > 0 && all.size() < kMostSent;
       --version) {
    std::string settings = formatJobSettings(pipelineOfVersion(db, version));
    if (all.empty() || all.back() != settings) all.push_back(std::move(settings));
  }
  return all;
}

JobOutbox outboxOf(const std::filesystem::path& store) {
  const auto readers = std::make_shared<ReaderPool>(store);
  const auto takeChecks = [readers, cursor = std::make_shared<CheckCursor>()] {
    return readers->read([&](Database& db) { return unansweredChecks(db, *cursor); });
  };
  const auto known = std::make_shared<std::pair<std::int64_t, std::vector<std::string>>>();
  return {takeChecks, [readers, known] {
            return readers->read([&](Database& db) {
              const std::int64_t version = currentPipeline(db).version;
              if (known->first != version) *known = {version, jobSettingsOf(db)};
              return known->second;
            });
          }};
}

}  // namespace

RunInput::RunInput(const RunOptions& options, const Pipeline& pipeline,
                   const std::atomic<bool>& stop, const RunObserver& observer)
    : isTrial_(options.trial) {
  const SourceSettings& source = pipeline.source;
  const std::string file = options.input.empty() ? source.file : options.input;
  const auto resolver = std::make_shared<SchemaResolver>(source);
  resolver->waitOutOutages(
      [&observer](const std::string& problem) { observer.tell(describeRegistryWait(problem)); });
  if (!file.empty()) {
    recording_.emplace(file, options.keepOpen, resolver);
    report_.source = file == "-" ? "standard input" : std::filesystem::path(file).filename();
  } else if (!source.topic.empty()) {
    const std::string group = pipeline.onFlink() ? "" : groupFor(options, pipeline, observer);
    const TopicOptions reading{options.untilEnd, options.acceptNewTopic, group};
    if (pipeline.onFlink()) {
      job_.emplace(pipeline, reading, isTrial_, resolver, stop);
    } else {
      topic_.emplace(source, reading, resolver, stop);
    }
    report_.source = source.topic;
    report_.topic = {.brokers = source.cluster.brokers,
                     .topic = source.topic,
                     .group = group,
                     .since = wallClockNow()};
  } else {
    throw UsageError(
        "There is nothing to read. Name a file, or - for standard input, or set source.file or "
        "source.topic in the pipeline.");
  }
}

std::vector<std::string> RunInput::checkFields(const Pipeline& pipeline,
                                               const std::atomic<bool>& stop) {
  if (job_) {
    job_->checkFirstStart(pipeline, stop);
    return {};
  }
  if (topic_) return topic_->checkFields(pipeline, stop);
  return recording_->checkFields(pipeline, stop);
}

RunReport RunInput::firstReport(const RunReport& earlier) const {
  RunReport report = report_;
  report.sink = earlier.sink;
  if (report.topic && earlier.topic && earlier.topic->topic == report.topic->topic)
    report.topic->lost = earlier.topic->lost;
  return report;
}

std::unique_ptr<Source> RunInput::start(SourceContext context, Writer& writer,
                                        const std::atomic<bool>& stop) {
  if (job_) {
    JobStore store{.report = [&writer] { return writer.job().report(writer.pipeline()->version); },
                   .ends = [&writer] { return writer.job().position().ends(); }};
    if (!isTrial_) store.outbox = outboxOf(writer.database().path());
    return job_->start(std::move(context), std::move(store));
  }
  return topic_ ? topic_->start(std::move(context), stop) : recording_->start(std::move(context));
}

}  // namespace tidemark
