#include "engine/format/csv/table_file.h"

#include "engine/base/text.h"
#include "engine/format/conventions.h"
#include "engine/format/field_reader.h"
#include "engine/format/record_reader.h"

namespace tidemark {

TableFile::TableFile(const std::string& path, const std::vector<std::string>& likelyNames)
    : path_(printable(path)) {
  const StopFlag never = false;
  RecordReader reader(std::make_shared<const InputFile>(path), false);
  reader.open({.fields = {.id = {}, .eventTime = "", .keys = likelyNames, .amount = ""}}, never);
  dialect_ = reader.layout().dialect;
  if (columns().empty()) throw UsageError("{} must be CSV with a header.", path_);

  std::vector<std::string> names{""};
  names.insert(names.end(), columns().begin(), columns().end());
  const std::unique_ptr<FieldReader> cells = makeCsvReader(names, dialect_);
  while (reader.take(batches_.emplace_back(), never) != Flow::Ended) {
    for (const RawRecord& raw : batches_.back().raw) {
      std::vector<FieldValue> values(names.size());
      const std::string_view fault = raw.defect == Defect::Oversize
                                         ? "the row is longer than 8 MiB"
                                         : cells->read(raw.bytes, values, batches_.back().text);
      if (!fault.empty()) throw UsageError("{}, line {}: {}.", path_, raw.line, fault);
      Row& row = rows_.emplace_back(Row{raw.line});
      for (const FieldValue& value : std::span(values).subspan(1))
        row.cells.emplace_back(value.text);
    }
  }
}

Conventions TableFile::conventionsOf(const FieldSettings& fields, Conventions usual) const {
  ConventionCheck check({.fields = fields}, dialect_, usual);
  for (const Batch& batch : batches_) check.add(batch.raw);
  const std::vector<Problem> doubts = check.doubts();
  if (doubts.empty()) return check.found();
  throw UsageError(
      "{} can be read in two ways. {} Or save it with dates like 2026-03-14, and sums with two "
      "decimals.",
      path_, doubts[0].text);
}

}  // namespace tidemark
