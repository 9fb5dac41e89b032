#include "engine/runtime/run_sink.h"

#include <thread>

#include "engine/base/login_name.h"
#include "engine/base/text.h"

namespace tidemark {

namespace {

constexpr Duration kStep(5);

}  // namespace

void tellOfSink(const RunOptions& options, const Pipeline& pipeline, const RunObserver& observer) {
  const std::vector<std::string> outputs = describeOutputs(pipeline);
  if (options.trial) {
    observer.tell(fmt::format(
        "This trial writes nothing to Kafka{}, but it changes the store {}.{}",
        pipeline.sink.table.empty() ? "" : " or PostgreSQL", printable(options.store.string()),
        outputs.empty() ? ""
                        : " The next run on it that is no trial publishes what this one adds: " +
                              inWords(outputs) + "."));
  } else if (!outputs.empty()) {
    observer.tell(fmt::format("Publishing {}.", inWords(outputs)));
  }
}

void startSink(Sink& sink, Writer& writer, const RunOptions& options, const RunControl& control,
               const RunObserver& observer) {
  constexpr Duration kProgressEvery(200);
  sink.start(options.store, writer.report().sink, options.takeOverSink);
  if (!sink.isOn()) return;
  for (Duration waited = kStep; !sink.isInspected(); waited += kStep) {
    if (control.stop) throw Cancelled();
    if (observer.progress && waited % kProgressEvery == Duration())
      observer.progress({"Checking the sink"});
    std::this_thread::sleep_for(kStep);
  }
  try {
    sink.checkNotTaken();
  } catch (const ForeignSink& refusal) {
    writer.report().failure = refusal.what();
    writer.commit();
    throw;
  }
  recordSinkProgress(sink, writer, observer);
  writer.commit();
}

void recordSinkProgress(Sink& sink, Writer& writer, const RunObserver& observer) {
  for (const SinkNote& note : sink.update(writer.database())) {
    if (note.action)
      writer.audit(*note.action, note.action == Action::SinkTakenOver ? loginName() : "sink",
                   note.text);
    observer.tell(note.text);
  }
  writer.report().sink = sink.report();
}

void drainSink(Sink& sink, Writer& writer, const RunControl& control, const RunObserver& observer) {
  constexpr Duration kSaveEvery(250);
  constexpr Duration kDrainAfterStop = std::chrono::seconds(2);
  const auto save = [&] {
    recordSinkProgress(sink, writer, observer);
    writer.commit();
  };
  const bool inputEnded = !control.stop;
  sink.finish(inputEnded);
  Duration sinceStop{};
  for (Duration waited = kStep; !sink.isDrained() && sinceStop < kDrainAfterStop; waited += kStep) {
    if (control.stop) sinceStop += kStep;
    std::this_thread::sleep_for(kStep);
    if (waited % kSaveEvery != Duration()) continue;
    save();
    if (observer.progress) observer.progress({"Publishing"});
  }
  save();
  if (inputEnded) sink.checkNotTaken();
  const SinkReport& report = sink.report();
  if (report.waiting() == 0 || report.takenSince) return;
  observer.tell(fmt::format("{} not published yet, and will be by the next run. {}",
                            countOf(report.waiting(), "message is", "messages are"),
                            report.problem));
}

}  // namespace tidemark
