#include "engine/infer/field_check.h"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
#include "engine/format/json/json_layout.h"
#include "engine/format/loose_name.h"
#include "engine/infer/guess.h"

namespace tidemark {
namespace {

constexpr std::size_t kRecordsToCheck = 1000;
// A stream's records are held until the check is over.
constexpr std::size_t kBytesToCheck = std::size_t{64} << 20;
constexpr std::size_t kNamesToList = 60;

// A wrong guess that happens to run is worse than none, so the names must be much alike.
std::string likelyName(const std::string& wanted, const std::string& setting,
                       const SampledFields& columns) {
  const std::string letters = looseName(wanted);
  std::vector<std::string> candidates;
  for (const SampledField& column : columns.all) {
    if (setting == "event_time" && !column.is(FoundField::Kind::Timestamp)) continue;
    if (setting == "amount" && !column.is(FoundField::Kind::Number)) continue;
    const std::string other = looseName(column.name());
    const bool misspelt = other.size() > 3 && other.substr(0, 2) == letters.substr(0, 2) &&
                          std::abs(std::ssize(other) - std::ssize(letters)) <= 1;
    if (misspelt || absl::StrContains(other, letters)) candidates.push_back(column.name());
  }
  return nearestName(wanted, candidates);
}

std::vector<std::string> namesFor(const std::string& setting, const FieldSettings& fields) {
  if (setting == "id") return fields.id;
  if (setting == "keys") return fields.keys;
  if (setting == "event_time") return {fields.eventTime};
  return {setting == "amount" ? fields.amount : fields.distinct};
}

std::string listFound(const SampledFields& columns) {
  std::vector<std::string> shown;
  for (const SampledField& column : columns.all) {
    if (shown.size() < kNamesToList) shown.push_back(printable(column.name(), 80));
  }
  if (shown.empty()) return "none";
  return absl::StrJoin(shown, ", ") + (columns.all.size() > shown.size() ? " and more" : "");
}

}  // namespace

FieldCheck::FieldCheck(const Pipeline& pipeline, const Dialect& dialect)
    : pipeline_(pipeline), fields_(pipeline, dialect), unseen_(fields_.slotsOfExpressions()) {
  sampled_.dialect = dialect;
}

void FieldCheck::add(std::span<const RawRecord> records) {
  TextArena text;
  for (const RawRecord& raw : records) {
    if (isDecided()) return;
    if (raw.defect != Defect::Tombstone) add(raw, text);
  }
}

bool FieldCheck::isDecided() const {
  return records_ >= kRecordsToCheck || bytes_ >= kBytesToCheck ||
         (sawEvent_ && fitsSoFar() && unseen_.empty());
}

void FieldCheck::requireFit(const std::string& file) const {
  if (records_ == 0 || fitsSoFar()) return;
  const SampledFields columns(sampled_);
  refuseIfWrapped(columns, file);
  const std::string records = countOf(static_cast<std::int64_t>(records_), "record");
  if (parsed_ == 0 && firstFailure_.ends_with(kNoListCause)) {
    throw UsageError(
        "{} has no list under \"{}\", which source.records names. Correct that, or set "
        "it to \"\" if the file's objects are the records.",
        file, printable(pipeline_.source.records));
  }
  if (parsed_ == 0 && (sampled_.raw[0].hasOffset() || !sampled_.dialect.schemas.all().empty())) {
    throw UsageError(
        "No fields were found in the first {} of {}: {}. For Avro or Protobuf, check "
        "[source.registry] or source.schema.",
        records, file, firstFailure_);
  }
  if (parsed_ == 0) {
    throw UsageError(
        "No fields were found in the first {} of {}: {}. It must be JSON objects, or CSV with a "
        "header that names the columns.",
        records, file, firstFailure_);
  }
  std::string cause =
      fmt::format("The pipeline needs fields that are not in the first {} of {}:", records, file);
  for (const Need& need : missing()) {
    cause += fmt::format("\n  {}.{} names \"{}\"", need.table, need.setting,
                         printable(need.names[need.index]));
  }
  cause += "\nFields found: " + listFound(columns);
  std::vector<std::string> settings = suggestions(columns);
  if (settings.empty()) {
    throw UsageError(
        "{}\nNone of them seems to hold a time. If one does, name it with --set "
        "fields.event_time=FIELD, and say how it is written with fields.time_format.{}",
        cause, fields_.isCsv() ? " A CSV file needs a header above its rows." : "");
  }
  throw SettingsNeeded(
      cause, {{"Going by the data (`tidemark init` tells why), try:", std::move(settings)}});
}

std::vector<std::string> FieldCheck::notices(const std::string& file) const {
  std::vector<std::string> notices;
  if (parsed_ == 0 || unseen_.empty()) return notices;
  const SampledFields columns(sampled_);
  for (const Slot slot : unseen_) {
    const std::string likely = likelyName(fields_.name(slot), "", columns);
    notices.push_back(fmt::format(
        "An expression names \"{}\", which is not in the first {} of {}, so it is NULL there.{}",
        printable(fields_.name(slot)), countOf(static_cast<std::int64_t>(records_), "record"), file,
        likely.empty() ? "" : fmt::format(" Did you mean {}?", printable(spellField(likely)))));
  }
  return notices;
}

std::vector<Problem> FieldCheck::problems() const {
  if (records_ > 0 && parsed_ == 0)
    return {{"", "No record can be read: " + firstFailure_ + ".", true}};
  std::vector<Problem> problems;
  for (const Need& need : missing()) {
    problems.push_back(
        {need.table + "." + need.setting,
         fmt::format("There is no field \"{}\" in the first {}.", printable(need.names[need.index]),
                     countOf(static_cast<std::int64_t>(records_), "record")),
         true});
  }
  return problems;
}

// The list's own records are checked too, so that one command mends all that is wrong.
void FieldCheck::refuseIfWrapped(const SampledFields& columns, const std::string& file) const {
  const bool hasTime = std::ranges::any_of(
      needs_, [](const Need& need) { return need.setting == "event_time" && need.met; });
  const std::string path = guessRecordsPath(sampled_, columns);
  if (path.empty() || (hasTime && records_ > 1)) return;
  const std::string_view document = sampled_.raw[0].bytes;
  FieldCheck inner(pipeline_, {});
  std::vector<RawRecord> records;
  const std::optional<Layout> layout = jsonLayout(document, {trimmed(document)}, path);
  if (!layout) return;
  for (const std::string_view bytes : firstRecords(document, *layout, kRecordsToCheck)) {
    records.push_back({bytes});
  }
  inner.add(records);
  std::vector<std::string> settings;
  if (!inner.fitsSoFar()) settings = inner.suggestions(SampledFields(inner.sampled_));
  if ((hasTime || records_ > 1) && settings.empty() && !inner.fitsSoFar()) return;
  settings.insert(settings.begin(), assignment("source.records", path));
  throw SettingsNeeded(fmt::format("{} seems to hold its records in a list under \"{}\", which "
                                   "source.records must name.",
                                   file, printable(path)),
                       {{"Try:", std::move(settings)}});
}

void FieldCheck::add(const RawRecord& raw, TextArena& text) {
  ++records_;
  bytes_ += raw.defect == Defect::Oversize ? kMaxRecordBytes : raw.bytes.size();
  sampled_.add(raw);
  if (const std::string_view cause = fields_.load(raw, text); !cause.empty()) {
    if (firstFailure_.empty()) {
      firstFailure_ =
          fmt::format("{} {}, {}", raw.hasOffset() ? "at offset" : "on line", raw.place(), cause);
    }
    return;
  }
  ++parsed_;
  std::erase_if(unseen_,
                [this](Slot slot) { return fields_.value(slot).kind != FieldValue::Kind::Absent; });
  const Mapping& mapping = fields_.mapping();
  if (!fields_.isHeartbeat(mapping) && !fields_.passesFilter(mapping)) return;
  note(mapping, "event_time", {mapping.eventTime});
  if (!fields_.isHeartbeat(mapping)) {
    sawEvent_ = true;
    note(mapping, "id", mapping.id);
    note(mapping, "keys", mapping.keys);
    if (mapping.amount != kNoField) note(mapping, "amount", {mapping.amount});
    if (mapping.distinct != kNoField) note(mapping, "distinct", {mapping.distinct});
  }
}

// A need is met by a record of any schema version that has the field under that version's name.
void FieldCheck::note(const Mapping& mapping, const std::string& setting,
                      const std::vector<Slot>& slots) {
  for (std::size_t index = 0; index < slots.size(); ++index) {
    auto need = std::ranges::find_if(needs_, [&](const Need& known) {
      return known.setting == setting && known.index == index;
    });
    if (need == needs_.end()) {
      need = needs_.insert(need, {.table = mapping.table, .setting = setting, .index = index});
      for (const Slot slot : slots) need->names.push_back(fields_.name(slot));
    }
    need->met |= fields_.isComputed(slots[index]) ||
                 fields_.value(slots[index]).kind != FieldValue::Kind::Absent;
  }
}

std::vector<FieldCheck::Need> FieldCheck::missing() const {
  std::vector<Need> unmet = needs_;
  std::erase_if(unmet, [](const Need& need) { return need.met; });
  return unmet;
}

// A name that was typed gets the one most like it, and a default gets the guess. Nothing if no
// field will do for the event time.
std::vector<std::string> FieldCheck::suggestions(const SampledFields& columns) const {
  Guess guess = guessFields(columns);
  const FieldSettings& guessed = guess.pipeline.fields;
  const auto isFound = [&](const std::string& name) {
    return std::ranges::any_of(columns.all,
                               [&](const SampledField& one) { return one.isCalled(name); });
  };
  std::vector<std::string> settings;
  for (const Need& need : missing()) {
    std::vector<std::string> names = need.names;
    for (std::string& name : names) {
      if (!isFound(name)) name = likelyName(name, need.setting, columns);
    }
    const bool isDefault = need.names == namesFor(need.setting, {}) && need.setting != "keys";
    if (isDefault || std::ranges::count(names, "") > 0) names = namesFor(need.setting, guessed);
    const auto holdsTimes = [&](const SampledField& one) {
      return one.isCalled(names[0]) && one.is(FoundField::Kind::Timestamp);
    };
    if (need.setting == "event_time" && std::ranges::none_of(columns.all, holdsTimes)) return {};
    const std::string key = need.table + "." + need.setting;
    const std::string setting = need.setting == "keys" || names.size() > 1
                                    ? assignment(key, names)
                                    : assignment(key, names.empty() ? "" : names[0]);
    if (std::ranges::count(settings, setting) == 0) settings.push_back(setting);
    if (need.setting == "event_time" && pipeline_.fields.timeZone.name() == "UTC") {
      const std::string zone = zoneNamedIn(names[0]).value_or(TimeZone()).name();
      if (zone != "UTC") settings.push_back(assignment(need.table + ".time_zone", zone));
    }
  }
  const std::string& arrival = pipeline_.fields.arrivalTime;
  if (!arrival.empty() && !isFound(arrival) && !guessed.arrivalTime.empty() &&
      guessed.arrivalTime != pipeline_.fields.eventTime) {
    settings.push_back(assignment("fields.arrival_time", guessed.arrivalTime));
  }
  guessTiming(sampled_, guess);
  if (guess.pipeline.source.sortByEventTime && !pipeline_.source.sortByEventTime) {
    settings.push_back(assignment("source.order", "event_time"));
  }
  return settings;
}

}  // namespace tidemark
