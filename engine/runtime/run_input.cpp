#include "engine/runtime/run_input.h"

#include "engine/base/hash.h"
#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"
#include "engine/config/secrets.h"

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

}  // namespace

RunInput::RunInput(const RunOptions& options, const Pipeline& pipeline,
                   const std::atomic<bool>& stop, const RunObserver& observer) {
  const SourceSettings& source = pipeline.source;
  const std::string file = options.input.empty() ? source.file : options.input;
  const auto resolver = std::make_shared<SchemaResolver>(source);
  resolver->waitOutOutages(
      [&observer](const std::string& problem) { observer.tell(describeRegistryWait(problem)); });
  if (!file.empty()) {
    recording_.emplace(file, options.keepOpen, resolver);
    report_.source = file == "-" ? "standard input" : std::filesystem::path(file).filename();
  } else if (!source.topic.empty()) {
    const std::string group = groupFor(options, pipeline, observer);
    topic_.emplace(source, TopicOptions{options.untilEnd, options.acceptNewTopic, group}, resolver,
                   stop);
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

std::unique_ptr<Source> RunInput::start(SourceContext context, const std::atomic<bool>& stop) {
  return topic_ ? topic_->start(std::move(context), stop) : recording_->start(std::move(context));
}

}  // namespace tidemark
