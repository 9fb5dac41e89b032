#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/domain/decision.h"
#include "engine/domain/outside_totals.h"

// What trace, reconcile and verify find.

namespace tidemark {

// One record that carried the traced id.
struct TracedCopy {
  RecordNumber record = 0;
  std::string origin;
  std::optional<Time> arrivedAt;
  std::optional<Time> eventTime;
  std::optional<WindowKey> windowKey;
  Key key;  // empty if it is unreadable
  std::optional<Decimal> amount;
  std::string payload;  // these two as in Entry
  std::optional<std::string> received;
  Fate fate = Fate::OnTime;
  std::optional<Entry> entry;           // if it was quarantined
  std::optional<AuditRecord> decision;  // the latest on that entry, or the one that excluded it
  std::optional<Revision> revision;     // the first that holds it
  std::string story;                    // all of the above in a sentence or two
};

// The parts that a batch total falls into. They add up to it.
enum class Share : std::uint8_t {
  Published,
  Unpublished,  // counted in an open window, and due in its next revision
  TooLate,
  PastCutoff,
  Future,
  Invalid,  // with a readable event time and amount
  Expired,
  Rejected,
  Excluded,
  Unexplained,
};
template <>
inline constexpr auto kNames<Share> =
    std::array{"published", "unpublished", "too_late", "past_cutoff", "future",
               "invalid",   "expired",     "rejected", "excluded",    "unexplained"};

// "Too late, pending"
[[nodiscard]] std::string_view describeShare(Share share);
// The entries behind a share in a range of event time, if entries are what it is made of.
[[nodiscard]] std::optional<EntryFilter> entriesOf(Share share, TimeRange range);

struct Balance {
  Totals batch;
  std::array<Totals, kNames<Share>.size()> shares;
  std::int64_t unreadable = 0;  // pending entries whose amount is not known, and so is in no share

  [[nodiscard]] Totals& operator[](Share share) { return shares[static_cast<std::size_t>(share)]; }
  [[nodiscard]] const Totals& operator[](Share share) const {
    return shares[static_cast<std::size_t>(share)];
  }
  Balance& operator+=(const Balance& other);
};

struct ResultBalance {
  WindowKey windowKey;  // against someone else's totals, as coarse as their rows
  Balance balance;
  std::string unit;
};

struct ReconcileRequest {
  TimeRange windows;  // those that overlap it
  std::vector<KeyMatch> key;
  std::optional<OutsideTotals> against;  // none: count the raw records
};

struct Reconciliation {
  Balance total;                          // its sums are zero if there are several units
  std::map<std::string, Balance> byUnit;  // empty if there are no units
  std::vector<std::string> keyFields;     // what the rows' keys are made of
  std::vector<ResultBalance> rows;        // by window, then key
  // Of sliding windows, the total takes only those that lie end to end. If none do, or the rows are
  // someone else's, it has each event once for each of its windows.
  bool totalRepeatsEvents = false;
  std::optional<Time> expiredBefore;  // earlier windows are left out: their raw records are gone
  // In neither side of the sum, as a batch job would leave them out too.
  std::int64_t copies = 0;      // entries whose id another record of the window has
  std::int64_t unreadable = 0;  // pending entries with no readable event time or amount
  std::int64_t undated = 0;     // those of them that have no time, and so are in no row

  // A total for each unit, or the one total under no unit.
  [[nodiscard]] std::map<std::string, Balance> totals() const {
    return byUnit.empty() ? std::map<std::string, Balance>{{"", total}} : byUnit;
  }
  // Row by row, since differences can cancel out in the total.
  [[nodiscard]] std::int64_t unexplainedRows() const;
};

struct Verification {
  std::int64_t records = 0;
  std::int64_t revisions = 0;
  std::int64_t results = 0;
  std::int64_t problemCount = 0;
  std::vector<std::string> problems;  // the first of them
};

}  // namespace tidemark
