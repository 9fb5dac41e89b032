#pragma once

#include <string>
#include <string_view>

// For the envelopes of Kafka dumps. kcat copies a payload's bytes into its JSON whether or not they
// are UTF-8, and simdjson would refuse the offset along with them.

namespace tidemark {

// Goes through the members of one object, without looking inside their values.
class JsonMembers {
 public:
  explicit JsonMembers(std::string_view object);

  // False at the end, or where the text stops being an object.
  bool advance();
  [[nodiscard]] std::string_view key() const { return key_; }      // without its quotes
  [[nodiscard]] std::string_view value() const { return value_; }  // as it is written
  // After the last advance(): whether all of the text was one object.
  [[nodiscard]] bool wasWhole() const { return rest_ == "}"; }

 private:
  bool take(char wanted);

  std::string_view rest_;
  char before_ = '{';  // what must come before the next key
  std::string_view key_;
  std::string_view value_;
};

// Appends the text of a JSON string that is given with its quotes. False for a bad escape.
[[nodiscard]] bool appendUnescaped(std::string& out, std::string_view quoted);

// The same for the items of one list.
class JsonItems {
 public:
  explicit JsonItems(std::string_view list);

  bool advance();
  [[nodiscard]] std::string_view value() const { return value_; }
  [[nodiscard]] bool wasWhole() const { return rest_ == "]"; }

 private:
  std::string_view rest_;
  char before_ = '[';
  std::string_view value_;
};

}  // namespace tidemark
