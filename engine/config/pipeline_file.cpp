#include "engine/config/pipeline_file.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/config/expression_settings.h"
#include "engine/config/job_settings.h"
#include "engine/config/kafka_setting_table.h"
#include "engine/config/setting_table.h"

namespace tidemark {
namespace {

constexpr std::string_view kVersionPrefix = "fields.v";

std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at <= b.size(); ++at) {
      const bool same = absl::ascii_tolower(letter) == absl::ascii_tolower(b[at - 1]);
      const std::size_t best = std::min({row[at] + 1, row[at - 1] + 1, diagonal + (same ? 0 : 1)});
      diagonal = std::exchange(row[at], best);
    }
  }
  return row.back();
}

// `prefix` is what stands before the settings' own keys.
void setValue(const std::vector<Setting>& settings, const std::string& prefix,
              const std::string& key, const SettingValue& value) {
  std::vector<std::string> known;
  for (const Setting& setting : settings) {
    known.push_back(prefix + setting.key);
    if (known.back() != key) continue;
    try {
      setting.read(value);
      return;
    } catch (const UsageError& error) {
      const std::string_view why = error.what();
      throw UsageError("{} is {}, but {}{}", key, value.toToml(), why,
                       why.ends_with('.') ? "" : ".");
    }
  }
  // A key in the wrong section is a likelier slip than a misspelling.
  const std::string name = "." + key.substr(key.rfind('.') + 1);
  const auto moved =
      std::ranges::find_if(known, [&](auto& other) { return other.ends_with(name); });
  const auto inSection = std::ranges::find_if(known, [&](const std::string& other) {
    return editDistance(key, other.substr(0, other.find('.'))) <= 1;
  });
  std::string meant = nearestName(key, known);
  if (editDistance(key, meant) > 2) {
    if (inSection != known.end()) meant = *inSection;
    if (moved != known.end()) meant = *moved;
  }
  throw UsageError("{} is not a setting. Did you mean {}?", printable(key), meant);
}

void setValues(Pipeline& pipeline, const SettingValues& values, std::string_view origin) try {
  const std::vector<Setting> settings = settingsOf(pipeline);
  for (const auto& [key, value] : values) {
    if (setExpression(pipeline, key, value)) continue;
    if (setKafkaProperty(pipeline, key, value)) continue;
    pipeline.retentionChosen |= key == "store.retention";
    const std::size_t lastDot = key.rfind('.');
    if (key.starts_with(kVersionPrefix) && lastDot > kVersionPrefix.size()) {
      if (key.ends_with(".schema_version") || key.ends_with(".schema_versions")) {
        throw UsageError("{} cannot differ by version. Set fields{}.", printable(key),
                         key.substr(lastDot));
      }
      FieldSettings trial;
      setValue(settingsOf(trial), key.substr(0, lastDot + 1), key, value);
      const std::string version = key.substr(0, lastDot).substr(kVersionPrefix.size());
      pipeline.versionOverrides[version][key.substr(lastDot + 1)] = value.toToml();
    } else {
      setValue(settings, "", key, value);
    }
  }
} catch (const UsageError& error) {
  throw UsageError("{}: {}", origin, error.what());
}

// The settings of [fields], and of each table such as [fields.v2], by the table's name.
std::map<std::string, FieldSettings> fieldTablesOf(const Pipeline& pipeline) {
  std::map<std::string, FieldSettings> tables{{"fields", pipeline.fields}};
  for (const auto& [version, overrides] : pipeline.versionOverrides) {
    tables[std::string(kVersionPrefix) + version] = fieldsOfVersion(pipeline, version);
  }
  return tables;
}

void checkZone(const std::string& table, const TimeZone& zone) {
  if (!zone.isMissing()) return;
  throw UsageError(
      "{}.time_zone is \"{}\", but must name a time zone that this machine has, such as UTC or "
      "Europe/Paris. Old names such as US/Eastern may need the package tzdata-legacy.",
      table, printable(zone.name()));
}

