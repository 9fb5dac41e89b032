#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <map>

#include "engine/advisor/candidate_stages.h"
#include "engine/advisor/copy_finder.h"

namespace tidemark {

// The engine's KnownIds, for every candidate. It holds only ids whose copies differ, from the first
// copy to the last.
class CandidateIds {
 public:
  struct Match {
    CandidateSet duplicate;
    CandidateSet conflict;
  };
  // Those of `among` that still remember the ids that are filed under a window with this end.
  using Remembering = absl::FunctionRef<CandidateSet(Time end, const CandidateSet& among)>;

  // Under those of `among` that find no match, the copy becomes known. `end` is that of the window
  // that it is filed under.
  [[nodiscard]] Match findOrAdd(const CopyMark& copy, Time end, CandidateSet among,
                                Remembering remembering);

 private:
  struct Known {
    Time end;
    std::uint32_t fingerprint = 0;
    CandidateSet holders;
  };
  struct Copies {
    std::multimap<Time, Known> byEnd;
    std::vector<Known> remembered;  // when last asked
  };

  absl::flat_hash_map<HashedId, Copies, ById, ById> byId_;
};

}  // namespace tidemark
