#pragma once

#include <memory>

#include "engine/format/record_reader.h"
#include "engine/source/feed.h"

namespace tidemark {

// Gives `feed` what `tidemark record` wrote of a store: in that order, with those arrivals, each
// record in the dialect of its source.
void replayJournal(const std::shared_ptr<const InputFile>& file, RecordReader& reader,
                   bool keepOpen, Feed& feed);

}  // namespace tidemark
