#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "engine/base/error.h"
#include "engine/format/field_reader.h"

namespace tidemark {

// The message is the cause of the record's entry.
class MalformedRecord : public Error {
 public:
  using Error::Error;
};

// Takes a record's values as JSON would have them. One picks out a pipeline's fields, and another
// prints them all, so what is counted and what is shown cannot differ.
class ValueSink {
 public:
  // Where a value lies. Nothing is told of those that are unwanted, or of what is inside them.
  using Place = std::uint32_t;
  static constexpr Place kUnwanted = 0;
  static constexpr Place kRecord = 1;

  virtual ~ValueSink() = default;

  // `id` is small, and stands for the same name throughout a schema.
  [[nodiscard]] virtual Place field(Place object, std::size_t id, std::string_view name) = 0;
  [[nodiscard]] virtual Place key(Place map, std::string_view key) = 0;
  [[nodiscard]] virtual Place item(Place list, std::size_t index) = 0;

  // Each place that is wanted gets either a value, or a bracket and later its closing one.
  virtual void put(Place place, const FieldValue& value) = 0;
  virtual void open(Place place, char bracket) = 0;
  virtual void close(char bracket) = 0;
};

// Keeps the time and the memory that a record takes in proportion to its size.
class WalkLimits {
 public:
  static constexpr int kDeepest = 100;
  static constexpr std::size_t kMostValues = 1'000'000;

  // Some values take no bytes, so a few bytes could stand for any number of them.
  explicit WalkLimits(std::size_t bytes, std::size_t most = kMostValues)
      : left_(std::min(10'000 + (8 * bytes), most)) {}

  void countValue() {
    if (left_-- == 0) throw MalformedRecord("the record has too many values");
  }
  static void checkDepth(int depth) {
    if (depth > kDeepest) throw MalformedRecord("the record is nested more than 100 levels deep");
  }

 private:
  std::size_t left_;
};

// The bytes of one record, without the id of its schema.
struct EncodedRecord {
  std::string_view body;
  // What followed that id in a header, if it was in one. Protobuf says there which message it is.
  std::optional<std::string_view> afterIdInHeader;
  bool namesSchema = false;
};

class FieldPicker;

// Reads the records of one schema. One thread at a time may use it.
class SchemaWalker {
 public:
  virtual ~SchemaWalker() = default;

  // Checks all of the record, wanted or not. Throws MalformedRecord.
  virtual void walk(const EncodedRecord& record, ValueSink& sink) = 0;
  // The same, for a sink that can begin again, which may allow a quicker way.
  virtual void pick(const EncodedRecord& record, FieldPicker& picker) = 0;
};

}  // namespace tidemark
