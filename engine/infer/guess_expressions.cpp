#include <absl/strings/str_join.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "engine/base/time_text.h"
#include "engine/infer/event_types.h"
#include "engine/infer/guess.h"
#include "engine/infer/name_hints.h"

namespace tidemark {

namespace {

std::string listOfTypes(const std::vector<std::string>& types) {
  return absl::StrJoin(types, ", ", [](std::string* out, const std::string& type) {
    *out += '"' + printable(type, 40) + '"';
  });
}

struct TypesByAmount {
  std::vector<std::string> with;
  std::vector<std::string> without;
};

// Nothing, unless the type tells whether a record has the amount.
std::optional<TypesByAmount> splitByAmount(const SampledField& type, const SampledField& amount) {
  struct Rows {
    std::int64_t all = 0;
    std::int64_t withAmount = 0;
  };
  std::map<std::string_view, Rows> byType;
  for (std::size_t row = 0; row < type.values.size(); ++row) {
    if (type.values[row].empty()) continue;
    Rows& rows = byType[type.values[row]];
    ++rows.all;
    rows.withAmount += amount.values[row].empty() ? 0 : 1;
  }
  TypesByAmount types;
  for (const auto& [name, rows] : byType) {
    if (rows.withAmount > 0 && rows.withAmount * 10 < rows.all * 8) return std::nullopt;
    (rows.withAmount > 0 ? types.with : types.without).emplace_back(name);
  }
  return types.with.empty() || types.without.empty() ? std::nullopt : std::optional(types);
}

void guessFilter(const SampledFields& columns, Guess& guess) {
  constexpr std::int64_t kMostTypes = 50;
  const SampledField* amount = bestOf(columns, pointsAsAmount);
  if (amount == nullptr) return;
  for (const SampledField& type : columns.all) {
    if (!isNamedLikeEventType(type.name()) || type.field.different > kMostTypes) continue;
    const std::optional<TypesByAmount> types = splitByAmount(type, *amount);
    if (!types) continue;
    guess.pipeline.fields.filter = filterWithout("", type.name(), types->without);
    guess.reasons["fields.filter"] =
        fmt::format("Records whose {} is {} have no {}, so they are left out. That keeps {}.{}",
                    quotedName(type), listOfTypes(types->without), quotedName(*amount),
                    listOfTypes(types->with),
                    types->with.size() > 1
                        ? " If one of those gives money back, a computed field can negate it."
                        : "");
    return;
  }
}

// Whether each of its values, after the row's date, makes a time.
bool completes(const SampledField& clock, const SampledField& date) {
  constexpr std::size_t kRowsToJudge = 200;
  std::int64_t joined = 0;
  std::int64_t failed = 0;
  for (std::size_t row = 0; row < std::min(date.values.size(), kRowsToJudge); ++row) {
    if (clock.values[row].empty() || date.values[row].empty()) continue;
    const std::string both = fmt::format("{} {}", date.values[row], clock.values[row]);
    const bool reads =
        clock.values[row].find(':') <= 2 && (parseWrittenTime(both, {}, DateOrder::DayFirst) ||
                                             parseWrittenTime(both, {}, DateOrder::MonthFirst));
    ++(reads ? joined : failed);
  }
  return joined > failed * 9;
}

// Returns the fields that the computed one replaces.
std::vector<std::string> guessJoinedTime(const SampledFields& columns, Guess& guess) {
  const SampledField* date = bestOf(columns, [](const SampledField& column) {
    return column.is(FoundField::Kind::Timestamp) ? pointsAsEventTime(column) : 0;
  });
  if (date == nullptr || date->hasTimeOfDay()) return {};
  const SampledField* clock = bestOf(columns, [&](const SampledField& column) {
    if (!column.is(FoundField::Kind::Text) || column.hasWord("duration length elapsed") ||
        !completes(column, *date))
      return 0;
    // "Order Time" goes with "Order Date", and otherwise the nearest column does.
    const auto shared = std::ranges::count_if(column.words, [&](const std::string& word) {
      return std::ranges::count(date->words, word) > 0;
    });
    return static_cast<int>(1000 * (1 + shared) - std::abs(&column - date));
  });
  if (clock == nullptr) return {};
  guess.pipeline.computed["event_time"] =
      fmt::format("{} || ' ' || {}", spellField(date->name()), spellField(clock->name()));
  guess.reasons["computed.event_time"] =
      fmt::format("{} has the day and {} the time of day, so they are joined.", quotedName(*date),
                  quotedName(*clock));
  return {date->name(), clock->name()};
}

void divideCents(Guess& guess) {
  std::string& amount = guess.pipeline.fields.amount;
  if (!SampledField{.words = wordsOf(amount)}.hasWord("cents cent pence")) return;
  guess.pipeline.computed["amount"] = spellField(amount) + " / 100";
  guess.reasons["computed.amount"] =
      fmt::format("\"{}\" is in hundredths, going by its name.", printable(amount, 60));
  guess.reasons["fields.amount"] = "The computed field of that name is the number to sum.";
  amount = "amount";
}

}  // namespace

Guess guessFieldsAndExpressions(const SampledRecords& records, const SampledFields& columns) {
  Guess expressions;
  guessFilter(columns, expressions);
  const std::vector<std::string> replaced = guessJoinedTime(columns, expressions);

  // The id and the keys have to suit only the records that pass the filter.
  Guess guess = expressions.reasons.empty()
                    ? guessFields(columns)
                    : guessFields(SampledFields(records, expressions.pipeline, replaced));
  guess.pipeline.fields.filter = expressions.pipeline.fields.filter;
  guess.pipeline.computed = expressions.pipeline.computed;
  guess.reasons.merge(expressions.reasons);
  divideCents(guess);
  return guess;
}

}  // namespace tidemark