bool lacksYear(const std::string& timeFormat) {
  const std::string parts =
      absl::StrReplaceAll(timeFormat, {{"%%", ""}, {"%-", "%"}, {"%E4", "%"}, {"%E", "%"}});
  const auto has = [&](const char* part) { return absl::StrContains(parts, part); };
  return absl::StrContains(timeFormat, "%") &&
         std::ranges::none_of(std::array{"%Y", "%y", "%F", "%D", "%s", "%c", "%x"}, has);
}

void checkWindow(const WindowSettings& window) {
  const auto checkGoesWith = [&](WindowType type, const char* key, bool isSet) {
    if (isSet == (window.type == type)) return;
    if (isSet) {
      throw UsageError(R"({} needs window.type = "{}", not "{}".)", key, nameOf(type),
                       nameOf(window.type));
    }
    throw UsageError(R"(window.type = "{}" needs {}, such as "1m".)", nameOf(type), key);
  };
  checkGoesWith(WindowType::Sliding, "window.slide", window.slide.has_value());
  checkGoesWith(WindowType::Session, "window.gap", window.gap.has_value());
  if (window.slide > window.size) {
    throw UsageError(
        "window.slide ({}) must not be longer than window.size ({}): events between two windows "
        "would be counted in none.",
        formatDuration(*window.slide), formatDuration(window.size));
  }
  constexpr std::int64_t kMostWindowsPerEvent = 10'000;
  if (window.slide && window.size > *window.slide * kMostWindowsPerEvent) {
    throw UsageError(
        "window.size ({}) is over {} times window.slide ({}), so one event would cause as many "
        "results. Use a longer slide.",
        formatDuration(window.size), kMostWindowsPerEvent, formatDuration(*window.slide));
  }
  if (window.gap > window.maxLength) {
    throw UsageError(
        "window.gap ({}) must not be longer than window.max_length ({}), past which a session is "
        "cut. "
        "Raise it too.",
        formatDuration(*window.gap), formatDuration(window.maxLength));
  }
}

void checkTogether(const Pipeline& pipeline) {
  checkWindow(pipeline.window);
  checkZone("window", pipeline.window.timeZone);
  for (const auto& [table, fields] : fieldTablesOf(pipeline)) {
    checkZone(table, fields.timeZone);
    checkExpression(table + ".filter", fields.filter);
  }
  checkExpressions(pipeline);
  if (!pipeline.unit.empty() && std::ranges::count(pipeline.fields.keys, pipeline.unit) == 0) {
    throw UsageError(R"(fields.unit is "{}", but must be one of fields.keys.)",
                     printable(pipeline.unit));
  }
  checkKafkaSettings(pipeline);
  checkFlinkSettings(pipeline);
  const LatenessSettings& lateness = pipeline.lateness;
  if (lateness.cutoff < lateness.allowed) {
    throw UsageError("lateness.cutoff ({}) must be at least lateness.allowed ({}). Raise it too.",
                     formatDuration(lateness.cutoff), formatDuration(lateness.allowed));
  }
  if (pipeline.idsRememberedFor() < lateness.allowed) {
    throw UsageError(
        "fields.remember_ids ({}) must be at least lateness.allowed ({}), or \"auto\".",
        formatDuration(pipeline.idsRememberedFor()), formatDuration(lateness.allowed));
  }
  if (pipeline.retention && *pipeline.retention < lateness.cutoff) {
    throw UsageError("store.retention ({}) must be at least lateness.cutoff ({}), or \"off\".",
                     formatDuration(*pipeline.retention), formatDuration(lateness.cutoff));
  }
  for (const auto& [version, overrides] : pipeline.versionOverrides) {
    const FieldSettings fields = fieldsOfVersion(pipeline, version);
    if (fields.keys.size() != pipeline.fields.keys.size()) {
      throw UsageError("fields.v{}.keys must name as many fields as fields.keys does.", version);
    }
    if (fields.id.size() != pipeline.fields.id.size()) {
      throw UsageError("fields.v{}.id must name as many fields as fields.id does.", version);
    }
    if (fields.amount.empty() != pipeline.fields.amount.empty()) {
      throw UsageError("fields.v{}.amount and fields.amount must both name a field, or neither.",
                       version);
    }
    if (!fields.distinct.empty() && !pipeline.hasDistinct()) {
      throw UsageError("fields.v{}.distinct needs fields.distinct to name a field too.", version);
    }
  }
}

