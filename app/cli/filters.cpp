#include "app/cli/filters.h"

#include <algorithm>

#include "engine/api/wording.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

namespace tidemark {

Time timeOption(std::string_view option, const std::string& text, const TimeZone& zone) {
  if (const std::optional<Time> time = parseIso(text, zone)) return *time;
  throw UsageError(
      "{} takes a time such as 2026-03-02, 2026-03-02T10:00 (both in UTC, or in --zone) or "
      "2026-03-02T11:00+01:00, not \"{}\".",
      option, printable(text));
}

std::optional<std::vector<std::size_t>> keyFieldsNamed(const std::vector<std::string>& names,
                                                       const Pipeline& pipeline) {
  if (names.empty()) return std::nullopt;
  const std::vector<std::string>& keys = pipeline.fields.keys;
  std::vector<std::size_t> fields;
  for (const std::string& name : names) {
    if (name.empty()) continue;
    fields.push_back(std::ranges::find(keys, name) - keys.begin());
    if (fields.back() < keys.size()) continue;
    throw UsageError("--group-by takes a key field or '', not \"{}\". This pipeline has {}.",
                     printable(name), keys.empty() ? "none" : printable(inWords(keys)));
  }
  return fields;
}

void WhereOption::declare(Command command) {
  command.option({"--where", "EXPR", "Only payloads for which this is true: \"app = '4.2'\""},
                 text);
}

// A script whose variable came out empty must not match everything.
std::string WhereOption::expression() const {
  if (text && trimmed(*text).empty()) throw UsageError("--where needs an expression.");
  return text.value_or("");
}

void RangeOptions::declare(Command command, const std::string& what) {
  command.option({"--from", "TIME", "Only " + what + " from this time on: 2026-03-02T10:00"}, from);
  command.option({"--to", "TIME", "Only " + what + " before this time"}, to);
  command.option(
      {"--zone", "NAME", "The zone of times without an offset, and of days (default: UTC)"},
      zoneName);
}

std::optional<TimeZone> RangeOptions::zone() const {
  if (!zoneName) return std::nullopt;
  if (std::optional<TimeZone> found = TimeZone::named(*zoneName)) return found;
  throw UsageError("--zone takes the name of a time zone, such as Europe/Paris, not \"{}\".",
                   printable(*zoneName));
}

TimeRange RangeOptions::range() const {
  TimeRange range;
  const TimeZone typedIn = zone().value_or(TimeZone());
  if (from) range.from = timeOption("--from", *from, typedIn);
  if (to) range.to = timeOption("--to", *to, typedIn);
  if (range.from >= range.to) throw UsageError("--to must be later than --from.");
  return range;
}

void KeyOptions::declare(Command command) {
  command.option(
      {"--key", "NAME=VALUE", "Only this value of a key field; repeat for another field"}, pairs);
}

std::vector<KeyMatch> KeyOptions::matches(const Pipeline& pipeline) const {
  const std::vector<std::string>& names = pipeline.fields.keys;
  std::vector<KeyMatch> found;
  for (const std::string& pair : pairs) {
    const auto name = std::ranges::find_if(
        names, [&](const std::string& each) { return pair.starts_with(each + '='); });
    if (name == names.end()) {
      throw UsageError("--key takes NAME=VALUE with the name of a key field, not \"{}\". {}.",
                       printable(pair),
                       names.empty() ? "This pipeline has none"
                                     : "This pipeline has " + printable(inWords(names)));
    }
    const std::size_t field = name - names.begin();
    if (std::ranges::count(found, field, &KeyMatch::field) > 0) {
      throw UsageError("--key names {} twice. Give one value for each field.", printable(*name));
    }
    found.push_back({field, pair.substr(name->size() + 1)});
  }
  return found;
}

void EntryOptions::declare(Command command) {
  command.option({"--reason", "REASON", describeChoices(kNames<Reason>) + "; may be repeated"},
                 reasons);
  command.option({"--cause", "TEXT", "Only invalid entries with this cause, as the summary has it"},
                 cause);
  events.declare(command, "events");
  keys.declare(command);
  command.option({"--text", "TEXT", "Only entries with this event id, or this in their payload"},
                 text);
  where.declare(command);
}

EntryFilter EntryOptions::filter(const Pipeline& pipeline) const {
  return {.reasons = choices<Reason>("--reason", reasons),
          .cause = cause,
          .eventTime = events.range(),
          .key = keys.matches(pipeline),
          .text = text,
          .where = where.expression()};
}

void PageOptions::declare(Command command) {
  command.option({"--sort", "COLUMN", describeChoices(columns)}, sort);
  command.flag("--desc", "Sort from the highest down", descending);
  command.number({"--limit", "N", "At most this many rows"}, page.limit, 0);
}

}  // namespace tidemark
