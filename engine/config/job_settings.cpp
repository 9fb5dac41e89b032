#include "engine/config/job_settings.h"

#include <absl/strings/str_join.h>

#include <array>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
#include "engine/config/topic_list.h"

namespace tidemark {
namespace {

bool isJobSetting(std::string_view key) {
  constexpr auto kBeginnings = std::to_array<std::string_view>(
      {"source.topic", "source.records", "source.format", "source.message", "fields.", "computed.",
       "measures.", "window.", "watermark.out_of_orderness", "watermark.idle_timeout",
       "watermark.max_future", "lateness.", "store.retention"});
  return std::ranges::any_of(kBeginnings,
                             [&](std::string_view start) { return key.starts_with(start); });
}

void checkTopics(const Pipeline& pipeline) {
  const FlinkSettings& flink = pipeline.flink;
  if (flink.topic.empty() || flink.retryTopic.empty())
    throw UsageError("[flink] needs both a topic and a retry_topic.");
  if (pipeline.source.topic.empty())
    throw UsageError("[flink] needs source.topic: the job reads a topic, and no file.");
  const auto isTaken = [&](const std::string& name) {
    return TopicList(pipeline.source.topic).indexOf(name) || name == pipeline.sink.topic ||
           name == pipeline.sink.deadLetterTopic;
  };
  if (flink.topic == flink.retryTopic || isTaken(flink.topic) || isTaken(flink.retryTopic)) {
    throw UsageError(
        "flink.topic and flink.retry_topic must differ from each other, and from the topics of "
        "[source] and [sink].");
  }
}

}  // namespace

void checkFlinkSettings(const Pipeline& pipeline) {
  if (pipeline.flink.topic.empty() && pipeline.flink.retryTopic.empty()) return;
  checkTopics(pipeline);
  const auto refuseIf = [](bool isSet, const std::string& setting, std::string_view because) {
    if (!isSet) return;
    throw UsageError("{} is not offered on Flink, where {}. Change it, or remove [flink].", setting,
                     because);
  };
  constexpr std::string_view kMeasures = "measures are counts, sums, minima, maxima and averages";
  refuseIf(pipeline.window.type != WindowType::Tumbling,
           fmt::format(R"(window.type = "{}")", nameOf(pipeline.window.type)),
           "windows are tumbling");
  refuseIf(pipeline.hasDistinct(), "fields.distinct", kMeasures);
  for (const Measure& measure : pipeline.measures) {
    refuseIf(measure.function == Aggregate::CountDistinct,
             fmt::format("measures.{}, a count(distinct),", printable(measure.name)), kMeasures);
  }
  refuseIf(pipeline.watermark.advanceWhenAllIdle, R"(watermark.when_all_idle = "advance")",
           "only records move the watermark");
  refuseIf(pipeline.watermark.maxLag != WatermarkSettings().maxLag, "watermark.max_lag",
           "the watermark waits for the slowest partition that is not idle");
}

std::string formatJobSettings(const Pipeline& pipeline) {
  std::string text;
  const std::string all = formatPipeline(pipeline);
  for (std::size_t start = 0; start < all.size();) {
    const std::size_t end = all.find('\n', start) + 1;
    if (const std::string line = all.substr(start, end - start); isJobSetting(line)) text += line;
    start = end;
  }
  return text;
}

std::string describeJobDifferences(const Pipeline& job, const Pipeline& store) {
  std::map<std::string, std::string> ofJob = spelledSettings(job);
  std::map<std::string, std::string> ofStore = spelledSettings(store);
  std::vector<std::string> differences;
  for (const std::string& key : changedSettings(job, store)) {
    if (!isJobSetting(key)) continue;
    differences.push_back(
        printable(fmt::format("{} is {} in the job and {} in the store", key,
                              ofJob.try_emplace(key, "not set").first->second,
                              ofStore.try_emplace(key, "not set").first->second)));
  }
  return absl::StrJoin(differences, "; ");
}

void requireRawRecords(const Pipeline& pipeline, std::string_view what) {
  if (pipeline.onFlink()) throw Refusal("{} is not offered on Flink. {}", what, kNoRawRecords);
}

}  // namespace tidemark
