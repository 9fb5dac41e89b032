#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>

#include "engine/output/listing.h"

namespace tidemark {

enum class ValueKind : std::uint8_t {
  Text,     // may be anyone's, so each form makes it harmless
  Prose,    // text that a table shortens to fit
  Literal,  // a number, true or false; a table aligns it to the right
  Exact,    // a decimal, which JSON quotes so that no reader makes a float of it
  Null,
  Absent,  // JSON leaves it out
};

enum class Nest : std::uint8_t {
  Object,     // CSV puts its name before its members': before_count
  KeyObject,  // an object whose members keep their names in CSV
  Measures,   // CSV puts before its members' names only those of the objects around it
  List,       // of objects; CSV leaves it out
};

// Takes rows cell by cell. Every row of a table or of CSV has the same cells in the same order.
class RowWriter {
 public:
  explicit RowWriter(std::ostream& out) : out_(out) {}
  virtual ~RowWriter() = default;
  RowWriter(const RowWriter&) = delete;
  RowWriter& operator=(const RowWriter&) = delete;

  virtual void put(std::string_view name, ValueKind kind, std::string_view text) = 0;
  virtual void open(std::string_view /*name*/, Nest /*nest*/) {}
  virtual void close() {}
  // Whether an object may have other members in each row.
  [[nodiscard]] virtual bool nests() const { return false; }

  void endRow();
  // Returns the number of rows. Throws if the stream failed.
  std::int64_t finish();

 protected:
  virtual void writeRow() = 0;
  virtual void writeRest() {}
  void write(std::string_view text);

 private:
  std::ostream& out_;
  std::int64_t rows_ = 0;
};

using RowFiller = std::function<void(RowWriter&)>;

[[nodiscard]] std::unique_ptr<RowWriter> makeJsonWriter(std::ostream& out);
// The header comes from `anyRow`, so that it is there even if no row follows.
[[nodiscard]] std::unique_ptr<RowWriter> makeCsvWriter(std::ostream& out, Format format,
                                                       const RowFiller& anyRow);
[[nodiscard]] std::unique_ptr<RowWriter> makeTableWriter(std::ostream& out);

// One row of CSV or JSON.
void writeOnlyRow(std::ostream& out, Format format, const RowFiller& row);

// Flushes `out`, and throws Error if anything that was written to it is lost.
void finishOutput(std::ostream& out);

// In a terminal's columns, for text that is already printable.
[[nodiscard]] std::size_t displayWidth(std::string_view text);

}  // namespace tidemark
