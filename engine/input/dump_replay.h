#pragma once

#include "engine/input/feed.h"
#include "engine/input/record_reader.h"

namespace tidemark {

// Gives `feed` the records of a Kafka dump whose offsets its store does not hold, merged by
// arrival.
void replayDump(RecordReader& reader, const Conventions& conventions, Feed& feed);

}  // namespace tidemark
