#include "engine/output/review_reports.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "engine/output/columns.h"
#include "engine/output/fields.h"

namespace tidemark {
namespace {

std::string inUtc(std::optional<Time> time) {
  return time ? describeTime(*time) + " UTC" : "";
}

std::string amountOrNothing(std::optional<Decimal> amount, const Key& key,
                            const Pipeline& pipeline) {
  return amount && pipeline.hasAmounts() ? Units(pipeline).describe(*amount, key) : "";
}

// Writes the forms for programs, and returns false if `out` wants the one for people.
bool writeAsData(const ReportOutput& out, const std::vector<ResultChange>& changes,
                 const std::function<void(Fields&)>& putHead) {
  if (out.format == Format::Csv || out.format == Format::ExactCsv)
    writeListing(out.stream, out.format, out.pipeline, changes);
  if (out.format == Format::Json) {
    writeOnlyRow(out.stream, out.format, [&](RowWriter& writer) {
      Fields fields(writer, out.pipeline);
      putHead(fields);
      fields.list("changes", changes, [&](const ResultChange& change) { fields.put(change); });
    });
  }
  return out.format != Format::Table;
}

// Why some entries were not decided as asked.
void writeTallies(std::ostream& out, const Effect& effect) {
  const auto writeEach = [&](std::string_view outcome, const std::vector<Tally>& tallies) {
    for (const Tally& tally : tallies) {
      out << fmt::format("  {} {}: {}\n", describeCount(tally.entries), outcome,
                         printable(tally.what));
    }
  };
  writeEach("kept pending", effect.held);
  writeEach("skipped", effect.skipped);
}

void writeBalance(const ReportOutput& out, const std::string& unit, const Balance& balance) {
  std::vector<std::pair<std::string, Totals>> lines{{"Batch total", balance.batch}};
  for (std::size_t index = 0; index < balance.shares.size(); ++index) {
    const auto share = static_cast<Share>(index);
    const bool always = share == Share::Published || share == Share::Unexplained;
    if (!always && balance[share] == Totals()) continue;
    lines.emplace_back(
        fmt::format("{} {}", share == Share::Published ? '=' : '+', describeShare(share)),
        balance[share]);
  }
  writeTable(out.stream, out.pipeline, lines, [&](Columns& columns, const auto& line) {
    columns.text("", line.first);
    columns.count("Count", line.second.count);
    if (out.pipeline.hasAmounts())
      columns.figure("Sum", withUnit(describeAmount(line.second.sum), unit));
  });
}

void writeRowsThatDiffer(const ReportOutput& out, const std::vector<ResultBalance>& rows) {
  const auto differs = [](const ResultBalance& row) {
    return row.balance.unreadable > 0 ||
           std::any_of(row.balance.shares.begin() + 1, row.balance.shares.end(),
                       [](const Totals& share) { return share != Totals(); });
  };
  const std::int64_t differing = std::ranges::count_if(rows, differs);
  out.stream << fmt::format("\nRows that differ from what is published: {} of {}.\n",
                            describeCount(differing), describeCount(std::ssize(rows)));
  Listing<ResultBalance> listing(out.stream, out.format, out.pipeline);
  for (const ResultBalance& row : rows) {
    if (differs(row)) listing.add(row);
  }
  listing.finish();
}

}  // namespace

void writeEntry(const ReportOutput& out, const Entry& entry) {
  if (out.format != Format::Table) {
    writeListing<Entry>(out.stream, out.format, out.pipeline, {entry});
    return;
  }
  writeFacts(out.stream,
             {{"Entry", std::to_string(entry.id)},
              {"Reason", std::string(nameOf(entry.reason))},
              {"Status", std::string(nameOf(entry.status))},
              {"Decision", entry.decision ? std::to_string(*entry.decision) : ""},
              {"Detail", entry.detail},
              {"Event id", entry.eventId.value_or("")},
              {"Event time", inUtc(entry.eventTime)},
              {"Arrived", inUtc(entry.arrivedAt)},
              {"Window", entry.window ? describeRange(*entry.window) + " UTC" : ""},
              {"Key", entry.key ? describeKey(*entry.key) : ""},
              {"Amount", amountOrNothing(entry.amount, entry.key.value_or(""), out.pipeline)},
              {"Partition", entry.partition.value_or("")},
              {"Origin", entry.origin},
              {"Payload", entry.payload},
              {"Amended to", entry.amendedPayload.value_or("")}});
}

void writeTrace(const ReportOutput& out, const std::vector<TracedCopy>& copies) {
  if (out.format != Format::Table) {
    writeFieldRows(out.stream, out.format, out.pipeline, copies,
                   [](Fields& fields, const TracedCopy& copy) { fields.put(copy); });
    return;
  }
  for (const TracedCopy& copy : copies) {
    if (&copy != copies.data()) out.stream << '\n';
    std::string fate(nameOf(copy.fate));
    if (copy.entry) {
      fate += fmt::format(" as {}: entry {}, {}", nameOf(copy.entry->reason), copy.entry->id,
                          nameOf(copy.entry->status));
    }
    out.stream << printable(copy.story) << '\n';
    writeFacts(out.stream,
               {{"  Fate", fate},
                {"  Origin", copy.origin},
                {"  Event time", inUtc(copy.eventTime)},
                {"  Arrived", inUtc(copy.arrivedAt)},
                {"  Window", copy.windowKey ? describeRange(copy.windowKey->window) + " UTC" : ""},
                {"  Key", copy.windowKey ? describeKey(copy.windowKey->key) : ""},
                {"  Amount", amountOrNothing(copy.amount, copy.key, out.pipeline)},
                {"  Payload", copy.payload}});
  }
}

void writePreview(const ReportOutput& out, const Preview& preview) {
  const Action action = preview.action;
  const bool written = writeAsData(out, preview.changes, [&](Fields& fields) {
    fields.text("token", preview.token);
    fields.text("summary",
                actsOnEvents(action) ? describeEffect(preview.effect, true) : preview.note);
    fields.put(preview.effect);
    fields.putExclusion(preview.effect);
    fields.textOrNull("note", preview.note);
    fields.textOrNull("shortening", preview.shortening);
    fields.object("counted_records", [&] {
      fields.number("tried", preview.sideEffects.tried);
      fields.number("would_fail", preview.sideEffects.failing);
      fields.number("would_be_filtered", preview.sideEffects.filtered);
      fields.number("would_change", preview.sideEffects.changed);
    });
  });
  if (written) return;
  writeListing(out.stream, out.format, out.pipeline, preview.changes);
  if (!preview.changes.empty()) out.stream << '\n';
  for (const std::string& text : {preview.note, preview.shortening}) {
    if (!text.empty()) out.stream << printable(text) << '\n';
  }
  if (actsOnEvents(action)) out.stream << printable(describeEffect(preview.effect, true)) << '\n';
  writeTallies(out.stream, preview.effect);
  if (preview.sideEffects.tried > 0) out.stream << describeSideEffects(preview.sideEffects) << '\n';
}

void writeReceipt(const ReportOutput& out, const AuditRecord& record) {
  if (out.format != Format::Table) {
    writeListing<AuditRecord>(out.stream, out.format, out.pipeline, {record});
    return;
  }
  out.stream << printable(describeAudit(record)) << '\n';
  writeTallies(out.stream, record.effect);
}

void writeAuditRecord(const ReportOutput& out, const AuditRecord& record,
                      const std::vector<ResultChange>& changes) {
  constexpr std::size_t kLongestIdList = 400;
  if (writeAsData(out, changes, [&](Fields& fields) { fields.put(record); })) return;
  writeFacts(out.stream, {{"Decision", std::to_string(record.id)},
                          {"Action", std::string(nameOf(record.action))},
                          {"By", describeDeciders(record)},
                          {"Why", record.why},
                          {"At", describeSecond(record.at) + " UTC"},
                          {"Clock", inUtc(record.clock)},
                          {"What changed", describeAudit(record)},
                          {"Entries", printable(record.entries, kLongestIdList)},
                          {"Undone by", record.undoneBy ? std::to_string(*record.undoneBy) : ""}});
  writeTallies(out.stream, record.effect);
  if (!changes.empty()) out.stream << '\n';
  writeListing(out.stream, out.format, out.pipeline, changes);
}

void writeReconciliation(ReportOutput out, const Reconciliation& reconciliation) {
  out.pipeline.fields.keys = reconciliation.keyFields;
  if (out.format != Format::Table) {
    writeListing(out.stream, out.format, out.pipeline, reconciliation.rows);
    return;
  }
  for (const char* before = ""; const auto& [unit, total] : reconciliation.totals()) {
    out.stream << std::exchange(before, "\n");
    writeBalance(out, unit, total);
  }
  if (reconciliation.totalRepeatsEvents) out.stream << kRepeatsEvents << '\n';
  if (reconciliation.expiredBefore) {
    out.stream << describeExpired(describeSecond(*reconciliation.expiredBefore) + " UTC") << '\n';
  }
  std::vector<std::string> leftOut;
  if (reconciliation.copies > 0) {
    leftOut.push_back(countOf(reconciliation.copies, "entry", "entries") + " with a known id");
  }
  if (reconciliation.unreadable > 0) {
    leftOut.push_back(countOf(reconciliation.unreadable, "entry", "entries") +
                      " with no readable time or amount");
  }
  if (!leftOut.empty()) out.stream << fmt::format("In neither side: {}.\n", inWords(leftOut));
  if (reconciliation.unreadable > 0)
    out.stream << "Until those are read or rejected, the true total is not known.\n";
  writeRowsThatDiffer(out, reconciliation.rows);
}

void writeVerification(std::ostream& out, Format format, const Verification& verification) {
  if (format != Format::Table) {
    const Pipeline none;
    writeOnlyRow(out, format, [&](RowWriter& writer) {
      Fields fields(writer, none);
      fields.number("records", verification.records);
      fields.number("revisions", verification.revisions);
      fields.number("results", verification.results);
      fields.number("problem_count", verification.problemCount);
      fields.list("problems", verification.problems,
                  [&](const std::string& problem) { fields.text("detail", problem); });
    });
    return;
  }
  for (const std::string& problem : verification.problems) out << printable(problem) << '\n';
  const std::int64_t unlisted = verification.problemCount - std::ssize(verification.problems);
  if (unlisted > 0) out << fmt::format("... and {} more.\n", describeCount(unlisted));
  out << fmt::format(
      "Checked {}, {} and {}: {}.\n", countOf(verification.records, "record"),
      countOf(verification.revisions, "revision"), countOf(verification.results, "result"),
      verification.problemCount == 0 ? "no problems"
                                     : countOf(verification.problemCount, "problem"));
}

}  // namespace tidemark
