#pragma once

#include "engine/format/record_reader.h"
#include "engine/source/feed.h"

namespace tidemark {

// Gives `feed` the records of a Kafka dump whose offsets its store does not hold, merged by
// arrival.
void replayDump(RecordReader& reader, const Conventions& conventions, Feed& feed);

}  // namespace tidemark
