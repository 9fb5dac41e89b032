#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

// The JSON between a server and its clients, value by value. wire.h knows the types.

namespace tidemark {

using WireNames = std::vector<std::string>;

// "eventId, key" gives event_id and key.
[[nodiscard]] WireNames wireNamesIn(std::string_view list);

// Writes on one line, and puts the commas in.
class WireWriter {
 public:
  void open(char bracket);
  void close(char bracket) { json_ += bracket; }
  void name(std::string_view member);
  void literal(std::string_view json);
  void integer(std::int64_t value);
  void number(double value);
  // Bytes that are not UTF-8 go as {"base64": ...}, so that a payload arrives exactly.
  void text(std::string_view bytes);

  [[nodiscard]] std::string take() { return std::move(json_); }

 private:
  void separate();

  std::string json_;
};

// Has one value of a document in view. What is not as expected throws, and names its place.
class WireReader {
 public:
  // A request is refused for a member that is not known: a misspelt filter would match everything.
  // An answer may come from a later version, which has more members.
  enum class Of : std::uint8_t { Request, Answer };

  explicit WireReader(Of kind);
  ~WireReader();
  WireReader(const WireReader&) = delete;
  WireReader& operator=(const WireReader&) = delete;

  void load(std::string_view json);

  [[nodiscard]] bool isNull() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::string text() const;
  // The index of the text among `names`.
  [[nodiscard]] std::size_t choice(std::span<const char* const> names) const;
  // Each calls back with an item, or a member and its index among `names`, in view. The first
  // `required` of the names must be there.
  void items(absl::FunctionRef<void()> readItem);
  void members(std::span<const std::string> names, std::size_t required,
               absl::FunctionRef<void(std::size_t)> readMember);

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tidemark
