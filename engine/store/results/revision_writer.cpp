#include "engine/store/results/revision_writer.h"

#include "engine/base/packing.h"
#include "engine/base/text.h"
#include "engine/store/sqlite/bulk_insert.h"

namespace tidemark {

namespace {

std::string measuresAsJson(const Totals& totals, std::span<const Measure> measures) {
  std::string json;
  for (std::size_t at = 0; const Measure& measure : measures) {
    appendJsonString(json += json.empty() ? '{' : ',', measure.name);
    const std::optional<std::string> text = measureText(measure, totals.measure(at++));
    json += ':';
    json += !text ? "null" : isCount(measure.function) ? *text : '"' + *text + '"';
  }
  return json + '}';
}

}  // namespace

void RevisionWriter::add(const Revision& revision, std::int64_t keyNumber,
                         std::span<const Measure> measures) {
  if (revision.id / kRevisionsPerBase != base_.number) findBase(revision);
  const Totals& totals = revision.totals;
  const Window window = revision.windowKey.window;
  rows_.push_back(
      {.id = revision.id,
       .sincePrevious = revision.previous == 0 ? 0 : revision.id - revision.previous,
       .start = window.from - base_.window.from,
       .length = (window.to - window.from) - (base_.window.to - base_.window.from),
       .key = keyNumber,
       .numberAndKind = revision.number * kRevisionKinds + static_cast<int>(revision.kind),
       .count = totals.count,
       .sum = {totals.sum},
       .countDelta = revision.delta.count,
       .sumDelta = {revision.delta.sum},
       .emittedAt = revision.emittedAt - base_.emittedAt,
       .recordsRead = revision.recordsRead - base_.recordsRead});
  if (!measures.empty()) {
    extras_.push_back({revision.id, totals.distinct, revision.delta.distinct, revision.decision,
                       pack(totals.measures), measuresAsJson(totals, measures)});
  } else if (totals.distinct != 0 || revision.delta.distinct != 0 || revision.decision) {
    extras_.push_back({revision.id, totals.distinct, revision.delta.distinct, revision.decision});
  }
  if (rows_.size() == BulkInsert::kRowsAtOnce) flush();
}

void RevisionWriter::findBase(const Revision& revision) {
  base_ = {revision.id / kRevisionsPerBase, revision.windowKey.window, revision.emittedAt,
           revision.recordsRead};
  Statement row = db_.query(
      "SELECT window_start, window_end, emitted_at, records_read FROM revision_bases WHERE id = ?",
      base_.number);
  if (row.next())
    return row.read(base_.window.from, base_.window.to, base_.emittedAt, base_.recordsRead);
  db_.run("INSERT OR FAIL INTO revision_bases VALUES (?, ?, ?, ?, ?)", base_.number,
          base_.window.from, base_.window.to, base_.emittedAt, base_.recordsRead);
}

void RevisionWriter::flush() {
  if (rows_.empty()) return;
  // SQLite numbers the rows, which spares it a search for each.
  static const BulkInsert ofRows(
      "INSERT OR FAIL INTO revision_rows (since_previous, window_start, window_length, key, "
      "number_and_kind, "
      "count, sum, count_delta, sum_delta, emitted_at, records_read)",
      11);
  ofRows.run(db_, rows_, [](Statement& to, const Row& row) {
    to.bindAll(row.sincePrevious, row.start.count(), row.length.count(), row.key, row.numberAndKind,
               row.count, row.sum, row.countDelta, row.sumDelta, row.emittedAt.count(),
               row.recordsRead);
  });
  if (db_.lastInsertedId() != rows_.back().id) db_.failDamaged("some of its revisions are missing");
  rows_.clear();
  static const BulkInsert ofExtras("INSERT OR FAIL INTO revision_extras", 6);
  ofExtras.run(db_, extras_, [](Statement& to, const Extras& row) {
    to.bindAll(row.id, row.distinct, row.distinctDelta, row.decision, Blob{row.measures}, row.json);
  });
  extras_.clear();
}

}  // namespace tidemark
