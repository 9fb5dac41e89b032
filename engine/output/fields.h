#pragma once

#include <optional>

#include "engine/api/comparison.h"
#include "engine/api/events.h"
#include "engine/api/explanation.h"
#include "engine/api/roll_up.h"
#include "engine/config/pipeline.h"
#include "engine/domain/health.h"
#include "engine/health/diagnosis.h"
#include "engine/output/row_writer.h"

// What programs read: the fields of CSV and JSON. Scripts depend on these names, so a field may be
// added, and is never renamed or removed. docs/output.md lists them.

namespace tidemark {

// Puts typed values into a row. An empty optional is null.
class Fields {
 public:
  Fields(RowWriter& writer, const Pipeline& pipeline) : writer_(writer), pipeline_(pipeline) {}

  void text(std::string_view name, std::optional<std::string_view> value);
  void textOrNull(std::string_view name, std::string_view value);  // null if it is empty
  void number(std::string_view name, std::optional<std::int64_t> value);
  void flag(std::string_view name, bool value);
  void ratio(std::string_view name, std::optional<double> value);
  void time(std::string_view name, std::optional<Time> value);
  void millis(std::string_view name, std::optional<Duration> value);
  // Nothing, if the pipeline has no amounts.
  void amount(std::string_view name, std::optional<Decimal> value);
  // Nothing, if the pipeline counts no distinct values.
  void distinct(std::string_view name, std::int64_t value);
  // Of one key: a count and a sum.
  void totals(std::string_view name, const Totals& value);
  // Nothing, if the pipeline has no measures. Distinct counts are null unless `withDistinct`.
  void measures(const Totals& value, bool withDistinct = true);
  void key(const std::optional<Key>& value);

  void object(std::string_view name, const auto& putMembers) {
    writer_.open(name, Nest::Object);
    putMembers();
    writer_.close();
  }
  void list(std::string_view name, const auto& items, const auto& putItem) {
    writer_.open(name, Nest::List);
    for (const auto& item : items) object({}, [&] { putItem(item); });
    writer_.close();
  }

  void put(const FateCounts& fates);
  void put(const UnitTotals& totals);
  void put(const RollUp& row);
  void put(const Revision& revision);
  void put(const Result& result);
  void put(const Entry& entry);
  void put(const EntryGroup& group);
  void put(const Proposal& proposal);
  void put(const ResultChange& change);
  void put(const Effect& effect);
  // These come last in a row, so that the columns of CSV keep their places.
  void putExclusion(const Effect& effect);
  void put(const AuditRecord& record);
  void put(const ApprovalRequest& request);
  void put(const TracedCopy& copy);
  void put(const ResultBalance& row);
  void put(const Alert& alert);
  void put(const CountedEvent& event);
  void put(const ValueGroup& group);
  void put(const ComparedRow& row);
  void put(const Diagnosis& problem);

 private:
  void cell(std::string_view name, ValueKind kind, const std::optional<std::string>& value);
  void window(std::optional<Window> value);
  void windowKey(const std::optional<WindowKey>& value);
  void windowTotals(std::string_view name, const Totals& value);
  void payload(const std::string& name, std::optional<std::string_view> bytes,
               const std::optional<std::string>& received = {});
  void decision(std::optional<AuditId> id);

  RowWriter& writer_;
  const Pipeline& pipeline_;
  Units units_{pipeline_};
};

// CSV or JSON of one row for each item, which `putRow(fields, item)` fills.
template <class Item>
void writeFieldRows(std::ostream& out, Format format, const Pipeline& pipeline,
                    const std::vector<Item>& items, const auto& putRow) {
  const auto fill = [&](RowWriter& row, const Item& item) {
    Fields fields(row, pipeline);
    putRow(fields, item);
  };
  const std::unique_ptr<RowWriter> writer =
      format == Format::Json
          ? makeJsonWriter(out)
          : makeCsvWriter(out, format, [&](RowWriter& row) { fill(row, Item()); });
  for (const Item& item : items) {
    fill(*writer, item);
    writer->endRow();
  }
  writer->finish();
}

}  // namespace tidemark
