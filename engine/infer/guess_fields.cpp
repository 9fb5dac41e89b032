#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/domain/units.h"
#include "engine/format/json/bracket_scan.h"
#include "engine/infer/guess.h"
#include "engine/infer/name_hints.h"

namespace tidemark {
namespace {

constexpr std::string_view kArrivalWords =
    "arriv* receiv* recv ingest* load* insert* collect* import* upload* enqueue* eingang*";
constexpr std::string_view kWeakArrivalWords =
    "updat* modifi* process* server logged stored written";
constexpr auto kEventTimeHints = std::to_array<Hint>({
    {30, "event occur* happen* detect* measur* observ*"},
    {20,
     "creat* report* order* invoice* transaction* txn trans sold sale purchase* placed pickup "
     "start* trade* bestell*"},
    {10, "time timestamp ts datetime date datum zeit* fecha"},
    {-25, kArrivalWords},
    {-20, kWeakArrivalWords},
    {-40, "last first birth* dob expir* due end* dropoff ship* deliver* sync* signup regist* next"},
});
constexpr auto kArrivalHints = std::to_array<Hint>({{30, kArrivalWords}, {15, kWeakArrivalWords}});
constexpr auto kKeyHints = std::to_array<Hint>({
    {40, "tenant region country store shop site branch merchant market land filiale"},
    {30,
     "device devaddr sensor station host hostname service net network channel org* symbol "
     "vendor city platform app application"},
    {15, "category type kind source currency method department segment account client level name"},
    {5, "status state"},
    {-100, "partition version heartbeat offset description comment note message"},
});
constexpr auto kAmountHints = std::to_array<Hint>({
    {50, "amount amt total revenue sales betrag umsatz montant importe importo valor summe"},
    {40, "price cost fare value sum gross charge paid spend preis prix cents subtotal"},
    {-12, "unit each lineitem item items list refund* original previous"},
    {30, "mag magnitude temperature temp reading measurement energy kwh power score"},
    {20, "quantity qty bytes length volume weight units distance menge"},
    {10, "size duration latency count"},
    {-25, "tax vat discount tip fee shipping error err rate percent pct avg min max balance"},
    {-100, "id no number code zip year version partition offset lat latitude lon longitude"},
});

std::size_t combinationsOf(const SampledField& a, const SampledField& b) {
  absl::flat_hash_set<std::pair<std::string_view, std::string_view>> pairs;
  for (std::size_t row = 0; row < a.values.size(); ++row) {
    if (!a.values[row].empty()) pairs.emplace(a.values[row], b.values[row]);
  }
  return pairs.size();
}

bool neverFalls(const SampledField& column) {
  std::vector<Time> times = column.times;
  std::erase(times, kDistantPast);
  return std::ranges::is_sorted(times);
}

class FieldGuesser {
 public:
  explicit FieldGuesser(const SampledFields& columns) : columns_(columns) {}

  Guess run() {
    guessEventTime();
    guessArrivalTime();
    guessAmount();
    id_ = guessId(columns_, eventTime_, amount_, guess_);
    guessKeys();
    keepCurrenciesApart();
    return std::move(guess_);
  }

 private:
  using Kind = FoundField::Kind;

  void guessEventTime() {
    eventTime_ = bestOf(columns_, pointsAsEventTime);
    if (eventTime_ == nullptr) {
      guess_.reasons["fields.event_time"] =
          "No field seems to hold a time. Name the one that does.";
      return;
    }
    fields().eventTime = eventTime_->name();
    if (const std::optional<TimeZone> zone = zoneNamedIn(eventTime_->name())) {
      fields().timeZone = *zone;
      guess_.reasons["fields.time_zone"] =
          "The field's name gives the zone of times that name none.";
    }
    guess_.reasons["fields.event_time"] =
        fmt::format("{} is taken for when each event happened, such as {}.{}",
                    quotedName(*eventTime_), eventTime_->field.example, otherTimes());
  }

  [[nodiscard]] std::string otherTimes() const {
    std::vector<std::string> others;
    for (const SampledField& column : columns_.all) {
      if (column.is(Kind::Timestamp) && &column != eventTime_ && others.size() < 4) {
        others.push_back(quotedName(column));
      }
    }
    return others.empty() ? "" : " Times are also in " + absl::StrJoin(others, ", ") + ".";
  }

