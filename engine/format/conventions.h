#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/domain/batch.h"
#include "engine/format/currency_check.h"
#include "engine/format/field_map.h"
#include "engine/format/numeric_times.h"
#include "engine/format/problem.h"

namespace tidemark {

// What the inputs of a store have shown, the latest first. Nothing if it has had none.
[[nodiscard]] std::optional<Conventions> conventionsOf(const std::vector<StoredSource>& stored);

// Finds out from an input's values which of day and month comes first, and what the decimal mark
// is, wherever neither the pipeline nor the dialect says so already.
class ConventionCheck {
 public:
  // `ofStore` holds where the input shows nothing of its own. A new store has none.
  ConventionCheck(const Pipeline& pipeline, const Dialect& dialect,
                  std::optional<Conventions> ofStore = {});

  void add(std::span<const RawRecord> records);

  // Whether it has seen enough to stop looking.
  [[nodiscard]] bool isDecided() const;
  // Whether more records could show that arrival times in the future are, or are not, the rule.
  [[nodiscard]] bool mayBeMadeUp() const;
  [[nodiscard]] Conventions found() const;
  // As settings, for a source that keeps no conventions.
  void writeInto(FieldSettings& fields) const;
  // What the records leave open. Each stops a run.
  [[nodiscard]] std::vector<Problem> doubts() const;
  // Throws SettingsNeeded for the first of them.
  void requireNoDoubt(const std::string& file) const;
  // What was found, if it is worth telling; each follows the file's name.
  [[nodiscard]] std::vector<std::string> remarks() const;

 private:
  struct Tally {
    std::int64_t count = 0;
    std::string first;
    std::int64_t firstPlace = 0;

    void add(std::string_view value, const RawRecord& raw);
  };
  // Values that read only the one way, only the other, or both ways and differently.
  struct Evidence {
    Tally one;
    Tally other;
    Tally both;

    [[nodiscard]] std::int64_t telling() const { return one.count + other.count; }
    [[nodiscard]] bool isSplit() const;
  };

  void noteDate(std::string_view text, const RawRecord& raw);
  void noteFirstRecord(const Mapping& mapping, const RawRecord& raw);
  void noteNumbers(const Mapping& mapping, const RawRecord& raw);
  void noteAmount(const FieldValue& value, const RawRecord& raw);
  [[nodiscard]] const Tally& openAmounts() const;
  [[nodiscard]] bool datesAreDecided() const;
  [[nodiscard]] bool datesAreInDoubt() const;
  [[nodiscard]] bool amountsAreInDoubt() const;
  [[nodiscard]] Problem dateDoubt() const;
  [[nodiscard]] Problem numericTimeDoubt() const;
  [[nodiscard]] Problem amountDoubt() const;
  [[nodiscard]] std::string quote(const Tally& tally) const;

  FieldMap fields_;
  Dialect dialect_;
  std::optional<Conventions> ofStore_;
  CurrencyCheck currencies_;
  const RawRecord* current_ = nullptr;
  Time latestArrival_;  // that can be true
  std::int64_t records_ = 0;
  bool hasOffsets_ = false;

  Evidence dates_;               // day first, month first
  Tally dottedDates_;            // that could be either
  bool hasDottedDates_ = false;  // of any kind
  std::int64_t numericDates_ = 0;
  std::int64_t eventTimes_ = 0;
  NumericTimes numericTimes_;
  Tally likeDates_;

  // Of the first records.
  std::int64_t arrivals_ = 0;
  std::int64_t futureArrivals_ = 0;
  std::int64_t nonZeroAmounts_ = 0;
  Tally ruinedAmounts_;  // by rounding

  Evidence amounts_;  // point, comma
  Tally threeDecimals_;
  std::int64_t textAmounts_ = 0;
  std::int64_t numberAmounts_ = 0;
};

}  // namespace tidemark
