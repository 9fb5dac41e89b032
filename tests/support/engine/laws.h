#pragma once

#include "tests/support/engine/driver.h"
#include "tests/support/engine/reference.h"

// Where a store differs from the reference. Each check throws Error, saying how.

namespace tidemark::test {

void requireSame(std::string_view what, const Lines& found, const Lines& expected);

// The fates, the watermark, the entries, and the results of closed windows.
void checkState(Driver& run, const Reference& reference);
// The numbers, kinds, values and times of all revisions. The input must have ended.
void checkRevisions(const std::vector<Revision>& revisions, const Reference& reference);

}  // namespace tidemark::test
