#include "engine/format/currency_check.h"

#include <algorithm>
#include <functional>

#include "engine/base/text.h"

namespace tidemark {

CurrencyCheck::CurrencyCheck(const Pipeline& pipeline, Dialect dialect, const std::string& field)
    : pipeline_(pipeline),
      dialect_(std::move(dialect)),
      // A store that has added up such a field's values since before there was this rule goes on
      // so.
      wantsField_(std::ranges::none_of(pipeline.fields.keys, isNamedLikeCurrency) &&
                  !pipeline.beganInFormat1()) {
  dialect_.conventions.currencyField = field;
}

void CurrencyCheck::lookForField(FieldMap& fields) {
  std::vector<std::string> names = fields.namesInRecord();
  std::erase_if(names, std::not_fn(isNamedLikeCurrency));
  if (names.empty()) return;
  wantsField_ = false;
  if (std::ranges::count(names, field()) > 0) return;
  // The plainest: currency, and not original_currency.
  dialect_.conventions.currencyField = std::ranges::min(names, {}, &std::string::size);
  decoder_.reset();
}

void CurrencyCheck::add(const RawRecord& raw, FieldMap& fields) {
  if (!pipeline_.hasAmounts() || problem_) return;
  if (wantsField_) lookForField(fields);
  if (!decoder_) decoder_.emplace(pipeline_, dialect_);
  TextArena text;
  const Record record = decoder_->decode(raw, text);
  if (!record.showsCurrency()) return;
  const std::string unit = Units(pipeline_).of(record.key);
  const std::string_view written = spellingOf(record.writtenCurrency);
  if (!kept_.objection(unit, record.currency, written).empty()) return noteSecond(record, unit);
  kept_.keep(unit, record.currency, written);
}

void CurrencyCheck::noteSecond(const Record& record, const std::string& unit) {
  const bool inField = !kept_.objection(unit, record.currency, {}).empty();
  const std::string first = kept_.shownFor(unit, inField);
  const std::string second =
      printable(inField ? record.currency : spellingOf(record.writtenCurrency), 20);
  Problem& problem = problem_.emplace(Problem{.setting = "fields.currency", .stopsRun = true});
  problem.text =
      fmt::format("Amounts in {} and in {} would be added up. ", printable(first, 20), second);
  if (inField) {
    std::vector<std::string> keys = pipeline_.fields.keys;
    keys.push_back(field());
    problem.text +=
        fmt::format("Add \"{}\" to fields.keys, or let fields.currency say which to count.",
                    printable(field()));
    problem.remedies.push_back({"A total for each currency", assignment("fields.keys", keys)});
  } else {
    problem.text +=
        "Let fields.currency say which to count, or name the key that tells them apart in "
        "fields.unit.";
  }
  problem.remedies.push_back(
      {"Count only " + printable(first, 20), assignment(problem.setting, first)});
  problem.remedies.push_back({"Add them up all the same", assignment(problem.setting, "any")});
}

}  // namespace tidemark
