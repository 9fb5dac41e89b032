#include "engine/output/row_writer.h"

#include <cerrno>
#include <ostream>
#include <system_error>

#include "engine/base/error.h"

namespace tidemark {

void RowWriter::endRow() {
  writeRow();
  ++rows_;
}

std::int64_t RowWriter::finish() {
  writeRest();
  finishOutput(out_);
  return rows_;
}

void RowWriter::write(std::string_view text) {
  if (!(out_ << text)) finishOutput(out_);
}

void writeOnlyRow(std::ostream& out, Format format, const RowFiller& row) {
  const auto writer =
      format == Format::Json ? makeJsonWriter(out) : makeCsvWriter(out, format, row);
  row(*writer);
  writer->endRow();
  writer->finish();
}

void finishOutput(std::ostream& out) {
  if (out.flush()) return;
  throw Error("Cannot write the output: {}. What was written is incomplete.",
              std::generic_category().message(errno == 0 ? EIO : errno));
}

}  // namespace tidemark
