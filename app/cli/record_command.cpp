#include "app/cli/command.h"
#include "app/cli/connecting.h"
#include "app/cli/filters.h"
#include "app/cli/output_file.h"
#include "app/cli/pipeline_options.h"
#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/runtime/recorder.h"

namespace tidemark {
namespace {

struct RecordArguments {
  std::string file = "-";
  PipelineOptions pipeline;
  RangeOptions times;
  bool untilEnd = false;
  bool force = false;
};

SourceSettings topicToRecord(const Invocation& invocation, const PipelineOptions& pipeline) {
  RunOptions options{.store = invocation.store};
  pipeline.applyTo(options);
  SourceSettings source = pipelineOf(options).source;
  if (!source.topic.empty()) return source;
  throw UsageError(
      "The pipeline names no topic. Give --brokers and --topic; or, to record a store's journal, "
      "give --store alone.");
}

void saveRecording(const Invocation& invocation, const RecordArguments& arguments) {
  requireFile(invocation, "record");
  OutputFile file(arguments.file, arguments.force);
  const RecordingPlan plan{arguments.times.range(), arguments.untilEnd,
                           [&]() -> std::ostream& { return file.open(true); }};
  static std::atomic<bool> stop;
  flagInterrupts(stop);
  std::int64_t records = 0;
  try {
    ProgressBar bar;
    records = arguments.pipeline.anyGiven()
                  ? recordTopic(topicToRecord(invocation, arguments.pipeline), plan, stop,
                                observerOn(bar))
                  : recordJournal(invocation.store, plan, stop, observerOn(bar));
  } catch (const Error&) {
    file.check();  // which names the file
    throw;
  }
  // Ctrl-C is how the recording of a topic ends, but it leaves a journal's incomplete.
  file.check();
  if (!stop || arguments.pipeline.anyGiven()) file.finish();
  say(fmt::format("{} {}.", stop ? "Stopped, after recording" : "Recorded",
                  countOf(records, "record")));
}

}  // namespace

void addRecordCommand(Command program) {
  const Command command = program.add("record", "Save a topic, or a store's journal, for replay");
  const auto arguments = std::make_shared<RecordArguments>();
  command.option({"FILE", "", "The recording to write (default: standard output)"},
                 arguments->file);
  arguments->pipeline.declare(command);
  arguments->times.declare(command, "arrivals");
  command.flag("--until-end", "Stop at the topic's present end", arguments->untilEnd);
  command.flag("--force", "Replace FILE if it exists", arguments->force);
  command.takesStoreFile();
  command.explain(
      "With --topic, --config or --set it records the topic, until Ctrl-C, --until-end or --to.\n"
      "Otherwise it records all that the store has read. `tidemark run FILE` replays either.",
      {"record today.jsonl --brokers localhost:9092 --topic orders --from 2026-03-02 --until-end",
       "record incident.jsonl --store orders.db", "record --store orders.db | zstd >all.zst"});
  command.does(
      [arguments](const Invocation& invocation) { saveRecording(invocation, *arguments); });
}

}  // namespace tidemark
