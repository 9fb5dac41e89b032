#pragma once

#include <memory>

#include "engine/input/feed.h"
#include "engine/input/record_reader.h"

namespace tidemark {

// Gives `feed` what `tidemark record` wrote of a store: in that order, with those arrivals, each
// record in the dialect of its source.
void replayJournal(const std::shared_ptr<const InputFile>& file, RecordReader& reader,
                   bool keepOpen, Feed& feed);

}  // namespace tidemark
