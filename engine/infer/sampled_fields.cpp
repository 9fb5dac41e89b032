#include "engine/infer/sampled_fields.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>

#include <algorithm>
#include <span>

#include "engine/base/text.h"
#include "engine/format/field_map.h"
#include "engine/format/loose_name.h"
#include "engine/format/numeric_times.h"

namespace tidemark {
namespace {

using Kind = FoundField::Kind;

constexpr std::size_t kMostSampledFields = 300;
constexpr std::string_view kTimeWords =
    "time* date* day month hour ts at on when epoch created updated modified";

bool isAmong(std::string_view word, std::string_view choices) {
  while (!choices.empty()) {
    const std::string_view choice = choices.substr(0, choices.find(' '));
    choices.remove_prefix(std::min(choice.size() + 1, choices.size()));
    if (choice.ends_with('*') ? word.starts_with(choice.substr(0, choice.size() - 1))
                              : word == choice) {
      return true;
    }
  }
  return false;
}

std::vector<std::string> namesInRecords(const SampledRecords& records) {
  FieldMap fields({}, records.dialect);
  TextArena text;
  std::vector<std::string> names;
  absl::flat_hash_set<std::string> known{""};
  const auto addNew = [&](const std::vector<std::string>& found) {
    for (const std::string& name : found) {
      if (names.size() < kMostSampledFields && known.insert(name).second) names.push_back(name);
    }
  };
  addNew(records.dialect.columns);
  for (const RawRecord& raw : records.raw) {
    if (fields.isCsv() || names.size() == kMostSampledFields) break;
    if (fields.load(raw, text).empty()) addNew(fields.namesInRecord());
  }
  return names;
}

std::int64_t readableAs(std::span<const std::string_view> values, auto reads) {
  return std::ranges::count_if(values, [&](auto value) { return !value.empty() && reads(value); });
}

// Most numbers are no times, so one must look it or be called so.
std::vector<Time> timesIn(const SampledField& column, std::span<const std::string_view> values) {
  constexpr TimeRange kLikelyEpochs{fromMillis(946'684'800'000), fromMillis(2'524'608'000'000)};
  const bool named = column.hasWord(kTimeWords) && !column.endsWithWord("id zone offset");
  const bool mayBeEpoch = named || !column.endsWithWord("id no number key phone amount total");
  const bool anyNumber = column.isCalled("event_time") || column.isCalled("arrival_time") ||
                         column.isCalled("timestamp");
  std::vector<Time> best;
  for (const DateOrder order : {DateOrder::DayFirst, DateOrder::MonthFirst}) {
    std::vector<Time> times;
    for (const std::string_view value : values) {
      std::optional<Time> time = parseWrittenTime(trimmed(value), {}, order);
      if (!time && mayBeEpoch) {
        time = parseEpoch(trimmed(value), EpochUnit::BySize);
        const bool likeDate = named && NumericTimes().add(trimmed(value));
        if (time && !kLikelyEpochs.contains(*time) && !anyNumber && !likeDate) time.reset();
      }
      times.push_back(time.value_or(kDistantPast));
    }
    if (best.empty() ||
        std::ranges::count(times, kDistantPast) < std::ranges::count(best, kDistantPast)) {
      best = std::move(times);
    }
  }
  return best;
}

// The first values decide, as there may be hundreds of columns.
void classify(SampledField& column) {
  constexpr std::size_t kValuesToJudge = 500;
  std::vector<std::string_view> some;
  for (const std::string_view value : column.values) {
    if (!value.empty() && some.size() < kValuesToJudge) some.push_back(value);
  }
  if (some.empty()) return;
  column.field.example = printable(some[0], 40);
  const auto most = [&](std::int64_t count) { return count * 10 >= std::ssize(some) * 7; };
  const auto isNumber = [](std::string_view value) {
    return amountWith(DecimalMark::Point, value) || amountWith(DecimalMark::Comma, value);
  };
  const auto isFlag = [](std::string_view value) {
    return isAmong(looseName(value), "true false");
  };
  if (most(std::ssize(some) - std::ranges::count(timesIn(column, some), kDistantPast))) {
    column.field.kind = Kind::Timestamp;
    column.times = timesIn(column, column.values);
  } else if (most(readableAs(some, isNumber))) {
    column.field.kind = Kind::Number;
    column.hasFractions = readableAs(some, [](std::string_view value) {
                            const std::size_t mark = value.find_first_of(".,");
                            return value.find_first_of("123456789", mark) != std::string_view::npos;
                          }) > 0;
  } else if (most(readableAs(some, isFlag))) {
    column.field.kind = Kind::Flag;
  }
}

}  // namespace

std::vector<std::string> wordsOf(std::string_view name) {
  // MongoDB's, DynamoDB's, and the branches of an Avro union.
  constexpr std::string_view kWrappers = "$* S N string long int double float";
  for (std::size_t dot = name.rfind('.');
       dot < name.size() && isAmong(name.substr(dot + 1), kWrappers); dot = name.rfind('.')) {
    name = name.substr(0, dot);
  }
  std::vector<std::string> words;
  char before = ' ';
  const auto inWord = [](char byte) { return absl::ascii_isalnum(byte) || (byte & 0x80) != 0; };
  for (const char byte : name) {
    if (inWord(byte)) {
      if (!inWord(before) || (absl::ascii_islower(before) && absl::ascii_isupper(byte))) {
        words.emplace_back();
      }
      words.back() += absl::ascii_tolower(byte);
    }
    before = byte;
  }
  return words;
}

bool SampledField::hasWord(std::string_view choices) const {
  return std::ranges::any_of(words,
                             [&](const std::string& word) { return isAmong(word, choices); });
}

bool SampledField::endsWithWord(std::string_view choices) const {
  return !words.empty() && isAmong(words.back(), choices);
}

bool SampledField::isCalled(std::string_view name) const {
  return looseName(field.name) == looseName(name);
}

bool SampledField::hasTimeOfDay() const {
  return std::ranges::any_of(times, [](Time time) {
    return time != kDistantPast && time != alignDown(time, std::chrono::days(1));
  });
}

SampledFields::SampledFields(const SampledRecords& records, const Pipeline& expressions,
                             const std::vector<std::string>& replaced) {
  // As the keys of a pipeline, all the fields are read in one pass.
  Pipeline reading;
  reading.fields = {.id = {}, .eventTime = "", .keys = namesInRecords(records), .amount = ""};
  reading.fields.filter = expressions.fields.filter;
  reading.computed = expressions.computed;
  std::erase_if(reading.fields.keys, [&](const std::string& name) {
    return reading.computed.contains(name) || std::ranges::count(replaced, name) > 0;
  });
  for (const auto& [name, text] : reading.computed) reading.fields.keys.push_back(name);
  for (const std::string& name : reading.fields.keys) all.push_back({{name}, wordsOf(name)});
  FieldMap fields(reading, records.dialect);
  const Mapping& mapping = fields.plainMapping();
  for (const RawRecord& raw : records.raw) {
    if (!fields.load(raw, text_).empty() || fields.isHeartbeat(mapping) ||
        !fields.passesFilter(mapping))
      continue;
    hasTimestamps |= raw.timestamp || (fields.labels() && fields.labels()->timestamp);
    ++rows;
    for (std::size_t at = 0; at < all.size(); ++at) {
      const Slot slot = mapping.keys[at];
      all[at].values.push_back(fields.saysNull(slot) ? "" : fields.timeIn(slot));
    }
  }
  for (SampledField& column : all) {
    absl::flat_hash_set<std::string_view> different(column.values.begin(), column.values.end());
    different.erase("");
    column.field.different = std::ssize(different);
    column.field.filled = readableAs(column.values, [](auto /*value*/) { return true; });
    classify(column);
  }
}

}  // namespace tidemark
