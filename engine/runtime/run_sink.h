#pragma once

#include "engine/runtime/run.h"
#include "engine/runtime/writer.h"
#include "engine/sink/sink.h"

namespace tidemark {

// What a run does with its sink: before it reads, at each commit, and at its end.

// Which topics and tables it writes to, or would.
void tellOfSink(const RunOptions& options, const Pipeline& pipeline, const RunObserver& observer);
// Waits until each output is inspected or is down. Throws ForeignSink, or Cancelled.
void startSink(Sink& sink, Writer& writer, const RunOptions& options, const RunControl& control,
               const RunObserver& observer);
// For the next commit.
void recordSinkProgress(Sink& sink, Writer& writer, const RunObserver& observer);
// Waits until the sink has all that is committed, or is down; after a stop, only for a moment.
// Throws ForeignSink if the input has ended, and another store has the sink.
void drainSink(Sink& sink, Writer& writer, const RunControl& control, const RunObserver& observer);

}  // namespace tidemark
