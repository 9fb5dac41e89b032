#pragma once

#include <vector>

#include "engine/domain/decision.h"
#include "ui/core/cell.h"

// What the review panel says about a decision, before and after it is made.

namespace tidemark::ui {

struct ReviewRequest {
  Decision decision;
  // What entries are called ("too-late event"), the range of a recompute, or what a change of the
  // pipeline does.
  std::string subject = "event";
  std::string consequence;  // of a change of the pipeline, or of a request
};

// The request to put the scheduled recompute on hold, or to resume it.
[[nodiscard]] ReviewRequest scheduleRequest(bool hold);

// Every entry that the decision looked at.
[[nodiscard]] std::int64_t entriesIn(const Effect& effect);

// "Review 190,020 too-late events". Without a preview it has no count.
[[nodiscard]] QString reviewTitle(const ReviewRequest& request, const Effect* effect);
// "Apply 190,020 events"
[[nodiscard]] QString applyLabel(Action action, const Effect& effect);
// "Applied 190,020 events"
[[nodiscard]] QString receiptTitle(const AuditRecord& record);
// "41,180 would pass, 20 still fail"
[[nodiscard]] QString retryVerdict(const Effect& effect);

// What became of the entries. The lines add up to entriesIn().
[[nodiscard]] std::vector<Tally> ledgerOf(const Effect& effect, bool asPreview);

}  // namespace tidemark::ui
