#include "engine/runtime/run.h"

#include <algorithm>
#include <thread>

#include "engine/base/log.h"
#include "engine/base/login_name.h"
#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
#include "engine/explain/stored_copies.h"
#include "engine/runtime/run_input.h"
#include "engine/runtime/run_loop.h"
#include "engine/runtime/run_settings.h"
#include "engine/runtime/run_sink.h"
#include "engine/store/catalog.h"
#include "engine/store/reader_pool.h"
#include "engine/store/schema.h"
#include "engine/store/sqlite/file_access.h"
#include "engine/store/sqlite/file_lock.h"

namespace tidemark {
namespace {

std::unique_ptr<Database> openIfThere(const std::filesystem::path& store) {
  return store.empty() || inspectFile(store) == FileKind::Nothing ? nullptr : openForReading(store);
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

RunSummary readInto(Writer& writer, RunInput& input, Sink* sink, const RunOptions& options,
                    const RunControl& control, const RunObserver& observer) {
  const Health before = writer.engine().health();
  RunSummary summary{.firstEntry = lastEntryId(writer.database()) + 1};
  SourceContext context{.pipeline = writer.pipeline(),
                        .stored = storedSources(writer.database()),
                        .clock = before.clock,
                        .scratchDirectory = besideStore(options.store, "").parent_path(),
                        .makesJournalBlocks = true,
                        .abandonUnread = options.abandonUnread};
  context.readTails = [&options](const std::string& topic, PartitionId partitions) {
    return ReaderPool(options.store).read([&](Database& db) {
      return readPartitionTails(db, topic, partitions);
    });
  };
  if (!options.countAgain) {
    context.findCopies = [&options](const Batch& batch, const std::set<SourceId>& except) {
      return ReaderPool(options.store).read([&](Database& db) {
        return findStoredCopies(db, batch, except);
      });
    };
  }
  const std::unique_ptr<Source> source = input.start(std::move(context), writer, control.stop);
  summary.interrupted = !RunLoop(writer, *source, sink, control, observer).run();
  RunReport& report = writer.report();
  if (!summary.interrupted) {
    report.progress = 1;
    // Only a job closes its windows.
    report.inputEnded = !options.keepOpen && !writer.engine().pipeline().onFlink();
    if (report.inputEnded) writer.endInput();
  }
  writer.commit();
  if (sink != nullptr && sink->isOn()) drainSink(*sink, writer, control, observer);

  const Health after = writer.engine().health();
  summary.fates = after.activity.fates - before.activity.fates;
  summary.revisions = after.revisions - before.revisions;
  summary.tooLateAfterEnd = after.tooLateAfterEnd - before.tooLateAfterEnd;
  return summary;
}

}  // namespace

Pipeline pipelineOf(const RunOptions& options) {
  return settingsOfRun(options, readPipelineFile(options), openIfThere(options.store).get())
      .pipeline;
}

std::vector<std::string> checkNewPipeline(RunOptions options) {
  options.trial = true;
  const Pipeline pipeline = settingsOfRun(options, readPipelineFile(options), nullptr).pipeline;
  checkNewSettings(nullptr, pipeline);
  const SourceSettings& source = pipeline.source;
  options.overrides.insert(options.overrides.end(), {"flink.topic=", "flink.retry_topic="});
  if (pipeline.onFlink())
    return checkNewPipeline(options);  // which tries it on the source's records
  if (source.file == "-" || (source.file.empty() && source.topic.empty()))
    return {"It names no file or topic, so it was not tried on any record."};
  const std::atomic<bool> neverStop = false;
  // A run would wait for the registry.
  const RunObserver observer{
      .notice = [](const std::string& problem) { throw Error("{}", problem); }};
  try {
    return RunInput(options, pipeline, neverStop, observer).checkFields(pipeline, neverStop);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    return {fmt::format("It was not tried on any record. {}", error.what())};
  }
}

RunSummary runPipeline(const RunOptions& options, const RunControl& control,
                       const RunObserver& observer) try {
  const auto started = std::chrono::steady_clock::now();
  // All that can be wrong with the command comes out before anything is created or locked.
  const bool isNew = inspectFile(options.store) == FileKind::Nothing;
  const std::string toml = readPipelineFile(options);
  RunSettings settings = settingsOfRun(options, toml, openIfThere(options.store).get());
  const Pipeline pipeline = settings.pipeline;
  if (isNew) checkNewSettings(nullptr, pipeline);
  if (options.takeOverSink &&
      (options.trial || (pipeline.sink.topic.empty() && pipeline.sink.table.empty())))
    throw UsageError(
        "--take-over-sink needs sink.topic or [sink.postgres], and a run that is no trial.");
  std::optional<Sink> sink;
  if (!options.trial) sink.emplace(pipeline);
  RunInput input(options, pipeline, control.stop, observer);
  if (isNew) {
    for (const std::string& notice : input.checkFields(pipeline, control.stop))
      observer.tell(notice);
  }
  if (control.stop) return {.interrupted = true};

  const FileLock lock(lockFileOf(options.store));
  if (!takeLocks(lock, options, control)) return {.interrupted = true};
  Writer writer(options.store, pipeline, [&](std::string_view stage, double done) {
    if (control.stop) throw Cancelled();
    if (done == 0)
      observer.tell("Migrating the store to format 2, which earlier versions cannot open.");
    if (observer.progress) observer.progress({std::string(stage), done});
  });
  // A decision may have changed the pipeline before the store was ours.
  if (!isNew) settings = settingsOfRun(options, toml, &writer.database());
  const std::string change = writer.changePipeline(settings.pipeline, loginName(), "");
  writer.rememberSettings(settings.history);
  writer.report() = input.firstReport(writer.report());
  writer.commit();
  writeLog(LogLevel::Info, "Reading {} into {}, which has {}.", writer.report().source,
           options.store.string(), countOf(writer.engine().recordsRead(), "record"));
  if (!options.scratchStore) tellOfSink(options, pipeline, observer);
  for (const std::string& notice : settings.notices) observer.tell(notice);
  if (sink) startSink(*sink, writer, options, control, observer);
  if (observer.storeReady) observer.storeReady();
  if (observer.notice && !change.empty())
    observer.tell(change + " The change applies from here on.");

  RunSummary summary = readInto(writer, input, sink ? &*sink : nullptr, options, control, observer);
  summary.took = std::chrono::ceil<Duration>(std::chrono::steady_clock::now() - started);
  writeLog(LogLevel::Info, "{} after {}.",
           summary.interrupted ? "Stopped on request" : "The input ended",
           countOf(summary.fates.read(), "record"));
  return summary;
} catch (const Cancelled&) {
  return {.interrupted = true};
} catch (const Error& error) {
  // The message may quote the input, so it is left to the caller to show.
  writeLog(LogLevel::Error, "The run failed: {}.", nameOf(error.code()));
  throw;
}

}  // namespace tidemark
