#include "engine/advisor/candidate_ids.h"

namespace tidemark {

CandidateIds::Match CandidateIds::findOrAdd(const CopyMark& copy, Time end, CandidateSet among,
                                            Remembering remembering) {
  if (copy.kind == CopyKind::Repeat) return {.duplicate = among};
  Match match;
  const auto compareWith = [&](const Known& first) {
    const bool same = first.fingerprint == copy.id.fingerprint;
    (same ? match.duplicate : match.conflict) |= among & first.holders;
    among &= ~first.holders;
  };
  Copies& copies = byId_[copy.id];
  for (auto [next, last] = copies.byEnd.equal_range(end); next != last; ++next) {
    compareWith(next->second);
  }
  for (Known& first : copies.remembered) {
    if ((among & first.holders).none()) continue;
    first.holders = remembering(first.end, first.holders);
    compareWith(first);
  }
  if (copy.kind == CopyKind::LastVarying) {
    byId_.erase(copy.id);
  } else if (among.any()) {
    std::erase_if(copies.remembered, [](const Known& first) { return first.holders.none(); });
    copies.byEnd.emplace(end,
                         copies.remembered.emplace_back(Known{end, copy.id.fingerprint, among}));
  }
  return match;
}

}  // namespace tidemark
