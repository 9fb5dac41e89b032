#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/input/field_map.h"
#include "engine/input/problem.h"

namespace tidemark {

// Finds out from an input's values which of day and month comes first, and what the decimal mark
// is, wherever neither the pipeline nor the dialect says so already.
class ConventionCheck {
 public:
  ConventionCheck(const Pipeline& pipeline, const Dialect& dialect);

  void add(std::span<const RawRecord> records);

  // Whether it has seen enough to stop looking.
  [[nodiscard]] bool isSettled() const;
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
  void noteNumericTime(std::string_view text, const RawRecord& raw);
  void noteAmount(const FieldValue& value, const RawRecord& raw);
  [[nodiscard]] const Tally& openAmounts() const;
  [[nodiscard]] bool datesAreSettled() const;
  [[nodiscard]] bool datesAreInDoubt() const;
  [[nodiscard]] bool amountsAreInDoubt() const;
  [[nodiscard]] Problem dateDoubt() const;
  [[nodiscard]] Problem numericTimeDoubt() const;
  [[nodiscard]] Problem amountDoubt() const;
  [[nodiscard]] std::string quote(const Tally& tally) const;

  FieldMap fields_;
  Dialect dialect_;
  std::int64_t records_ = 0;
  bool hasOffsets_ = false;

  Evidence dates_;               // day first, month first
  Tally dottedDates_;            // that could be either
  bool hasDottedDates_ = false;  // of any kind
  std::int64_t numericDates_ = 0;
  std::int64_t eventTimes_ = 0;
  Tally serialTimes_;
  Tally compactTimes_;

  Evidence amounts_;  // point, comma
  Tally threeDecimals_;
  std::int64_t textAmounts_ = 0;
  std::int64_t numberAmounts_ = 0;
};

}  // namespace tidemark
