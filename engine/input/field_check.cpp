#include "engine/input/field_check.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "engine/model/error.h"
#include "engine/model/key.h"
#include "engine/model/pipeline_file.h"
#include "engine/model/text.h"

namespace tidemark {
namespace {

constexpr std::size_t kRecordsToCheck = 1000;
// A stream's records are held until the check is over.
constexpr std::size_t kBytesToCheck = std::size_t{64} << 20;
constexpr std::size_t kNamesToKeep = 1000;
constexpr std::size_t kNamesToList = 60;

std::string asShellWord(const std::string& word) {
  const bool plain = std::ranges::all_of(word, [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '.' || c == '=' || c == '-';
  });
  return plain ? word : "'" + absl::StrReplaceAll(word, {{"'", R"('\'')"}}) + "'";
}

std::string lettersOf(const std::string& name) {
  std::string letters = absl::AsciiStrToLower(name);
  std::erase_if(letters, [](char c) { return absl::ascii_ispunct(c) || c == ' '; });
  return letters;
}

// A wrong guess that happens to run is worse than none, so one name must be part of the other.
std::string likelyName(const std::string& wanted, std::vector<std::string> candidates) {
  std::erase_if(candidates, [letters = lettersOf(wanted)](const std::string& candidate) {
    const std::string other = lettersOf(candidate);
    return other.size() < 2 ||
           (!absl::StrContains(letters, other) && !absl::StrContains(other, letters));
  });
  return nearestName(wanted, candidates);
}

}  // namespace

FieldCheck::FieldCheck(const Pipeline& pipeline, const Dialect& dialect)
    : fields_(pipeline, dialect) {}

void FieldCheck::add(const Batch& batch) {
  TextArena text;
  for (const RawRecord& raw : batch.raw) {
    if (isDecided()) return;
    add(raw, text);
  }
}

bool FieldCheck::isDecided() const {
  return records_ >= kRecordsToCheck || bytes_ >= kBytesToCheck || (sawEvent_ && fitsSoFar());
}

void FieldCheck::requireFit(const std::string& file) const {
  if (records_ == 0 || fitsSoFar()) return;
  const std::string records = countOf(static_cast<std::int64_t>(records_), "record");
  if (parsed_ == 0) {
    throw UsageError(
        "No fields were found in the first {} of {}: {}. It must be JSON Lines, or "
        "CSV whose first line names the columns.",
        records, file, firstFailure_);
  }
  std::string lacks;
  std::vector<std::string> options;
  for (const Need& need : missing()) {
    lacks += fmt::format("\n  {}.{} names \"{}\"", need.table, need.setting,
                         printable(need.names[need.index]));
    const std::string option = "--set " + printable(asShellWord(suggest(need)));
    if (std::ranges::find(options, option) == options.end()) options.push_back(option);
  }
  const bool mayLack =
      std::ranges::any_of(missing(), [](const Need& need) { return need.setting != "event_time"; });
  throw UsageError(
      "The pipeline needs fields that are not in the first {} of {}:{}\nFields found: {}\nTry: "
      "{}{}",
      records, file, lacks, listFound(), absl::StrJoin(options, " "),
      mayLack ? "\nIf the input has none, set id, amount or distinct to \"\", or keys to []." : "");
}

void FieldCheck::add(const RawRecord& raw, TextArena& text) {
  ++records_;
  bytes_ += raw.bytes.size();
  if (const std::string_view cause = fields_.load(raw, text); !cause.empty()) {
    if (firstFailure_.empty()) firstFailure_ = fmt::format("on line {}, {}", raw.line, cause);
    return;
  }
  ++parsed_;
  const Mapping& mapping = fields_.mapping();
  note(mapping, "event_time", {mapping.eventTime});
  if (!fields_.isHeartbeat(mapping)) {
    sawEvent_ = true;
    note(mapping, "id", mapping.id);
    note(mapping, "keys", mapping.keys);
    if (mapping.amount != kNoField) note(mapping, "amount", {mapping.amount});
    if (mapping.distinct != kNoField) note(mapping, "distinct", {mapping.distinct});
  }
  for (std::string& name : fields_.reader().namesIn(raw.bytes)) {
    if (found_.size() >= kNamesToKeep) break;
    if (std::ranges::find(found_, name) == found_.end()) found_.push_back(std::move(name));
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
    need->met |= fields_.value(slots[index]).kind != FieldValue::Kind::Absent;
  }
}

std::vector<FieldCheck::Need> FieldCheck::missing() const {
  std::vector<Need> unmet = needs_;
  std::erase_if(unmet, [](const Need& need) { return need.met; });
  return unmet;
}

// The setting, with the nearest field that has no other use in place of each that was not found.
std::string FieldCheck::suggest(const Need& need) const {
  std::vector<std::string> unused = found_;
  for (const Need& other : needs_) std::erase(unused, other.names[other.index]);
  std::erase(unused, fields_.name(fields_.plainMapping().arrivalTime));
  std::vector<std::string> names = need.names;
  for (std::string& name : names) {
    if (std::ranges::find(found_, name) != found_.end()) continue;
    const bool onlyChoice = unused.size() == 1 && missing().size() == 1;
    name = onlyChoice ? unused[0] : likelyName(name, unused);
    std::erase(unused, name);
    if (name.empty()) name = "FIELD";
  }
  // A Key is spelled like a TOML list of strings.
  const bool isList = need.setting == "keys" || names.size() > 1;
  return fmt::format("{}.{}={}", need.table, need.setting, isList ? makeKey(names) : names[0]);
}

std::string FieldCheck::listFound() const {
  if (found_.empty()) return "none";
  std::vector<std::string> shown;
  for (const std::string& name : found_) {
    if (shown.size() < kNamesToList) shown.push_back(printable(name, 80));
  }
  return absl::StrJoin(shown, ", ") + (found_.size() > shown.size() ? " and more" : "");
}

}  // namespace tidemark
