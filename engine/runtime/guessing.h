#pragma once

// What `tidemark init` and the console's Open page share.

#include "engine/input/sample.h"  // IWYU pragma: export
