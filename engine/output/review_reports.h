#pragma once

#include <iosfwd>
#include <vector>

#include "engine/output/listing.h"

// Reports that are more than a listing. Format::Table is the one for people.

namespace tidemark {

struct ReportOutput {
  std::ostream& stream;
  Format format;
  Pipeline pipeline;
};

// With its whole payload.
void writeEntry(const ReportOutput& out, const Entry& entry);
void writeTrace(const ReportOutput& out, const std::vector<TracedCopy>& copies);

// What a decision did; for programs, its audit record.
void writeReceipt(const ReportOutput& out, const AuditRecord& record);
// JSON is one object with a list of changes; CSV is those changes alone.
void writePreview(const ReportOutput& out, const Preview& preview);
void writeAuditRecord(const ReportOutput& out, const AuditRecord& record,
                      const std::vector<ResultChange>& changes);

// For people, the sum line by line and then the rows that differ; otherwise every row.
void writeReconciliation(ReportOutput out, const Reconciliation& reconciliation);
void writeVerification(std::ostream& out, Format format, const Verification& verification);

}  // namespace tidemark
