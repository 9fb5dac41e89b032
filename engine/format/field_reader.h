#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/text_arena.h"
#include "engine/domain/dialect.h"

namespace tidemark {

// The place of a field in the list of names that a FieldReader is made with.
using Slot = std::size_t;
// That list starts with an empty name, whose value is always absent.
inline constexpr Slot kNoField = 0;

inline constexpr std::string_view kUnclosedQuoteCause = "a quote is never closed";
inline constexpr std::string_view kNoListCause = "the document has no list under source.records";

struct FieldValue {
  // A Literal is a JSON number, true or false, or the word NULL in CSV. A Compound is an object or
  // a list: its text is empty, and lies at its first bracket. Those from Pending on never leave
  // FieldMap: a value that it has yet to work out, and three that it has yet to write as text. An
  // Instant is `number` milliseconds since the epoch, and a Scaled is `number` with `scale` places.
  enum class Kind : std::uint8_t {
    Absent,
    Null,
    Text,
    Literal,
    Compound,
    Pending,
    Evaluated,
    Instant,
    Scaled
  };

  std::string_view text;
  Kind kind = Kind::Absent;
  std::uint8_t scale = 0;
  int distance = 0;  // of its key from the name: objects gone through, and other spellings
  std::int64_t number = 0;

  [[nodiscard]] bool isUnspelled() const { return kind >= Kind::Instant; }
  void set(Kind newKind, std::string_view newText = {}) {
    kind = newKind;
    text = newText;
  }
};

// Finds named fields in the records of one syntax. Batch::kPadding bytes must follow a record.
class FieldReader {
 public:
  virtual ~FieldReader() = default;

  // Sets the `values` that the record has; all must be absent at first. Returns why the record
  // cannot be parsed, or nothing. All text is constant, or points into `record` or `text`.
  [[nodiscard]] virtual std::string_view read(std::string_view record, std::span<FieldValue> values,
                                              TextArena& text) = 0;

  // A short cut: the text that read() gives unless it fails, or nothing if that is hard to tell.
  [[nodiscard]] virtual std::string_view glance(std::string_view record, Slot slot) = 0;
  // A short cut: false only if none of these records has the field.
  [[nodiscard]] virtual bool mayHold(std::string_view records, Slot slot) = 0;

  // Every field of a record that read() accepts, as a pipeline would name it.
  [[nodiscard]] virtual std::vector<std::string> namesIn(std::string_view record) = 0;
};

[[nodiscard]] std::unique_ptr<FieldReader> makeJsonReader(const std::vector<std::string>& names);
[[nodiscard]] std::unique_ptr<FieldReader> makeCsvReader(const std::vector<std::string>& names,
                                                         const Dialect& dialect);

[[nodiscard]] inline std::unique_ptr<FieldReader> makeFieldReader(
    const std::vector<std::string>& names, const Dialect& dialect) {
  return dialect.syntax == Dialect::Syntax::Csv ? makeCsvReader(names, dialect)
                                                : makeJsonReader(names);
}

}  // namespace tidemark
