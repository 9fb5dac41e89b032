#pragma once

#include <memory>

#include "engine/input/feed.h"
#include "engine/input/input_file.h"

namespace tidemark {

// Gives `feed` whatever its store has not seen of a regular file, in the order of replay.
void replayFile(const std::shared_ptr<const InputFile>& file, bool keepOpen, Feed& feed);

}  // namespace tidemark
