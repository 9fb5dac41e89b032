#include "engine/api/comparison.h"

#include <fmt/core.h>

namespace tidemark {

std::string describeCause(const ChangeCause& cause) {
  if (cause.kind == CauseKind::NewEvents) return "Events published since";
  if (cause.kind == CauseKind::LateEvents) return "Late events";
  if (cause.kind == CauseKind::Schedule) return "Too-late events, applied by the schedule";
  switch (cause.decision->action) {
    case Action::Retry: return "Invalid events, fixed and retried";
    case Action::Amend: return "An event, amended";
    case Action::CutoffApprove: return "Events past the cutoff, approved";
    case Action::Recompute: return "A recompute";
    case Action::Exclude: return "Events excluded";
    case Action::Reopen: return "Events sent back to quarantine";
    case Action::Undo: return "A decision undone";
    default: return "Held events, approved";
  }
}

}  // namespace tidemark