struct Spelling {
  std::string toml;
  bool definesResults = false;
};

// By the key as TOML writes it.
std::map<std::string, Spelling> spellOut(Pipeline pipeline) {
  std::map<std::string, Spelling> spelled;
  for (const Setting& setting : settingsOf(pipeline)) {
    spelled[spellKey(setting.key)] = {setting.write().toToml(), setting.definesResults};
  }
  for (const auto& [version, overrides] : pipeline.versionOverrides) {
    std::string table = "v" + version;
    if (!std::ranges::all_of(table, absl::ascii_isalnum)) table = SettingValue{{table}}.toToml();
    for (const auto& [name, toml] : overrides) {
      spelled[fmt::format("fields.{}.{}", table, name)] = {toml};
    }
  }
  return spelled;
}

}  // namespace

Pipeline parsePipeline(std::string_view toml, std::string_view origin,
                       const std::vector<std::string>& overrides) {
  Pipeline pipeline;
  SettingValues values = readToml(toml, origin);
  for (const auto& [key, value] : readOverrides(overrides)) values.erase(key);
  setValues(pipeline, values, origin);
  return withOverrides(pipeline, overrides);
}

Pipeline parseStoredPipeline(std::string_view toml) {
  constexpr std::string_view kOrigin = "its pipeline";
  Pipeline pipeline;
  setValues(pipeline, readToml(toml, kOrigin), kOrigin);
  return pipeline;
}

SettingValues readOverrides(const std::vector<std::string>& overrides) {
  SettingValues values;
  for (const std::string& assignment : overrides) {
    for (auto& [key, value] : readOverride(assignment)) values[key] = std::move(value);
  }
  return values;
}

std::map<std::string, std::string> spelledSettings(const Pipeline& pipeline) {
  std::map<std::string, std::string> values;
  for (auto& [key, spelling] : spellOut(pipeline)) {
    values[absl::StrReplaceAll(key, {{"\"", ""}})] = std::move(spelling.toml);
  }
  return values;
}

Pipeline withOverrides(const Pipeline& pipeline, const std::vector<std::string>& overrides) {
  Pipeline changed = pipeline;
  setValues(changed, readOverrides(overrides), "--set");
  changed.rules = kLatestRules;
  if (!changed.retentionChosen && !changed.source.topic.empty()) {
    changed.retention = std::max<Duration>(std::chrono::days(7), changed.lateness.cutoff);
  }
  checkTogether(changed);
  return changed;
}

void makePathsAbsolute(Pipeline& pipeline, const std::filesystem::path& file,
                       const SettingValues& typed) {
  const auto makeAbsolute = [&](const std::string& key, std::string& path) {
    if (path.empty() || path == "-" || path.starts_with("${")) return;
    const std::filesystem::path base = typed.contains(key) ? "" : file.parent_path();
    path = absolute(base / path).lexically_normal().string();
  };
  makeAbsolute("source.file", pipeline.source.file);
  makeAbsolute("source.schema", pipeline.source.schema);
  makeAbsolute("source.registry.ca_file", pipeline.source.registry.caFile);
}

