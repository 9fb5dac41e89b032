#include "engine/api/explanation.h"

#include <algorithm>

namespace tidemark {

std::string_view describeShare(Share share) {
  switch (share) {
    case Share::Published: return "Published";
    case Share::Unpublished: return "Counted, not yet published";
    case Share::TooLate: return "Too late, pending";
    case Share::PastCutoff: return "Past the cutoff, pending";
    case Share::Future: return "Future, pending";
    case Share::Invalid: return "Invalid with a readable amount, pending";
    case Share::Expired: return "Expired, pending";
    case Share::Rejected: return "Rejected";
    case Share::Excluded: return "Excluded";
    case Share::Unexplained: break;
  }
  return "Unexplained";
}

std::optional<EntryFilter> entriesOf(Share share, TimeRange range) {
  if (share == Share::Rejected) {
    return EntryFilter{.status = EntryStatus::Rejected, .eventTime = range};
  }
  // The shares that are pending entries have their reasons' names.
  const std::optional<Reason> reason = named<Reason>(nameOf(share));
  if (!reason) return std::nullopt;
  return EntryFilter{.reasons = {*reason},
                     .reasonsAsGrouped = true,
                     .status = EntryStatus::Pending,
                     .eventTime = range};
}

Balance& Balance::operator+=(const Balance& other) {
  batch += other.batch;
  unreadable += other.unreadable;
  for (std::size_t share = 0; share < shares.size(); ++share) shares[share] += other.shares[share];
  return *this;
}

std::int64_t Reconciliation::unexplainedRows() const {
  return std::ranges::count_if(
      rows, [](const ResultBalance& row) { return row.balance[Share::Unexplained] != Totals(); });
}

}  // namespace tidemark
