#pragma once

#include <optional>

#include "engine/api/comparison.h"
#include "engine/api/events.h"
#include "engine/api/explanation.h"
#include "engine/api/roll_up.h"
#include "engine/config/pipeline.h"
#include "engine/output/row_writer.h"

// What people read: the columns of tables. Unlike fields, these are free to change.

namespace tidemark {

class Columns {
 public:
  Columns(RowWriter& writer, const Pipeline& pipeline) : writer_(writer), pipeline_(pipeline) {}

  void text(std::string_view heading, std::string_view value);
  void prose(std::string_view heading, std::string_view value);
  void figure(std::string_view heading, std::string_view value);
  void count(std::string_view heading, std::int64_t value);
  // With the unit of `key`. Nothing, if the pipeline has no amounts.
  void amount(std::string_view heading, std::optional<Decimal> value, std::string_view key);
  void measures(const Totals& totals, bool withDistinct = true);
  // Nothing, if the pipeline counts no distinct values.
  void distinct(std::string_view heading, std::int64_t value);
  // To the second.
  void time(std::string_view heading, std::optional<Time> value);
  void key(const std::optional<Key>& value);

  void put(const Revision& revision);
  void put(const Result& result);
  void put(const RollUp& row);
  void put(const Entry& entry);
  void put(const EntryGroup& group);
  void put(const Proposal& proposal);
  void put(const ResultChange& change);
  void put(const AuditRecord& record);
  void put(const ApprovalRequest& request);
  void put(const ResultBalance& row);
  void put(const Alert& alert);
  void put(const CountedEvent& event);
  void put(const ValueGroup& group);
  void put(const ComparedRow& row);

 private:
  void windowKey(const WindowKey& value);
  void beforeAndAfter(const Key& key, const Totals& before, const Totals& after);

  RowWriter& writer_;
  const Pipeline& pipeline_;
  Units units_{pipeline_};
};

// A table of one row for each item, which `putRow(columns, item)` fills.
void writeTable(std::ostream& out, const Pipeline& pipeline, const auto& items,
                const auto& putRow) {
  const std::unique_ptr<RowWriter> writer = makeTableWriter(out);
  Columns columns(*writer, pipeline);
  for (const auto& item : items) {
    putRow(columns, item);
    writer->endRow();
  }
  writer->finish();
}

}  // namespace tidemark
