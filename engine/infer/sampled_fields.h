#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/infer/sample.h"
#include "engine/infer/sampled_records.h"

namespace tidemark {

// In lower case: S.Device.ID gives s, device, id. The name of a type that wraps the value, as in
// total.$numberDecimal, is left out.
[[nodiscard]] std::vector<std::string> wordsOf(std::string_view name);

// One field, across the sampled events.
struct SampledField {
  FoundField field;
  std::vector<std::string> words;        // of its name
  std::vector<std::string_view> values;  // empty where there is none
  std::vector<Time> times;               // if it is of times; kDistantPast where there is none
  bool hasFractions = false;             // if it is of numbers

  [[nodiscard]] const std::string& name() const { return field.name; }
  [[nodiscard]] bool is(FoundField::Kind kind) const { return field.kind == kind; }
  // `choices` are words with spaces between them. One that ends in * stands for all that begin so.
  [[nodiscard]] bool hasWord(std::string_view choices) const;
  [[nodiscard]] bool endsWithWord(std::string_view choices) const;
  [[nodiscard]] bool isCalled(std::string_view name) const;
  [[nodiscard]] bool hasTimeOfDay() const;
  // Whether it has a value in nearly all events.
  [[nodiscard]] bool isFull() const { return field.filled * 10 >= std::ssize(values) * 9; }
};

// It points into the records that it was made of.
struct SampledFields {
  // Of the records that pass the filter of `expressions`, with its computed fields in place of
  // those that are `replaced`.
  explicit SampledFields(const SampledRecords& records, const Pipeline& expressions = {},
                         const std::vector<std::string>& replaced = {});

  std::vector<SampledField> all;
  std::size_t rows = 0;
  bool hasTimestamps = false;  // from Kafka

 private:
  TextArena text_;
};

}  // namespace tidemark
