#pragma once

#include <optional>

#include "engine/domain/entry.h"
#include "engine/domain/record.h"

namespace tidemark {

enum class IdStatus : std::uint8_t { New, Duplicate, Conflict };

// `first` is the first copy with that id, if there has been one.
[[nodiscard]] inline IdStatus idStatusOf(const HashedId& id, const std::optional<HashedId>& first) {
  if (!first) return IdStatus::New;
  return first->fingerprint == id.fingerprint ? IdStatus::Duplicate : IdStatus::Conflict;
}

struct Verdict {
  Fate fate = Fate::Quarantined;
  Reason reason = Reason::Invalid;  // if it is quarantined
  bool ownsId = false;              // it has passed the check for duplicates
};

// The fate of a valid event, whether it comes from the source or through a decision. The first rule
// that fits decides. `stageOf` and `claimId` are called only if the rules get that far, because
// claiming an id makes every later copy a duplicate.
template <class StageOf, class ClaimId>
[[nodiscard]] Verdict judgeEvent(bool isFuture, const StageOf& stageOf, const ClaimId& claimId) {
  if (isFuture) return {.reason = Reason::Future};
  const Stage stage = stageOf();
  if (stage == Stage::Expired) return {.reason = Reason::Expired};
  const IdStatus id = claimId();
  if (id == IdStatus::Duplicate) return {.fate = Fate::Duplicate};
  if (id == IdStatus::Conflict) return {.reason = Reason::Conflict};
  if (stage == Stage::PastCutoff) return {.reason = Reason::PastCutoff, .ownsId = true};
  if (stage == Stage::Closed) return {.reason = Reason::TooLate, .ownsId = true};
  return {.fate = stage == Stage::Complete ? Fate::Late : Fate::OnTime, .ownsId = true};
}

}  // namespace tidemark