  // The usual time from the event to this column's, if it hardly ever comes first.
  [[nodiscard]] std::optional<Duration> delayOf(const SampledField& column) const {
    constexpr std::chrono::seconds kClockError(5);
    if (eventTime_ == nullptr || eventTime_->times.empty() || column.times.empty()) return {};
    std::vector<Duration> delays;
    for (std::size_t row = 0; row < columns_.rows; ++row) {
      if (column.times[row] == kDistantPast || eventTime_->times[row] == kDistantPast) continue;
      delays.push_back(column.times[row] - eventTime_->times[row]);
    }
    std::ranges::sort(delays);
    if (delays.empty() || delays[delays.size() / 10] < -kClockError ||
        delays.back() <= Duration()) {
      return std::nullopt;
    }
    return std::max(delays[delays.size() / 2], Duration());
  }

  void guessArrivalTime() {
    const SampledField* arrival = bestOf(columns_, [&](const SampledField& column) {
      if (column.isCalled("arrival_time") && &column != eventTime_) return kDefaultName;
      // The same moments in another zone would seem to follow the events.
      const bool sameZone =
          zoneNamedIn(column.name()).value_or(fields().timeZone).name() == fields().timeZone.name();
      const std::optional<Duration> delay =
          column.isFull() && sameZone ? delayOf(column) : std::nullopt;
      if (!delay) return 0;
      int points = pointsOf(column, kArrivalHints);
      // The likes of _timestamp are added by what collects the records.
      const bool stamped = column.name().starts_with('_') || column.name().starts_with('@') ||
                           column.isCalled("timestamp");
      if (stamped && *delay < std::chrono::hours(1)) points += 10;
      if (points > 0 && neverFalls(column)) points += 10;
      return columns_.hasTimestamps && points < 30 ? 0 : points;
    });
    std::string& reason = guess_.reasons["fields.arrival_time"];
    if (arrival == nullptr) {
      fields().arrivalTime.clear();
      reason =
          columns_.hasTimestamps
              ? "No field seems to say when a record arrived, so its Kafka timestamp does."
              : "No field seems to say when a record arrived, so each arrives at its event time.";
      return;
    }
    arrivalTime_ = arrival;
    fields().arrivalTime = arrival->name();
    reason = fmt::format("{} is taken for when each record arrived", quotedName(*arrival));
    const std::optional<Duration> delay = delayOf(*arrival);
    reason +=
        delay ? fmt::format(": typically {} after its event.", describeDuration(*delay)) : ".";
  }

  void guessAmount() {
    amount_ = bestOf(columns_, [](const SampledField& column) {
      // An export may give an order's total on the first of its lines alone.
      const bool isRare = column.field.filled * 10 < std::ssize(column.values);
      return isRare && !column.isCalled("amount") ? 0 : pointsAsAmount(column);
    });
    fields().amount = amount_ != nullptr ? amount_->name() : "";
    guess_.reasons["fields.amount"] =
        amount_ != nullptr
            ? fmt::format("{} is the number to sum, going by its name.{}", quotedName(*amount_),
                          amount_->hasWord("minor") ? " The sums are in its minor units." : "")
            : "No field is named like an amount, so events are only counted.";
  }

  [[nodiscard]] int pointsAsKey(const SampledField& column) const {
    constexpr std::int64_t kMostValuesIfNamed = 2000;
    constexpr std::int64_t kMostValuesOtherwise = 50;
    if (column.isCalled("tenant") || column.isCalled("region")) return kDefaultName;
    if (&column == amount_ || &column == eventTime_ || &column == arrivalTime_ ||
        !column.isFull() || column.is(Kind::Timestamp) || column.is(Kind::Flag) ||
        column.hasFractions || (id_.size() == 1 && id_[0] == &column)) {
      return 0;
    }
    const int points = pointsOf(column, kKeyHints);
    const std::int64_t different = column.field.different;
    const bool repeats =
        different * 2 <= column.field.filled || (points >= 30 && columns_.rows < 50);
    const bool isLabel =
        column.is(Kind::Text) || (points >= 30 && column.endsWithWord("id no code addr devaddr"));
    if (!isLabel || !repeats ||
        different > (points >= 30 ? kMostValuesIfNamed : kMostValuesOtherwise)) {
      return 0;
    }
    return different > 1 ? points + 1 : points - 30;
  }

