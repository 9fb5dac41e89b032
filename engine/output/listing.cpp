#include "engine/output/listing.h"

#include "engine/output/columns.h"
#include "engine/output/fields.h"

namespace tidemark {

template <class Row>
Listing<Row>::Listing(std::ostream& out, Format format, Pipeline pipeline)
    : format_(format), pipeline_(std::move(pipeline)) {
  switch (format) {
    case Format::Table: writer_ = makeTableWriter(out); break;
    case Format::Json: writer_ = makeJsonWriter(out); break;
    case Format::Csv:
    case Format::ExactCsv:
      writer_ =
          makeCsvWriter(out, format, [&](RowWriter& csv) { Fields(csv, pipeline_).put(Row()); });
  }
}

template <class Row>
Listing<Row>::~Listing() = default;

template <class Row>
void Listing<Row>::add(const Row& row) {
  if (format_ == Format::Table) {
    Columns(*writer_, pipeline_).put(row);
  } else {
    Fields(*writer_, pipeline_).put(row);
  }
  writer_->endRow();
}

template <class Row>
std::int64_t Listing<Row>::finish() {
  return writer_->finish();
}

template class Listing<Result>;
template class Listing<RollUp>;
template class Listing<Revision>;
template class Listing<Entry>;
template class Listing<EntryGroup>;
template class Listing<Proposal>;
template class Listing<ResultChange>;
template class Listing<AuditRecord>;
template class Listing<ApprovalRequest>;
template class Listing<ResultBalance>;
template class Listing<Alert>;
template class Listing<CountedEvent>;
template class Listing<ValueGroup>;
template class Listing<ComparedRow>;

}  // namespace tidemark
