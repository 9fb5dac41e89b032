#include <iostream>

#include "app/cli/connecting.h"
#include "app/cli/filters.h"
#include "app/cli/terminal.h"
#include "engine/api/wording.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/infer/outside_totals.h"
#include "engine/output/review_reports.h"

namespace tidemark {
namespace {

struct ReconcileOptions {
  std::string against;
  std::vector<std::string> columns;
  RangeOptions windows;
  KeyOptions keys;
};

void addTrace(Command program) {
  const Command command = program.add("trace", "Show what happened to every copy of an event");
  const auto id = std::make_shared<std::string>();
  command.option({"EVENT_ID", "", "An id of several fields has / between them", true}, *id);
  command.takesStoreAndFormat();
  command.explain("It exits 1 if the store has no record with that id.", {"trace o-4f1c09a2be"});
  command.does([id](const Invocation& invocation) {
    const auto client = connect(invocation);
    const std::vector<TracedCopy> copies = client->trace(*id);
    const Pipeline pipeline = client->status().pipeline;
    if (const std::string limit = describeTraceLimit(pipeline); copies.empty() && !limit.empty())
      throw Error("No entry has the id \"{}\". {}", printable(*id), limit);
    if (copies.empty()) {
      throw Error("{} has no record with the id \"{}\". `{}` searches unreadable records too.",
                  printable(invocation.store), printable(*id),
                  commandLine(invocation, "quarantine list --text TEXT"));
    }
    writeTrace({std::cout, invocation.format, pipeline}, copies);
  });
}

void reconcileStore(const Invocation& invocation, const ReconcileOptions& options) {
  const auto client = connect(invocation);
  const Status status = client->status();
  const Pipeline& pipeline = status.pipeline;
  ReconcileRequest request{options.windows.range(), options.keys.matches(pipeline)};
  OutsideFile theirs{.path = options.against, .zone = options.windows.zone()};
  for (const std::string& pair : options.columns) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos || theirs.path.empty())
      throw UsageError("--column takes ROLE=NAME, such as sum=Revenue, and needs --against FILE.");
    theirs.columns[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
  if (!theirs.path.empty())
    request.against = readOutsideTotals(theirs, pipeline, status.conventions);
  const Reconciliation found = client->reconcile(request, cancellableProgress());
  writeReconciliation({std::cout, invocation.format, pipeline}, found);
  if (const std::int64_t rows = found.unexplainedRows(); rows > 0) {
    throw Error("{} a difference that nothing in the store explains. {}",
                countOf(rows, "row has", "rows have"),
                options.against.empty() && pipeline.onFlink()
                    ? "Where copies of an event differ in time, the job may have met another one "
                      "first. `tidemark audit` says if any of its messages were lost."
                : options.against.empty()
                    ? fmt::format("`{}` checks it for damage.", commandLine(invocation, "verify"))
                    : "The two sides were not made from the same records.");
  }
}

void addReconcile(Command program) {
  const Command command =
      program.add("reconcile", "Explain the difference between results and a batch count");
  const auto options = std::make_shared<ReconcileOptions>();
  command.option({"--against", "FILE", "A CSV of someone else's totals (default: the raw records)"},
                 options->against);
  command.option(
      {"--column", "ROLE=NAME", "Which of its columns is the date, count, sum or a key field"},
      options->columns);
  options->windows.declare(command, "windows");
  options->keys.declare(command);
  command.takesStoreAndFormat();
  command.explain(
      "Batch total = published + each kind of pending entry + rejected + excluded + unexplained.\n"
      "It exits 1 if any window and key has something unexplained.",
      {"reconcile --from 2026-03-02 --to 2026-03-03", "reconcile --against warehouse.csv",
       "reconcile --against books.csv --column date=Posted --column sum=Net --column "
       "tenant=Client"});
  command.does([options](const Invocation& invocation) { reconcileStore(invocation, *options); });
}

void addVerify(Command program) {
  const Command command = program.add("verify", "Check the store against its raw records");
  command.takesStoreAndFormat();
  command.explain(
      "It checks the journal's checksums, the sum of the fates, the revision numbers and every\n"
      "result, and exits 1 if it finds a problem.",
      {"verify --store orders.db"});
  command.does([](const Invocation& invocation) {
    const auto client = connect(invocation);
    const Verification found = client->verify(cancellableProgress());
    writeVerification(std::cout, invocation.format, found);
    if (found.problemCount == 0 && client->status().pipeline.onFlink())
      say("On Flink it recounts no records. `tidemark reconcile` does that, from the topic.");
    if (found.problemCount == 0) return;
    throw Error("{} is damaged. Restore it from a backup, or run its input into a new store.",
                printable(invocation.store));
  });
}

}  // namespace

void addExplainingCommands(Command program) {
  addTrace(program);
  addReconcile(program);
  addVerify(program);
}

}  // namespace tidemark