std::string spellKey(const std::string& key) {
  if (!key.starts_with(kComputedPrefix) && !key.starts_with(kMeasurePrefix)) return key;
  const std::size_t start = key.find('.') + 1;
  const bool isBare = std::ranges::all_of(
      key.substr(start), [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
  return isBare ? key : key.substr(0, start) + SettingValue{{key.substr(start)}}.toToml();
}

std::string formatPipeline(const Pipeline& pipeline) {
  std::string text;
  for (const auto& [key, spelling] : spellOut(pipeline)) {
    text += fmt::format("{} = {}\n", key, spelling.toml);
  }
  return text;
}

FieldSettings fieldsOfVersion(const Pipeline& pipeline, const std::string& version) {
  FieldSettings fields = pipeline.fields;
  const auto found = pipeline.versionOverrides.find(version);
  if (found == pipeline.versionOverrides.end()) return fields;
  const std::vector<Setting> settings = settingsOf(fields);
  for (const auto& [name, toml] : found->second) {
    setValue(settings, "", name, readOverride(fmt::format("{}={}", name, toml)).at(name));
  }
  return fields;
}

std::string describeChange(const Pipeline& stored, const Pipeline& wanted) {
  std::map<std::string, Spelling> before = spellOut(stored);
  std::map<std::string, Spelling> after = spellOut(wanted);
  for (const auto& [key, spelling] : before)
    after.try_emplace(key, Spelling{"nothing", spelling.definesResults});
  std::vector<std::string> changes;
  std::vector<std::string> refused;
  for (const auto& [key, now] : after) {
    const std::string& was = before.try_emplace(key, Spelling{"nothing"}).first->second.toml;
    if (was == now.toml) continue;
    const bool switchesSums = key == "fields.amount" && stored.hasAmounts() != wanted.hasAmounts();
    (now.definesResults || switchesSums ? refused : changes)
        .push_back(fmt::format("{} from {} to {}", key, was, now.toml));
  }
  if (!refused.empty()) {
    throw UsageError(
        "Changing {} would change what the stored results mean. Keep the stored settings, or use "
        "another store with --store.",
        absl::StrJoin(refused, " and "));
  }
  checkNewSettings(&stored, wanted);
  return absl::StrJoin(changes, "; ");
}

void checkNewSettings(const Pipeline* stored, const Pipeline& wanted) {
  std::map<std::string, FieldSettings> before =
      fieldTablesOf(stored != nullptr ? *stored : Pipeline());
  for (const auto& [table, fields] : fieldTablesOf(wanted)) {
    const bool isNew =
        fields.timeFormat != before[before.contains(table) ? table : "fields"].timeFormat;
    if (!isNew || !lacksYear(fields.timeFormat)) continue;
    throw UsageError(
        "{}.time_format is \"{}\", which has no year, so every event would be in 1970. Add the "
        "year "
        "to the times, and %Y to the pattern.",
        table, printable(fields.timeFormat));
  }
  const WindowSettings& window = wanted.window;
  const bool followsCalendar =
      window.type == WindowType::Tumbling && window.size % std::chrono::days(1) == Duration();
  const std::string zone = window.timeZone.name();
  if (stored != nullptr || followsCalendar || zone == "UTC" || zone == "Etc/UTC") return;
  throw UsageError(
      "window.time_zone is \"{}\", but it applies only to tumbling windows of whole days. Others "
      "are "
      "aligned to UTC. Remove it; for times that are written without a zone, set fields.time_zone.",
      printable(zone));
}

std::vector<std::string> changedSettings(const Pipeline& a, const Pipeline& b) {
  std::vector<std::pair<std::string, std::string>> differing;
  std::ranges::set_symmetric_difference(spelledSettings(a), spelledSettings(b),
                                        std::back_inserter(differing));
  std::vector<std::string> keys;
  for (const auto& [key, value] : differing) {
    if (keys.empty() || keys.back() != key) keys.push_back(key);
  }
  return keys;
}

void checkChangeByRun(const Pipeline& stored, const Pipeline& wanted) {
  if (!stored.isWeakenedBy(wanted)) return;
  throw UsageError(
      "The store has approvals.second_person on, so a run cannot switch that off or lengthen "
      "lateness.cutoff. Keep the stored values, or ask for the change with `tidemark set`.");
}

std::string nearestName(std::string_view word, const std::vector<std::string>& candidates) {
  const auto nearest = std::ranges::min_element(
      candidates, {}, [&](const std::string& name) { return editDistance(word, name); });
  return nearest == candidates.end() ? "" : *nearest;
}

}  // namespace tidemark
