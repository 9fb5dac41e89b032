#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "engine/format/schema/typed_values.h"

namespace tidemark {

// Reads the messages that Kafka Connect's JSON converter writes with their schema. One thread at a
// time may use it.
class ConnectJson {
 public:
  // A short cut: false only if the record is no such message.
  [[nodiscard]] static bool mayBe(std::string_view record) {
    const std::size_t quote = record.starts_with("{\"") ? 1 : record.find_first_not_of("{ \t\r\n");
    if (quote >= record.size()) return false;
    record.remove_prefix(quote);
    return record.starts_with("\"schema\"") || record.starts_with("\"payload\"");
  }

  // Its payload, with the times and decimals that the schema names spelled out. Nothing unless the
  // record has a schema and a payload and no more. It lasts until the next call.
  [[nodiscard]] std::optional<std::string_view> payloadOf(std::string_view record);

  struct Type {
    Meaning meaning;
    // Those that have a meaning in them: a struct's fields, or under "" the items or the values.
    std::map<std::string, std::unique_ptr<Type>, std::less<>> parts;
    bool isStruct = false;
  };

 private:
  void convert(const Type* type, std::string_view json);
  [[nodiscard]] std::optional<FieldValue> spell(const Meaning& meaning, std::string_view json);

  std::map<std::string, std::unique_ptr<Type>, std::less<>> schemas_;  // null if it names nothing
  ValueSpeller speller_;
  std::string converted_;
  bool isWellFormed_ = true;
};

}  // namespace tidemark
