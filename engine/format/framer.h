#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <tuple>

#include "engine/base/error.h"
#include "engine/domain/dialect.h"
#include "engine/domain/record.h"

namespace tidemark {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
// A framer needs no more than this to tell where a record ends, or that it is too long.
inline constexpr std::size_t kLongestFrame = kMaxRecordBytes + 2;

// Where a place in a JSON document lies from its list of records. The default is inside the list.
struct Nesting {
  std::int64_t toEnter = 0;  // brackets on the way to the list
  std::int64_t toLeave = 0;  // brackets that lead elsewhere, and are open

  static auto packed(auto& self) { return std::tie(self.toEnter, self.toLeave); }
};

// The next bytes of an input: a record and what ends it, or bytes that lie between records.
struct Frame {
  std::size_t length = 0;  // 0 if more must be read to tell, or if the record is oversize
  std::size_t recordLength = 0;
  std::int64_t lineEnds = 0;
  Defect defect = Defect::None;
};

// What may come after the bytes in hand.
enum class Sequel : std::uint8_t {
  More,
  Nothing,
  AnotherRun  // a stream has ended, and its unfinished last line will be sent again
};

// The rest of an input cannot be cut into records. The message goes on from "Line 12 of FILE".
class FramingError : public Error {
 public:
  using Error::Error;
};

// Finds where the records of one dialect end. That never depends on how the bytes came in.
class Framer {
 public:
  struct Skipped {
    std::size_t length = 0;
    bool reachedEnd = false;
  };

  virtual ~Framer() = default;

  // `rest` is not empty, and at most kLongestFrame long.
  [[nodiscard]] virtual Frame next(std::string_view rest, Sequel sequel) = 0;
  // After an oversize frame: how much of `rest` belongs to that record, beginning with its start.
  [[nodiscard]] virtual Skipped skipOversize(std::string_view rest);

  [[nodiscard]] virtual Nesting nesting() const { return {}; }
  // Whether the input would be cut off if it ended here.
  [[nodiscard]] virtual bool awaitsClosing() const { return false; }
};

[[nodiscard]] std::unique_ptr<Framer> makeFramer(const Dialect& dialect, Nesting start);
[[nodiscard]] std::unique_ptr<Framer> makeCsvFramer(const Dialect& dialect);
[[nodiscard]] std::unique_ptr<Framer> makeJsonFramer(const Dialect& dialect, Nesting start);

// The line that `rest` starts with. A blank one is no record, and nor is a byte order mark, which
// joined files have in the middle.
[[nodiscard]] Frame frameLine(std::string_view rest, Sequel sequel);
// The first `length` bytes of `rest`, which are one record of any number of lines.
[[nodiscard]] Frame frameLines(std::string_view rest, std::size_t length);

// kafka-console-consumer begins a record with CreateTime:, Partition: or the like.
[[nodiscard]] bool hasConsumerLabel(std::string_view line);

// What Kafka's tools print besides the records, which is often saved along with them.
[[nodiscard]] bool isToolTalk(std::string_view line);

// The Schema Registry's serialisers put a NUL and four bytes of any value before a payload.
inline constexpr std::size_t kSchemaPrefixBytes = 5;
[[nodiscard]] constexpr bool startsWithSchemaPrefix(std::string_view text) {
  return text.size() > kSchemaPrefixBytes && text[0] == '\0' && text[kSchemaPrefixBytes] == '{';
}

}  // namespace tidemark
