#pragma once

#include <functional>
#include <memory>
#include <set>

#include "engine/format/bytes/input_file.h"
#include "engine/source/feed.h"

namespace tidemark {

// A file that a run has left half read must not be forgotten.

// Throws Error if the store has one, other than in the sources `own`. With
// SourceContext::abandonUnread it gives them up instead, and has that audited.
void requireNothingUnread(Feed& feed, const std::set<SourceId>& own = {});

// Calls `replay` for a dump or a recording, whose own positions do not show whether all of the file
// was read, and has the store note that.
void replayWholeFile(const std::shared_ptr<const InputFile>& file, Feed& feed,
                     const std::function<void()>& replay);

}  // namespace tidemark
