#include "app/cli/deciding.h"
#include "app/cli/filters.h"
#include "app/cli/list_rows.h"
#include "engine/api/wording.h"
#include "engine/base/error.h"
#include "engine/output/review_reports.h"
#include "engine/runtime/local_client.h"

namespace tidemark {
namespace {

constexpr std::array kEntryColumns{"id",  "event_id", "event_time", "arrival", "lateness",
                                   "key", "amount",   "reason",     "status"};

struct EntryListOptions {
  EntryOptions entries;
  std::optional<std::string> status;
  PageOptions paging{kEntryColumns};
};

void sayWhatEachReasonNeeds(const Invocation& invocation, const Status& status) {
  struct Remedy {
    Reason reason;
    std::string_view words;
    std::string_view purpose;
  };
  constexpr std::array<Remedy, 6> kRemedies{
      {{Reason::TooLate, "quarantine approve --reason too_late --dry-run", "preview counting them"},
       {Reason::PastCutoff, "cutoff list", "see what needs an approval"},
       {Reason::Invalid, "quarantine list --reason invalid", "then retry, amend or reject"},
       {Reason::Future, "quarantine approve --reason future --dry-run", "preview those now due"},
       {Reason::Conflict, "quarantine list --reason conflict", "then amend or reject"},
       {Reason::Expired, "quarantine list --reason expired", "then export or reject"}}};
  std::vector<Fact> steps;
  for (const Remedy& remedy : kRemedies) {
    if (pendingFor(status, remedy.reason).count == 0) continue;
    steps.push_back({"  " + commandLine(invocation, remedy.words), std::string(remedy.purpose)});
  }
  if (steps.empty()) return;
  say("\nNext:");
  writeFacts(std::cerr, steps);
}

void summarizeQuarantine(const Invocation& invocation) {
  const Status status = LocalClient(invocation.store).status();
  listRows<EntryGroup>(
      invocation, status.pipeline, "No entries are pending.",
      [&](const auto& visit) { std::ranges::for_each(status.pendingGroups, visit); });
  if (invocation.format == Format::Table) sayWhatEachReasonNeeds(invocation, status);
}

void listEntries(const Invocation& invocation, const EntryListOptions& options) {
  const LocalClient client(invocation.store);
  const Pipeline pipeline = client.status().pipeline;
  EntryFilter filter = options.entries.filter(pipeline);
  if (options.status) filter.status = choice<EntryStatus>("--status", *options.status);
  const auto order = options.paging.order<EntryColumn>();
  listRows<Entry>(
      invocation, pipeline, filter == EntryFilter() ? "Quarantine is empty." : "No entries match.",
      [&](const auto& visit) { client.entries(filter, order, options.paging.page, visit); });
}

void addEntryList(Command quarantine) {
  const Command command = quarantine.add("list", "List entries of every status");
  const auto options = std::make_shared<EntryListOptions>();
  command.option({"--status", "STATUS", describeChoices(kNames<EntryStatus>)}, options->status);
  options->entries.declare(command);
  options->paging.declare(command);
  command.takesStoreAndFormat();
  command.explain("The table is brief; csv and json have every field and the whole payload.",
                  {"quarantine list --status pending --reason too_late --sort amount --desc",
                   "quarantine list --reason invalid --format json > invalid.jsonl"});
  command.does([options](const Invocation& invocation) { listEntries(invocation, *options); });
}

void addEntryShow(Command quarantine) {
  const Command command = quarantine.add("show", "Show one entry with its whole payload");
  const auto id = std::make_shared<EntryId>();
  command.number({"ID", "", "An entry, as `quarantine list` numbers them", true}, *id, 1);
  command.takesStoreAndFormat();
  command.does([id](const Invocation& invocation) {
    const LocalClient client(invocation.store);
    writeEntry({std::cout, invocation.format, client.status().pipeline}, client.entry(*id));
  });
}

}  // namespace

void addQuarantineCommands(Command program) {
  const Command quarantine = program.add("quarantine", "Review the records that were held back");
  const Command summary = quarantine.add("summary", "Group the pending entries by their cause");
  for (const Command command : {quarantine, summary}) {
    command.takesStoreAndFormat();
    command.does(summarizeQuarantine);
  }
  addEntryList(quarantine);
  addEntryShow(quarantine);
  addEntryDecisions(quarantine);
  quarantine.explain("With no command it shows the summary.",
                     {"quarantine", "quarantine list --reason invalid --limit 20",
                      "quarantine approve --reason too_late --dry-run"});
}

}  // namespace tidemark
