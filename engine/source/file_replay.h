#pragma once

#include <memory>

#include "engine/format/bytes/input_file.h"
#include "engine/source/feed.h"

namespace tidemark {

// Gives `feed` whatever its store has not seen of a regular file, in the order of replay.
// `layout` is asked only if the store does not know the file.
void replayFile(const std::shared_ptr<const InputFile>& file, bool keepOpen,
                const std::function<Layout()>& layout, Feed& feed);

}  // namespace tidemark