  void guessKeys() {
    constexpr int kPointsOfSecondKey = 40;
    constexpr std::size_t kMostCombinations = 500;
    const SampledField* first =
        bestOf(columns_, [&](const SampledField& column) { return pointsAsKey(column); });
    fields().keys.clear();
    if (first == nullptr) {
      guess_.reasons["fields.keys"] =
          "No field has a few values that repeat, so there is one total.";
      return;
    }
    const SampledField* second = bestOf(columns_, [&](const SampledField& column) {
      const int points = &column == first ? 0 : pointsAsKey(column);
      if (points < kPointsOfSecondKey || points == kDefaultName)
        return points == kDefaultName ? points : 0;
      const std::size_t pairs = combinationsOf(*first, column);
      return std::cmp_greater(pairs, first->field.different) && pairs <= kMostCombinations ? points
                                                                                           : 0;
    });
    if (second != nullptr && second->isCalled("tenant")) std::swap(first, second);
    std::vector<std::string> parts;
    for (const SampledField* key : {first, second}) {
      if (key == nullptr) continue;
      fields().keys.push_back(key->name());
      parts.push_back(
          fmt::format("{} ({})", quotedName(*key), countOf(key->field.different, "value")));
    }
    guess_.reasons["fields.keys"] = fmt::format(
        "There is a result for each {}. [] gives one total.", absl::StrJoin(parts, " and "));
  }

  void keepCurrenciesApart() {
    if (amount_ == nullptr || std::ranges::any_of(fields().keys, isNamedLikeCurrency)) return;
    // The plainest: currency, and not original_currency.
    const SampledField* currency = bestOf(columns_, [](const SampledField& column) {
      const bool fits = isNamedLikeCurrency(column.name()) && column.field.filled > 0;
      return fits ? kDefaultName - static_cast<int>(column.name().size()) : 0;
    });
    if (currency == nullptr || currency->field.different < 2) return;
    std::string& reason = guess_.reasons["fields.keys"];
    reason = (fields().keys.empty() ? "" : reason + ' ') +
             fmt::format("{} is a key, so that its {} are never added up.", quotedName(*currency),
                         countOf(currency->field.different, "currency", "currencies"));
    fields().keys.push_back(currency->name());
  }

  FieldSettings& fields() { return guess_.pipeline.fields; }

  const SampledFields& columns_;
  Guess guess_;
  const SampledField* eventTime_ = nullptr;
  const SampledField* arrivalTime_ = nullptr;
  const SampledField* amount_ = nullptr;
  std::vector<const SampledField*> id_;
};

}  // namespace

int pointsAsEventTime(const SampledField& column) {
  if (column.isCalled("event_time")) return kDefaultName;
  if (!column.is(FoundField::Kind::Timestamp)) return 0;
  const bool isMetadata = column.name().starts_with('_');
  return 200 + pointsOf(column, kEventTimeHints) + (column.hasTimeOfDay() ? 15 : 0) -
         (isMetadata ? 10 : 0) + (zoneNamedIn(column.name()) ? 8 : 0) -
         (column.hasWord("local") ? 4 : 0) - (column.isFull() ? 0 : 60) -
         (column.field.different > 1 ? 0 : 30);
}

int pointsAsAmount(const SampledField& column) {
  if (column.isCalled("amount")) return kDefaultName;
  if (!column.is(FoundField::Kind::Number)) return 0;
  const bool isSparse = column.field.filled * 4 < std::ssize(column.values);
  const int points = pointsOf(column, kAmountHints) - (column.isFull() ? 0 : isSparse ? 12 : 4);
  const bool isGrandTotal = column.hasWord("total") && points >= 50;
  return points <= 0 ? 0 : points + (column.hasFractions ? 3 : 0) + (isGrandTotal ? 2 : 0);
}

Guess guessFields(const SampledFields& columns) {
  return FieldGuesser(columns).run();
}

// An order may hold a list of items too, but it has a time of its own, and it is not alone.
std::string guessRecordsPath(const SampledRecords& records, const SampledFields& columns) {
  constexpr std::size_t kMoreThanItems = 20;
  if (records.raw.empty() || records.dialect.syntax != Dialect::Syntax::Json ||
      records.dialect.framing == Dialect::Framing::Lengths ||
      records.dialect.envelope != Dialect::Envelope::None || !records.dialect.listPath.empty()) {
    return "";
  }
  const std::string_view document = records.raw[0].bytes;
  const RecordList list = findRecordList(document);
  const bool hasTime = std::ranges::any_of(columns.all, [](const SampledField& column) {
    return column.is(FoundField::Kind::Timestamp);
  });
  const bool isBulk = list.bytes * 2 > document.size() &&
                      (records.raw.size() == 1 || list.objects >= kMoreThanItems);
  return isBulk || !hasTime ? list.path : "";
}

}  // namespace tidemark
