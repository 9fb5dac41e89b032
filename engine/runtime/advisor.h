#pragma once

// What `tidemark advise` and the console's Lateness page share.

#include "engine/advice/advisor.h"         // IWYU pragma: export
#include "engine/advice/recommendation.h"  // IWYU pragma: export
#include "engine/advice/study_report.h"    // IWYU pragma: export
