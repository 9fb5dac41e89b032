#include "engine/model/setting_table.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "engine/model/error.h"
#include "engine/model/text.h"

namespace tidemark {
namespace {

enum class Zero : std::uint8_t { Allowed, Refused };

struct SizeUnit {
  std::string_view name;
  std::int64_t bytes;
};
constexpr std::array<SizeUnit, 10> kSizeUnits{{{"TiB", 1LL << 40},
                                               {"GiB", 1LL << 30},
                                               {"MiB", 1LL << 20},
                                               {"KiB", 1LL << 10},
                                               {"TB", 1'000'000'000'000},
                                               {"GB", 1'000'000'000},
                                               {"MB", 1'000'000},
                                               {"kB", 1000},
                                               {"B", 1},
                                               {"", 1}}};

// `parse` turns the text into the member's value, and `format` turns it back.
template <class T, class Parse, class Format>
Setting scalarSetting(std::string key, T& member, Parse parse, Format format) {
  return {std::move(key),
          [&member, parse](const SettingValue& value) {
            if (value.isList) throw UsageError("must be one value, not a list");
            member = parse(value.items.front());
          },
          [&member, format] { return SettingValue{{format(member)}}; }};
}

Setting textSetting(std::string key, std::string& member,
                    const std::function<void(const std::string&)>& check = {}) {
  const auto parse = [check](const std::string& text) {
    if (check) check(text);
    return text;
  };
  return scalarSetting(std::move(key), member, parse, std::identity());
}

void checkNotEmpty(const std::string& text) {
  if (text.empty()) throw UsageError("must not be empty");
}

void checkTimeFormat(const std::string& text) {
  constexpr std::array<std::string_view, 5> kUnits{"", "s", "ms", "us", "ns"};
  if (text.find('%') == std::string::npos && std::ranges::count(kUnits, text) == 0) {
    throw UsageError(R"(must be "s", "ms", "us", "ns" or a pattern such as "%d/%m/%Y %H:%M")");
  }
}

void checkDecimalMark(const std::string& text) {
  if (!text.empty() && text != "." && text != ",") throw UsageError(R"(must be "." or ",")");
}

Setting listSetting(std::string key, std::vector<std::string>& member) {
  return {std::move(key),
          [&member](const SettingValue& value) {
            member = value.items;
            if (!value.isList && member.front().empty()) member.clear();
            for (const std::string& item : member) {
              if (item.empty()) throw UsageError("must not list an empty name");
              if (std::ranges::count(member, item) > 1) throw UsageError("lists a name twice");
              if (!value.isList && item.starts_with('[')) {
                throw UsageError(R"(needs quotes around each name, as in '["a", "b"]')");
              }
            }
          },
          [&member] { return SettingValue{member, true}; }};
}

Setting switchSetting(std::string key, bool& member, const std::string& off,
                      const std::string& on) {
  const auto parse = [=](const std::string& text) {
    if (text != off && text != on) throw UsageError(R"(must be "{}" or "{}")", on, off);
    return text == on;
  };
  return scalarSetting(std::move(key), member, parse, [=](bool set) { return set ? on : off; });
}

Duration checkedDuration(const std::string& text, Zero zero, std::string_view otherwise) {
  const std::optional<Duration> duration = parseDuration(text);
  if (!duration) {
    throw UsageError("must be a duration such as 250ms, 10s, 5m, 1h30m or 7d{}", otherwise);
  }
  if (zero == Zero::Refused && *duration == Duration::zero()) {
    throw UsageError("must be longer than zero{}", otherwise);
  }
  return *duration;
}

Setting durationSetting(std::string key, Duration& member, Zero zero = Zero::Allowed) {
  const auto parse = [zero](const std::string& text) { return checkedDuration(text, zero, ""); };
  return scalarSetting(std::move(key), member, parse, formatDuration);
}

Setting durationOrOffSetting(std::string key, std::optional<Duration>& member, Zero zero) {
  const auto parse = [zero](const std::string& text) {
    return text == "off" ? std::nullopt
                         : std::optional(checkedDuration(text, zero, ", or \"off\""));
  };
  const auto format = [](std::optional<Duration> value) {
    return value ? formatDuration(*value) : "off";
  };
  return scalarSetting(std::move(key), member, parse, format);
}

Setting zoneSetting(std::string key, TimeZone& member) {
  const auto parse = [](const std::string& name) {
    const std::optional<TimeZone> zone = TimeZone::named(name);
    if (!zone) throw UsageError("must name a time zone, such as UTC or Europe/Paris");
    return *zone;
  };
  return scalarSetting(std::move(key), member, parse, std::mem_fn(&TimeZone::name));
}

// Takes the number off the front of `text`.
std::optional<std::int64_t> takeWholeNumber(std::string_view& text) {
  std::int64_t number = 0;
  const auto [after, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(after - text.data());
  return error == std::errc() && number >= 0 ? std::optional(number) : std::nullopt;
}

std::int64_t parseCount(std::string_view text) {
  const std::optional<std::int64_t> count = takeWholeNumber(text);
  if (!count || !text.empty()) throw UsageError("must be a whole number, 0 or more");
  return *count;
}

std::int64_t parseSize(std::string_view text) {
  const std::int64_t count = takeWholeNumber(text).value_or(0);
  for (const SizeUnit& unit : kSizeUnits) {
    const bool matches = absl::AsciiStrToLower(std::string(trimmed(text))) ==
                         absl::AsciiStrToLower(std::string(unit.name));
    if (matches && count > 0 && count <= INT64_MAX / unit.bytes) return count * unit.bytes;
  }
  throw UsageError("must be a size such as 512MiB or 4GiB");
}

std::string formatSize(std::int64_t bytes) {
  const auto fits = [&](const SizeUnit& unit) { return bytes % unit.bytes == 0; };
  const SizeUnit& unit = *std::ranges::find_if(kSizeUnits, fits);
  return fmt::format("{}{}", bytes / unit.bytes, unit.name);
}

// A key that has one possible value, so that a file may still spell it out.
Setting fixedSetting(std::string key, const std::string& only, const std::string& why) {
  return {std::move(key),
          [=](const SettingValue& value) {
            if (value.items != std::vector{only}) throw UsageError("must be \"{}\": {}", only, why);
          },
          [=] { return SettingValue{{only}}; }};
}

Setting definingResults(Setting setting) {
  setting.definesResults = true;
  return setting;
}

}  // namespace

std::vector<Setting> settingsOf(FieldSettings& fields) {
  return {
      definingResults(listSetting("id", fields.id)),
      textSetting("event_time", fields.eventTime, checkNotEmpty),
      definingResults(listSetting("keys", fields.keys)),
      textSetting("amount", fields.amount),
      textSetting("arrival_time", fields.arrivalTime),
      textSetting("partition", fields.partition),
      textSetting("heartbeat", fields.heartbeat),
      zoneSetting("time_zone", fields.timeZone),
      textSetting("time_format", fields.timeFormat, checkTimeFormat),
      textSetting("decimal", fields.decimal, checkDecimalMark),
  };
}

std::vector<Setting> settingsOf(Pipeline& pipeline) {
  WatermarkSettings& watermark = pipeline.watermark;
  std::vector<Setting> settings{
      textSetting("name", pipeline.name, checkNotEmpty),
      textSetting("source.file", pipeline.source.file),
      switchSetting("source.order", pipeline.source.sortByEventTime, "", "event_time"),
      fixedSetting("fields.distinct", "", "this version has no distinct counts"),
      textSetting("fields.schema_version", pipeline.schemaVersionField),
      listSetting("fields.schema_versions", pipeline.acceptedVersions),
      fixedSetting("window.type", "tumbling", "this version has no sliding or session windows"),
      definingResults(durationSetting("window.size", pipeline.window.size, Zero::Refused)),
      definingResults(zoneSetting("window.time_zone", pipeline.window.timeZone)),
      durationSetting("watermark.out_of_orderness", watermark.outOfOrderness),
      durationSetting("watermark.idle_timeout", watermark.idleTimeout, Zero::Refused),
      switchSetting("watermark.when_all_idle", watermark.advanceWhenAllIdle, "hold", "advance"),
      durationSetting("watermark.max_future", watermark.maxFuture),
      durationSetting("watermark.max_lag", watermark.maxLag),
      durationSetting("lateness.allowed", pipeline.lateness.allowed),
      durationSetting("lateness.cutoff", pipeline.lateness.cutoff),
      durationOrOffSetting("emit.early_every", pipeline.emit.earlyEvery, Zero::Allowed),
      durationSetting("emit.correction_every", pipeline.emit.correctionEvery),
      scalarSetting("emit.max_corrections", pipeline.emit.maxCorrections, parseCount,
                    [](std::int64_t count) { return std::to_string(count); }),
      durationOrOffSetting("recompute.every", pipeline.recomputeEvery, Zero::Refused),
      durationOrOffSetting("store.retention", pipeline.retention, Zero::Allowed),
      scalarSetting("store.max_state", pipeline.maxStateBytes, parseSize, formatSize),
  };
  for (Setting& field : settingsOf(pipeline.fields)) {
    field.key = "fields." + field.key;
    settings.push_back(std::move(field));
  }
  return settings;
}

}  // namespace tidemark
