#include "engine/format/conventions.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"
#include "engine/format/amount_text.h"

namespace tidemark {
namespace {

// The plain forms show themselves at once. Others are followed further, as a file may be several
// exports joined, and so are those that could still turn out not to be plain.
constexpr std::int64_t kRecordsOfPlainForm = 1000;
constexpr std::int64_t kRecordsOfOtherForm = 200'000;
// Fewer than one in so many are slips, and cost only themselves.
constexpr std::int64_t kOneSlipIn = 20;

// A pattern for a time like "3/4/26 1:05 PM". Only its order has to be right.
std::string patternLike(std::string_view example, DateOrder order) {
  const std::size_t firstMark = example.find_first_of("/-.");
  const char mark = firstMark < example.size() ? example[firstMark] : '/';
  const std::string_view date = example.substr(0, example.find_first_of(" T,"));
  const bool shortYear = date.size() - date.rfind(mark) == 3;
  const bool dayFirst = order == DateOrder::DayFirst;
  std::string pattern = fmt::format("%{1}{0}%{2}{0}%{3}", mark, dayFirst ? 'd' : 'm',
                                    dayFirst ? 'm' : 'd', shortYear ? 'y' : 'Y');
  const auto colons = std::ranges::count(example, ':');
  const bool halves = example.ends_with('M') || example.ends_with('m');
  if (colons > 0) pattern += halves ? " %I:%M" : " %H:%M";
  if (colons > 1) pattern += ":%S";
  return halves ? pattern + " %p" : pattern;
}

// 14.03.2026, and not 2026.03.14.
bool isDottedDate(std::string_view text) {
  return text.find('.') <= 2 && std::ranges::count(text.substr(0, 8), '.') == 2;
}

}  // namespace

void ConventionCheck::Tally::add(std::string_view value, const RawRecord& raw) {
  if (count++ > 0) return;
  first = value;
  firstPlace = raw.place();
}

bool ConventionCheck::Evidence::isSplit() const {
  return std::min(one.count, other.count) * kOneSlipIn > std::max(one.count, other.count);
}

std::optional<Conventions> conventionsOf(const std::vector<StoredSource>& stored) {
  if (stored.empty()) return std::nullopt;
  Conventions latest;
  for (const StoredSource& source : stored) {
    const Conventions& shown = source.info.dialect.conventions;
    if (shown.dateOrder != DateOrder::Unknown) latest.dateOrder = shown.dateOrder;
    if (shown.decimalMark != DecimalMark::Unknown) latest.decimalMark = shown.decimalMark;
    if (!shown.currencyField.empty()) latest.currencyField = shown.currencyField;
  }
  return latest;
}

ConventionCheck::ConventionCheck(const Pipeline& pipeline, const Dialect& dialect,
                                 std::optional<Conventions> ofStore)
    : fields_(pipeline, dialect),
      dialect_(dialect),
      ofStore_(std::move(ofStore)),
      currencies_(pipeline, dialect, ofStore_ ? ofStore_->currencyField : ""),
      latestArrival_(wallClockNow() + pipeline.watermark.maxFuture) {
  fields_.observeNumbers([this](std::string_view text) {
    if (fields_.plainMapping().format.recognisesDecimals())
      noteAmount({text, FieldValue::Kind::Text}, *current_);
  });
}

void ConventionCheck::add(std::span<const RawRecord> records) {
  TextArena text;
  for (const RawRecord& raw : records) {
    if (isDecided()) return;
    ++records_;
    hasOffsets_ = raw.hasOffset();
    current_ = &raw;
    if (!fields_.load(raw, text).empty()) continue;
    const Mapping& mapping = fields_.mapping();
    const std::string_view eventTime = trimmed(fields_.value(mapping.eventTime).text);
    const std::string_view arrivalTime = trimmed(fields_.value(mapping.arrivalTime).text);
    hasDottedDates_ |= isDottedDate(eventTime) || isDottedDate(arrivalTime);
    if (mapping.format.recognisesTimes() && !datesAreDecided()) {
      eventTimes_ += eventTime.empty() ? 0 : 1;
      if (numericTimes_.add(eventTime)) likeDates_.add(eventTime, raw);
      noteDate(eventTime, raw);
      noteDate(arrivalTime, raw);
    }
    if (records_ <= kRecordsOfPlainForm) noteFirstRecord(mapping, raw);
    if (fields_.passesFilter(mapping)) noteNumbers(mapping, raw);
  }
}

// Evaluating an expression shows this each text that it reads as a number.
void ConventionCheck::noteNumbers(const Mapping& mapping, const RawRecord& raw) {
  if (std::string inputs; fields_.hasMeasures()) fields_.appendMeasureInputs(inputs);
  if (fields_.computedNumber(mapping.amount)) return;
  if (mapping.format.recognisesDecimals()) noteAmount(fields_.value(mapping.amount), raw);
}

void ConventionCheck::noteDate(std::string_view text, const RawRecord& raw) {
  if (dialect_.conventions.dateOrder != DateOrder::Unknown) return;
  const std::optional<Time> dayFirst = parseWrittenTime(text, {}, DateOrder::DayFirst);
  const std::optional<Time> monthFirst = parseWrittenTime(text, {}, DateOrder::MonthFirst);
  if (dayFirst == monthFirst) {
    // 03/03/2026 tells nothing, but the next day's dates will need an order.
    const bool numeric = dayFirst && text.find_first_of("/-.") <= 2 &&
                         std::ranges::none_of(text.substr(0, 4), absl::ascii_isalpha);
    numericDates_ += numeric ? 1 : 0;
    return;
  }
  ++numericDates_;
  if (!dayFirst || !monthFirst) return (dayFirst ? dates_.one : dates_.other).add(text, raw);
  (parseWrittenTime(text, {}, DateOrder::Unknown) ? dottedDates_ : dates_.both).add(text, raw);
}

void ConventionCheck::noteFirstRecord(const Mapping& mapping, const RawRecord& raw) {
  currencies_.add(raw, fields_);
  const bool fromKafka = raw.hasOffset() || fields_.labels();
  if (const auto arrival = mapping.format.arrivalTime(fields_.timeIn(mapping.arrivalTime));
      arrival && !fromKafka) {
    ++arrivals_;
    futureArrivals_ += *arrival > latestArrival_ ? 1 : 0;
  }
  if (!fields_.passesFilter(mapping)) return;
  const std::string_view text = trimmed(fields_.value(mapping.amount).text);
  std::optional<std::string> plain = plainAmount(text, DecimalMark::Point);
  if (!plain) plain = plainAmount(text, DecimalMark::Comma);
  const std::optional<Decimal> rounded = Decimal::parseAmount(plain.value_or(""));
  double written = 0;
  if (!rounded || !absl::SimpleAtod(*plain, &written) || written == 0) return;
  ++nonZeroAmounts_;
  if (std::abs(rounded->approximate() / written - 1) > 0.001) ruinedAmounts_.add(text, raw);
}

bool ConventionCheck::mayBeMadeUp() const {
  return futureArrivals_ > 0 && records_ < kRecordsOfPlainForm;
}

void ConventionCheck::noteAmount(const FieldValue& value, const RawRecord& raw) {
  if (value.text.empty() || dialect_.conventions.decimalMark != DecimalMark::Unknown) return;
  ++(value.kind == FieldValue::Kind::Literal ? numberAmounts_ : textAmounts_);
  const std::string_view text = trimmed(value.text);
  if (value.kind == FieldValue::Kind::Literal ||
      text.find_first_of(".,") == std::string_view::npos) {
    return;
  }
  const std::optional<Decimal> point = amountWith(DecimalMark::Point, text);
  const std::optional<Decimal> comma = amountWith(DecimalMark::Comma, text);
  if (point == comma) return;
  if (!point || !comma) return (point ? amounts_.one : amounts_.other).add(text, raw);
  (Decimal::parseAmount(text) ? threeDecimals_ : amounts_.both).add(text, raw);
}

// 1.234 is what programs write. It may be a thousand only where people with decimal commas are
// likely to have been at work, or have been shown to be.
const ConventionCheck::Tally& ConventionCheck::openAmounts() const {
  const bool european = dialect_.separator == ';' || hasDottedDates_ || amounts_.other.count > 0;
  return european && amounts_.both.count == 0 ? threeDecimals_ : amounts_.both;
}

bool ConventionCheck::datesAreDecided() const {
  if (numericDates_ * 2 < eventTimes_ || numericDates_ == 0) return records_ > kRecordsOfPlainForm;
  return dates_.telling() + dottedDates_.count > 0 && records_ > kRecordsOfOtherForm;
}

bool ConventionCheck::isDecided() const {
  if (!datesAreDecided()) return false;
  if (textAmounts_ == 0 || (amounts_.one.count > kOneSlipIn && amounts_.other.count == 0))
    return true;
  const bool mayYetTell =
      amounts_.both.count + threeDecimals_.count > 0 || dialect_.separator == ';';
  return records_ > kRecordsOfOtherForm && (amounts_.telling() > 0 || !mayYetTell);
}

Conventions ConventionCheck::found() const {
  Conventions conventions = dialect_.conventions;
  conventions.madeUp = futureArrivals_ * 2 > arrivals_;
  conventions.currencyField = currencies_.field();
  if (ofStore_ && conventions.dateOrder == DateOrder::Unknown)
    conventions.dateOrder = ofStore_->dateOrder;
  if (ofStore_ && conventions.decimalMark == DecimalMark::Unknown)
    conventions.decimalMark = ofStore_->decimalMark;
  if (dates_.telling() > 0 && !datesAreInDoubt()) {
    conventions.dateOrder =
        dates_.one.count >= dates_.other.count ? DateOrder::DayFirst : DateOrder::MonthFirst;
  }
  if (amounts_.telling() > 0 && !amountsAreInDoubt()) {
    conventions.decimalMark =
        amounts_.one.count >= amounts_.other.count ? DecimalMark::Point : DecimalMark::Comma;
  }
  return conventions;
}

void ConventionCheck::writeInto(FieldSettings& fields) const {
  const DateOrder order = found().dateOrder;
  const DecimalMark mark = found().decimalMark;
  if (order != DateOrder::Unknown && dates_.telling() > 0) {
    fields.timeFormat =
        patternLike((order == DateOrder::DayFirst ? dates_.one : dates_.other).first, order);
  }
  if (mark == DecimalMark::Comma) fields.decimal = ",";
  if (mark == DecimalMark::Point && amounts_.both.count > 0) fields.decimal = ".";
}

// A few odd values in an input of another form are quarantined, and say what they need.
bool ConventionCheck::datesAreInDoubt() const {
  if (numericDates_ * 2 < eventTimes_) return false;
  if (dates_.telling() > 0) return dates_.isSplit();
  return dates_.both.count > 0 && (!ofStore_ || ofStore_->dateOrder == DateOrder::Unknown);
}

bool ConventionCheck::amountsAreInDoubt() const {
  if (openAmounts().count == 0 || textAmounts_ <= numberAmounts_) return false;
  if (amounts_.telling() > 0) return amounts_.isSplit();
  return !ofStore_ || ofStore_->decimalMark == DecimalMark::Unknown;
}

std::vector<Problem> ConventionCheck::doubts() const {
  std::vector<Problem> problems;
  if (datesAreInDoubt()) problems.push_back(dateDoubt());
  if (!numericTimes_.readings().empty()) problems.push_back(numericTimeDoubt());
  if (amountsAreInDoubt()) problems.push_back(amountDoubt());
  if (!ofStore_ && currencies_.problem()) problems.push_back(*currencies_.problem());
  if (!ofStore_ && ruinedAmounts_.count * 2 > nonZeroAmounts_) {
    problems.push_back(
        {"fields.amount",
         fmt::format("Amounts are rounded to 9 places, which changes most of these by over 0.1%, "
                     "such as {}. Give "
                     "them in a smaller unit, with a computed field such as \"amount * 1000000\".",
                     quote(ruinedAmounts_)),
         true});
  }
  return problems;
}

void ConventionCheck::requireNoDoubt(const std::string& file) const {
  const std::vector<Problem> problems = doubts();
  if (problems.empty()) return;
  if (problems[0].remedies.empty())
    throw UsageError("{} cannot be summed. {}", file, problems[0].text);
  std::vector<SettingsNeeded::Choice> choices;
  for (const Problem::Remedy& remedy : problems[0].remedies) {
    choices.push_back({remedy.label, {remedy.assignment}});
  }
  const char* what = problems[0].setting == "fields.currency" ? "has several currencies"
                                                              : "can be read in two ways";
  throw SettingsNeeded(fmt::format("{} {}. {}", file, what, problems[0].text), choices);
}

std::vector<std::string> ConventionCheck::remarks() const {
  std::vector<std::string> remarks;
  const Conventions conventions = found();
  if (dates_.telling() > 0) {
    const bool dayFirst = conventions.dateOrder == DateOrder::DayFirst;
    remarks.push_back(fmt::format("is read with the {} first, going by {}.",
                                  dayFirst ? "day" : "month",
                                  quote(dayFirst ? dates_.one : dates_.other)));
  } else if (dates_.both.count + dottedDates_.count > 0 &&
             conventions.dateOrder != DateOrder::Unknown) {
    remarks.push_back(fmt::format("is read with the {} first, as the store's earlier input was.",
                                  conventions.dateOrder == DateOrder::DayFirst ? "day" : "month"));
  } else if (dottedDates_.count > 0) {
    remarks.push_back(fmt::format("is read with the day first, as is usual for dates like {}.",
                                  quote(dottedDates_)));
  }
  if (amounts_.telling() > 0 && conventions.decimalMark == DecimalMark::Comma) {
    remarks.push_back(
        fmt::format("is read with a decimal comma, going by {}.", quote(amounts_.other)));
  } else if (amounts_.both.count + threeDecimals_.count > 0 &&
             conventions.decimalMark == DecimalMark::Comma) {
    remarks.emplace_back("is read with a decimal comma, as the store's earlier input was.");
  }
  return remarks;
}

Problem ConventionCheck::dateDoubt() const {
  Problem problem{.setting = "fields.time_format", .stopsRun = true};
  problem.text = dates_.telling() == 0
                     ? fmt::format(
                           "In {} either the day or the month comes first, and no other "
                           "date shows which. fields.time_format decides it.",
                           quote(dates_.both))
                     : fmt::format(
                           "The day comes first in {}, but the month in {}. Split the "
                           "input, or let fields.time_format decide for all of it.",
                           quote(dates_.one), quote(dates_.other));
  const std::string& example = dates_.both.count > 0 ? dates_.both.first : dates_.one.first;
  for (const DateOrder order : {DateOrder::DayFirst, DateOrder::MonthFirst}) {
    std::string label = order == DateOrder::DayFirst ? "Day first" : "Month first";
    if (dates_.both.count > 0) {
      label += TimeZone().format(": %d %B %Y", parseWrittenTime(example, {}, order).value());
    }
    problem.remedies.push_back({label, assignment(problem.setting, patternLike(example, order))});
  }
  return problem;
}

Problem ConventionCheck::numericTimeDoubt() const {
  Problem problem{.setting = "fields.time_format", .stopsRun = true};
  problem.text =
      fmt::format("Times like {} are either dates or epoch numbers. fields.time_format decides it.",
                  quote(likeDates_));
  for (const auto& [label, timeFormat] : numericTimes_.readings()) {
    const std::optional<Time> meant =
        ValueFormat({.timeFormat = timeFormat}, {}).eventTime(likeDates_.first);
    problem.remedies.push_back({meant ? label + ": " + describeTime(*meant) : label,
                                assignment(problem.setting, timeFormat)});
  }
  return problem;
}

Problem ConventionCheck::amountDoubt() const {
  Problem problem{.setting = "fields.decimal", .stopsRun = true};
  problem.text = fmt::format(
      "The mark in the amount {} parts either thousands or decimals, and the other amounts {}. "
      "fields.decimal decides it.",
      quote(openAmounts()), amounts_.telling() == 0 ? "do not show which" : "use both marks");
  for (const DecimalMark mark : {DecimalMark::Point, DecimalMark::Comma}) {
    const bool point = mark == DecimalMark::Point;
    problem.remedies.push_back(
        {fmt::format("Decimal {}: {}", point ? "point" : "comma",
                     amountWith(mark, openAmounts().first).value().toString()),
         problem.setting + (point ? "=." : "=,")});
  }
  return problem;
}

std::string ConventionCheck::quote(const Tally& tally) const {
  return fmt::format("\"{}\" ({} {})", printable(tally.first, 80), hasOffsets_ ? "offset" : "line",
                     tally.firstPlace);
}

}  // namespace tidemark
