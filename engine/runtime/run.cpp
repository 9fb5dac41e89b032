#include "engine/runtime/run.h"

#include <algorithm>
#include <thread>

#include "engine/input/whole_file.h"
#include "engine/model/pipeline_file.h"
#include "engine/model/text.h"
#include "engine/runtime/client.h"
#include "engine/runtime/run_input.h"
#include "engine/runtime/run_loop.h"
#include "engine/store/catalog.h"
#include "engine/store/file_access.h"
#include "engine/store/file_lock.h"
#include "engine/store/journal.h"
#include "engine/store/schema.h"

namespace tidemark {
namespace {

// The file's pipeline, or else the stored one, with the overrides on top.
Pipeline wantedPipeline(const RunOptions& options, const Pipeline& stored) {
  Pipeline pipeline = options.config.empty()
                          ? withOverrides(stored, options.overrides)
                          : parsePipeline(readWholeFile(options.config), options.config.string(),
                                          options.overrides);
  if (std::string& file = pipeline.source.file; !file.empty() && file != "-") {
    const bool typed = std::ranges::any_of(options.overrides, [](const std::string& setting) {
      return trimmed(setting).starts_with("source.file");
    });
    const std::filesystem::path base = typed ? "" : options.config.parent_path();
    file = absolute(base / file).lexically_normal().string();
  }
  return pipeline;
}

// False if the run was stopped while it waited.
bool takeLocks(const FileLock& lock, const RunOptions& options, const RunControl& control) {
  if (!lock.tryTake(kEngineLock)) {
    throw Error(
        "Another engine is running on {}. Stop it first, or use another store with --store. Other "
        "commands work beside it.",
        options.store.string());
  }
  while (!lock.tryTake(kWriterLock)) {
    if (control.stop) return false;
    std::this_thread::sleep_for(Duration(20));
  }
  return true;
}

void drainSink(const Sink& sink, Writer& writer, const RunControl& control,
               const RunObserver& observer) {
  const SinkReport report =
      sink.drain(writer.engine().lastRevision(), lastEntryId(writer.database()), control.stop);
  writer.report().sink = report;
  writer.commit();
  if (report.waiting() == 0) return;
  observer.tell(fmt::format("{} not published yet, and will be by the next run. {}",
                            countOf(report.waiting(), "message is", "messages are"),
                            report.problem));
}

RunSummary readInto(Writer& writer, RunInput& input, const Sink* sink, const RunOptions& options,
                    const RunControl& control, const RunObserver& observer) {
  const Health before = writer.engine().health();
  RunSummary summary{.firstEntry = lastEntryId(writer.database()) + 1};
  const std::unique_ptr<Source> source =
      input.start({.pipeline = writer.pipeline(),
                   .stored = storedSources(writer.database()),
                   .clock = before.clock,
                   .scratchDirectory = besideStore(options.store, "").parent_path(),
                   .prepare = prepareForJournal});
  summary.interrupted = !RunLoop(writer, *source, sink, control, observer).run();
  RunReport& report = writer.report();
  if (!summary.interrupted) {
    report.progress = 1;
    report.inputEnded = !options.keepOpen;
    if (report.inputEnded) writer.endInput();
  }
  writer.commit();
  if (sink != nullptr) drainSink(*sink, writer, control, observer);

  const Health after = writer.engine().health();
  summary.fates = after.activity.fates - before.activity.fates;
  summary.revisions = after.revisions - before.revisions;
  summary.tooLateAfterEnd = after.tooLateAfterEnd - before.tooLateAfterEnd;
  return summary;
}

}  // namespace

Pipeline pipelineOf(const RunOptions& options) {
  const bool hasStore = !options.store.empty() && inspectFile(options.store) != FileKind::Nothing;
  return wantedPipeline(
      options, hasStore ? currentPipeline(*openForReading(options.store)).pipeline : Pipeline());
}

RunSummary runPipeline(const RunOptions& options, const RunControl& control,
                       const RunObserver& observer) try {
  const auto started = std::chrono::steady_clock::now();
  // All that can be wrong with the command comes out before anything is created or locked.
  const Pipeline pipeline = pipelineOf(options);
  std::optional<Sink> sink;
  if (pipeline.sink.isOn() && !options.trial) sink.emplace(pipeline);
  RunInput input(options, pipeline, control.stop, observer);
  if (inspectFile(options.store) == FileKind::Nothing) input.checkFields(pipeline, control.stop);
  if (control.stop) return {.interrupted = true};

  const FileLock lock(lockFileOf(options.store));
  if (!takeLocks(lock, options, control)) return {.interrupted = true};
  Writer writer(options.store, pipeline);
  // Without a file, the overrides go on whatever is stored now that the store is ours.
  const std::string change = writer.changePipeline(
      options.config.empty() ? wantedPipeline(options, writer.pipeline()->pipeline) : pipeline,
      loginName(), "");
  writer.report() = input.firstReport(writer.report());
  writer.commit();
  if (sink) sink->start(options.store, writer.report().sink);
  if (observer.storeReady) observer.storeReady();
  if (observer.notice && !change.empty()) observer.tell(change + " It applies from here on.");

  RunSummary summary = readInto(writer, input, sink ? &*sink : nullptr, options, control, observer);
  summary.took = std::chrono::ceil<Duration>(std::chrono::steady_clock::now() - started);
  return summary;
} catch (const Cancelled&) {
  return {.interrupted = true};
}

}  // namespace tidemark
