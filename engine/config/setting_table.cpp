#include "engine/config/setting_table.h"

#include <algorithm>
#include <array>

#include "engine/config/expression_settings.h"
#include "engine/config/kafka_setting_table.h"

namespace tidemark {
namespace {

void checkTimeFormat(const std::string& text) {
  constexpr std::array<std::string_view, 7> kUnits{"", "s", "ms", "us", "ns", "days", "excel"};
  if (text.find('%') == std::string::npos && std::ranges::count(kUnits, text) == 0) {
    throw UsageError(
        R"(must be "s", "ms", "us", "ns", "days", "excel" or a pattern such as "%d/%m/%Y %H:%M")");
  }
  // Abseil would pass over these, and give another day.
  for (const char* part : {"%j", "%-j", "%G", "%g", "%V", "%-V"}) {
    if (text.find(part) == std::string::npos) continue;
    throw UsageError("must not have {}: days of the year and ISO weeks are not read", part);
  }
}

void checkDecimalMark(const std::string& text) {
  if (!text.empty() && text != "." && text != ",") throw UsageError(R"(must be "." or ",")");
}

Setting windowTypeSetting(std::string key, WindowType& member) {
  const auto parse = [](const std::string& text) {
    const std::optional<WindowType> type = named<WindowType>(text);
    if (!type) throw UsageError(R"(must be "tumbling", "sliding" or "session")");
    return *type;
  };
  return scalarSetting(std::move(key), member, parse,
                       [](WindowType type) { return std::string(nameOf(type)); });
}

}  // namespace

std::vector<Setting> settingsOf(FieldSettings& fields) {
  return {
      definingResults(listSetting("id", fields.id)),
      textSetting("event_time", fields.eventTime, checkNotEmpty),
      definingResults(listSetting("keys", fields.keys)),
      textSetting("amount", fields.amount),
      definingResults(textSetting("distinct", fields.distinct)),
      textSetting("arrival_time", fields.arrivalTime),
      textSetting("partition", fields.partition),
      textSetting("heartbeat", fields.heartbeat),
      zoneSetting("time_zone", fields.timeZone),
      textSetting("time_format", fields.timeFormat, checkTimeFormat),
      textSetting("decimal", fields.decimal, checkDecimalMark),
      textSetting("filter", fields.filter),
  };
}

std::vector<Setting> settingsOf(Pipeline& pipeline) {
  WindowSettings& window = pipeline.window;
  WatermarkSettings& watermark = pipeline.watermark;
  std::vector<Setting> settings{
      textSetting("name", pipeline.name, checkNotEmpty),
      textSetting("source.file", pipeline.source.file),
      switchSetting("source.order", pipeline.source.sortByEventTime, "", "event_time"),
      textSetting("source.records", pipeline.source.records),
      textSetting("fields.schema_version", pipeline.schemaVersionField),
      listSetting("fields.schema_versions", pipeline.acceptedVersions),
      textSetting("fields.unit", pipeline.unit),
      textSetting("fields.currency", pipeline.currency),
      durationOrOffSetting("fields.remember_ids", pipeline.rememberIds, Zero::Allowed, "auto"),
      definingResults(windowTypeSetting("window.type", window.type)),
      definingResults(durationSetting("window.size", window.size, Zero::Refused)),
      definingResults(zoneSetting("window.time_zone", window.timeZone)),
      definingResults(durationOrOffSetting("window.slide", window.slide, Zero::Refused)),
      definingResults(durationOrOffSetting("window.gap", window.gap, Zero::Refused)),
      definingResults(durationSetting("window.max_length", window.maxLength, Zero::Refused)),
      durationSetting("watermark.out_of_orderness", watermark.outOfOrderness),
      durationSetting("watermark.idle_timeout", watermark.idleTimeout, Zero::Refused),
      switchSetting("watermark.when_all_idle", watermark.advanceWhenAllIdle, "hold", "advance"),
      durationSetting("watermark.max_future", watermark.maxFuture),
      durationSetting("watermark.max_lag", watermark.maxLag),
      countSetting("watermark.max_partitions", watermark.maxPartitions, Zero::Refused),
      durationSetting("lateness.allowed", pipeline.lateness.allowed),
      durationSetting("lateness.cutoff", pipeline.lateness.cutoff),
      durationOrOffSetting("emit.early_every", pipeline.emit.earlyEvery, Zero::Allowed),
      durationSetting("emit.correction_every", pipeline.emit.correctionEvery),
      countSetting("emit.max_corrections", pipeline.emit.maxCorrections),
      durationOrOffSetting("recompute.every", pipeline.recomputeEvery, Zero::Refused),
      switchSetting("recompute.schedule", pipeline.recomputeHeld, "run", "hold"),
      switchSetting("approvals.second_person", pipeline.needsSecondPerson, "false", "true"),
      durationOrOffSetting("store.retention", pipeline.retention, Zero::Allowed),
      sizeSetting("store.max_state", pipeline.maxStateBytes),
  };
  addAlertSettings(settings, pipeline.alerts);
  for (Setting& field : settingsOf(pipeline.fields)) {
    field.key = "fields." + field.key;
    settings.push_back(std::move(field));
  }
  addExpressionSettings(settings, pipeline);
  for (Setting& kafka : kafkaSettingsOf(pipeline)) settings.push_back(std::move(kafka));
  return settings;
}

}  // namespace tidemark
