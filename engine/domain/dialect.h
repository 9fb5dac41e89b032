#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "engine/base/reading_rules.h"
#include "engine/base/time_text.h"
#include "engine/domain/schema_set.h"

// Stores hold the numbers of these enums.

namespace tidemark {

enum class DecimalMark : std::uint8_t { Unknown, Point, Comma };

// How an input's values showed that they are written, where the pipeline does not say.
struct Conventions {
  DateOrder dateOrder = DateOrder::Unknown;
  DecimalMark decimalMark = DecimalMark::Unknown;
  bool madeUp = false;        // most of its arrival times are yet to come, so they are believed
  std::string currencyField;  // one that is named like a currency, and is no key

  static auto packed(auto& self) {
    return std::tie(self.dateOrder, self.decimalMark, self.madeUp, self.currencyField);
  }
};

// How a source's bytes are laid out. It is decided once and stored with the source, so that a
// stored record is always read the same way.
struct Dialect {
  enum class Syntax : std::uint8_t { Json, Csv };
  // Of JSON: an object on each line, objects one after another, or the items of lists. The last
  // is for the records of an Avro file: see avro_container.h.
  enum class Framing : std::uint8_t { Lines, Objects, List, Lengths };
  // What is around each payload: the JSON of kcat and rpk, the labels of kafka-console-consumer,
  // or what `tidemark record` writes of a store.
  enum class Envelope : std::uint8_t { None, Json, Consumer, ConsumerWithoutOffsets, Journal };

  Syntax syntax = Syntax::Json;
  char separator = ',';
  std::vector<std::string> columns;
  std::vector<std::string> titles;  // the lines above the header, which a joined export repeats
  bool windows1252 = false;         // how a cell that is not UTF-8 is read

  Framing framing = Framing::Lines;
  std::vector<std::string> listPath;  // the keys that lead to the list, if objects wrap it
  std::string opening;  // the text around a record's first brace, to go on after a broken one
  Envelope envelope = Envelope::None;

  Conventions conventions;
  ReadingRules rules = kLatestRules;
  // Of CSV: where a row has its time, and one such time. They tell a row from a line of a cell.
  std::optional<std::int64_t> timeColumn;
  std::string timeExample;
  std::string topics;  // that its records with offsets are from: see TopicList
  // Instead of `listPath`, if the fields around the list are wanted: each document is framed whole,
  // and then split at this path.
  std::string itemPath;
  // Of its records that are Avro or Protobuf. Any others are read by `syntax`.
  SchemaSet schemas;

  [[nodiscard]] bool hasOffsets() const {
    return envelope == Envelope::Json || envelope == Envelope::Consumer;
  }
  static Dialect storedDefaults() { return {.rules = ReadingRules::Format1}; }
  static auto packed(auto& self) {
    return std::tie(self.syntax, self.separator, self.columns, self.titles, self.windows1252,
                    self.framing, self.listPath, self.opening, self.envelope, self.conventions,
                    self.rules, self.timeColumn, self.timeExample, self.topics, self.itemPath,
                    self.schemas);
  }
};

}  // namespace tidemark
