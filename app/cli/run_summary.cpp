#include "app/cli/run_summary.h"

#include <fmt/core.h>

#include <iostream>

#include "app/cli/terminal.h"
#include "engine/api/client.h"
#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "engine/output/quarantine_advice.h"
#include "engine/runtime/local_client.h"
#include "engine/runtime/store_file.h"

namespace tidemark {
namespace {

void sayFigures(const RunSummary& summary, const Status& status) {
  const std::int64_t read = summary.fates.read();
  const bool storeHasMore = status.health.activity.fates.read() > read;
  std::vector<Fact> facts = factsOf(summary.fates);
  facts.push_back({storeHasMore ? "Lateness, all runs" : "Lateness",
                   describeLateness(status.health.activity.lateness)});
  facts.push_back({"Revisions written", describeCount(summary.revisions)});
  const Duration took = std::max(summary.took, Duration(1));
  facts.push_back({"Took", fmt::format("{}, at {} a second", describeDuration(took),
                                       countOf(read * 1000 / took.count(), "record"))});
  writeFacts(std::cerr, facts);
}

// However few they are, these wait for a setting and not for a better record.
void sayCausesThatNameSettings(const Status& status) {
  for (const EntryGroup& group : status.pendingGroups) {
    const std::string& cause = group.cause;
    if (cause.find(" fields.") == std::string::npos && cause.find(" source.") == std::string::npos)
      continue;
    say(fmt::format("\n{} not counted: {}.",
                    countOf(group.totals.count, "record is", "records are"), printable(cause)));
  }
}

void sayAdvice(const Client& client, const RunSummary& summary, const Status& status) {
  if (summary.tooLateAfterEnd > 0) say('\n' + adviseKeepingOpen(summary.tooLateAfterEnd));
  if (!QuarantineAdvisor::isNeeded(summary.fates)) {
    if (summary.fates.quarantined > 0) sayCausesThatNameSettings(status);
    return;
  }
  QuarantineAdvisor advisor;
  client.entryIndexRows({.after = summary.firstEntry - 1},
                        [&](const Entry& entry) { advisor.add(entry); });
  for (const std::string& advice : advisor.advise(status, summary.tooLateAfterEnd)) {
    say('\n' + advice);
  }
}

void sayNextSteps(const Invocation& invocation, const Status& status) {
  std::vector<Fact> steps;
  const auto suggest = [&](std::string_view words, std::string purpose) {
    steps.push_back({"  " + commandLine(invocation, words), std::move(purpose)});
  };
  if (status.health.revisions > 0) suggest("results", "totals by window and key");
  if (const std::int64_t pending = status.pendingEntries(); pending > 0) {
    suggest("quarantine", countOf(pending, "entry is", "entries are") + " not in them yet");
  }
  if (const std::int64_t past = pendingFor(status, Reason::PastCutoff).count; past > 0) {
    suggest("cutoff list", countOf(past, "of those needs", "of those need") + " an approval");
  }
  suggest("status", "health");
  say("\nNext:");
  writeFacts(std::cerr, steps);
}

}  // namespace

void sayRunSummary(const Invocation& invocation, const RunSummary& summary) {
  if (summary.interrupted && !isStore(invocation.store)) {
    say("Stopped before anything was read.");
    return;
  }
  const LocalClient client(invocation.store);
  const Status status = client.status();
  if (summary.fates.read() > 0) {
    sayFigures(summary, status);
  } else {
    say(fmt::format("No new records. {} holds {}.", printable(invocation.store),
                    countOf(status.health.activity.fates.read(), "record")));
  }
  if (summary.interrupted) {
    say("\nStopped and saved, with the windows left open. Run the same command to go on.");
    return;
  }
  sayAdvice(client, summary, status);
  sayNextSteps(invocation, status);
}

}  // namespace tidemark
