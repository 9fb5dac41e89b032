#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/names.h"
#include "engine/base/reading_rules.h"
#include "engine/base/time.h"
#include "engine/config/alert_settings.h"
#include "engine/config/kafka_settings.h"
#include "engine/expression/expression.h"

namespace tidemark {

// Where a record's values are, and how they are written. An empty name means there is none.
struct FieldSettings {
  std::vector<std::string> id{"event_id"};
  std::string eventTime = "event_time";
  std::vector<std::string> keys{"tenant", "region"};
  std::string amount = "amount";
  std::string distinct;
  std::string arrivalTime = "arrival_time";
  std::string partition = "partition";
  std::string heartbeat = "heartbeat";
  TimeZone timeZone;
  std::string timeFormat;
  std::string decimal;
  std::string filter;  // an expression
};

struct Measure {
  std::string name;
  std::string text;  // max(amount)
  Aggregate function = Aggregate::Count;
};

struct RegistrySettings {
  std::string url;  // each may hold ${NAME}
  std::string username;
  std::string password;
  std::string token;
  std::string caFile;
};

struct SourceSettings {
  std::string file;
  bool sortByEventTime = false;
  std::string records;  // the path to the list of records, in a JSON document that wraps them
  std::string format;   // of messages: "json", "avro" or "protobuf"; if empty, it is recognised
  std::string schema;   // a file, for messages that name no schema
  std::string message;  // which one of that file's, with Protobuf
  RegistrySettings registry;
  Cluster cluster;
  std::string topic;  // or several, with commas between them: see TopicList
  TopicStart start;
};

enum class WindowType : std::uint8_t { Tumbling, Sliding, Session };
template <>
inline constexpr auto kNames<WindowType> = std::array{"tumbling", "sliding", "session"};

struct WindowSettings {
  WindowType type = WindowType::Tumbling;
  Duration size = std::chrono::minutes(5);
  TimeZone timeZone;
  std::optional<Duration> slide;  // set if, and only if, they slide
  std::optional<Duration> gap;    // likewise for sessions
  Duration maxLength = std::chrono::hours(24);
  // No setting: a store that was first written in format 1 cuts short sessions too.
  bool cutsAtEveryMultiple = false;
};

struct WatermarkSettings {
  Duration outOfOrderness = std::chrono::seconds(10);
  Duration idleTimeout = std::chrono::minutes(1);
  bool advanceWhenAllIdle = false;
  Duration maxFuture = std::chrono::minutes(5);
  Duration maxLag = std::chrono::hours(6);
  std::int64_t maxPartitions = 10'000;
};

struct LatenessSettings {
  Duration allowed = std::chrono::minutes(30);
  Duration cutoff = std::chrono::hours(24);
};

struct EmitSettings {
  std::optional<Duration> earlyEvery = std::chrono::seconds(30);
  Duration correctionEvery = std::chrono::seconds(10);
  std::int64_t maxCorrections = 20;
};

// docs/pipeline.md explains each setting. pipeline_file.h reads and writes them.
struct Pipeline {
  std::string name = "orders";
  SourceSettings source;
  SinkSettings sink;
  FlinkSettings flink;
  FieldSettings fields;
  std::string schemaVersionField = "schema_version";
  std::vector<std::string> acceptedVersions;
  // [fields.v2] as written, by version: the name of each setting that differs, and its TOML.
  std::map<std::string, std::map<std::string, std::string>> versionOverrides;
  std::string unit;      // a key field; if empty, the one that is named like a currency
  std::string currency;  // the one to count, or "any"; if empty, the first that the store meets
  std::optional<Duration> rememberIds;          // past a window's end; if none, until the cutoff
  std::map<std::string, std::string> computed;  // expressions, by the names of their fields
  std::vector<Measure> measures;                // by name
  WindowSettings window;
  WatermarkSettings watermark;
  LatenessSettings lateness;
  EmitSettings emit;
  std::optional<Duration> recomputeEvery = std::chrono::hours(1);
  bool recomputeHeld = false;
  std::optional<Duration> retention;
  bool retentionChosen = false;  // or else it follows from the source
  std::int64_t maxStateBytes = std::int64_t{4} << 30;
  AlertSettings alerts;
  bool needsSecondPerson = false;     // for what changes a result past the cutoff
  ReadingRules rules = kLatestRules;  // no setting either

  // The period of the scheduled recompute; none while it is off or held.
  [[nodiscard]] std::optional<Duration> schedule() const {
    return recomputeHeld ? std::nullopt : recomputeEvery;
  }
  [[nodiscard]] Duration idsRememberedFor() const { return rememberIds.value_or(lateness.cutoff); }
  [[nodiscard]] bool hasAmounts() const { return !fields.amount.empty(); }
  [[nodiscard]] bool hasDistinct() const { return !fields.distinct.empty(); }
  // Whether fields.distinct or any measure counts distinct values.
  [[nodiscard]] bool countsAnyDistinct() const {
    return hasDistinct() ||
           std::ranges::count(measures, Aggregate::CountDistinct, &Measure::function) > 0;
  }
  // Whether a change to `wanted` would let one person do what now takes two.
  [[nodiscard]] bool isWeakenedBy(const Pipeline& wanted) const {
    return needsSecondPerson &&
           (!wanted.needsSecondPerson || wanted.lateness.cutoff > lateness.cutoff);
  }
  [[nodiscard]] bool onFlink() const { return !flink.topic.empty(); }
  [[nodiscard]] bool addsAllCurrencies() const { return currency == "any"; }
  [[nodiscard]] bool beganInFormat1() const { return window.cutsAtEveryMultiple; }
};

}  // namespace tidemark
