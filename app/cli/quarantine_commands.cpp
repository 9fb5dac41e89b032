#include "app/cli/connecting.h"
#include "app/cli/deciding.h"
#include "app/cli/filters.h"
#include "app/cli/list_rows.h"
#include "engine/api/wording.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
#include "engine/output/review_reports.h"

namespace tidemark {
namespace {

struct EntryListOptions {
  EntryOptions entries;
  std::optional<std::string> status;
  PageOptions paging{kNames<EntryColumn>};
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

struct SummaryOptions {
  EntryOptions entries;
  std::optional<std::string> groupBy;
  std::optional<std::string> status;
  std::int64_t limit = -1;
};

void breakDownEntries(const Invocation& invocation, const Client& client, const Pipeline& pipeline,
                      EntryFilter filter, const SummaryOptions& options) {
  if (options.groupBy->empty()) throw UsageError("--group-by needs the name of a field.");
  filter.status =
      options.status ? choice<EntryStatus>("--status", *options.status) : EntryStatus::Pending;
  const Breakdown found =
      client.entryBreakdown(filter, {*options.groupBy, options.limit}, cancellableProgress());
  listRows<ValueGroup>(invocation, pipeline, "No entries match.",
                       [&](const auto& visit) { std::ranges::for_each(found.groups, visit); });
  if (found.count > 0 && !found.fields.empty() &&
      std::ranges::none_of(found.groups,
                           [](const ValueGroup& group) { return group.value.has_value(); })) {
    say(fmt::format("None of them has a value in \"{}\". The nearest field is {}.",
                    printable(*options.groupBy),
                    printable(nearestName(*options.groupBy, found.fields))));
  }
}

void summarizeQuarantine(const Invocation& invocation, const SummaryOptions& options) {
  const auto client = connect(invocation);
  const Status status = client->status();
  const EntryFilter filter = options.entries.filter(status.pipeline);
  if (options.groupBy)
    return breakDownEntries(invocation, *client, status.pipeline, filter, options);
  if (options.status || options.limit >= 0)
    throw UsageError("--status and --limit need --group-by FIELD.");
  const bool isAll = filter == EntryFilter();
  const std::vector<EntryGroup> groups = isAll ? status.pendingGroups : client->groups(filter);
  listRows<EntryGroup>(invocation, status.pipeline,
                       isAll ? "No entries are pending." : "No pending entries match.",
                       [&](const auto& visit) { std::ranges::for_each(groups, visit); });
  if (invocation.format == Format::Table && isAll) sayWhatEachReasonNeeds(invocation, status);
}

void listEntries(const Invocation& invocation, const EntryListOptions& options) {
  const auto client = connect(invocation);
  const Pipeline pipeline = client->status().pipeline;
  EntryFilter filter = options.entries.filter(pipeline);
  if (options.status) filter.status = choice<EntryStatus>("--status", *options.status);
  const auto order = options.paging.order<EntryColumn>();
  listRows<Entry>(
      invocation, pipeline, filter == EntryFilter() ? "Quarantine is empty." : "No entries match.",
      [&](const auto& visit) { client->entries(filter, order, options.paging.page, visit); });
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
    const auto client = connect(invocation);
    writeEntry({std::cout, invocation.format, client->status().pipeline}, client->entry(*id));
  });
}

}  // namespace

void addQuarantineCommands(Command program) {
  const Command quarantine = program.add("quarantine", "Review the records that were held back");
  const Command summary = quarantine.add("summary", "Group the pending entries by their cause");
  const auto options = std::make_shared<SummaryOptions>();
  summary.option({"--group-by", "FIELD", "Count them by any field of the payload instead"},
                 options->groupBy);
  summary.option({"--status", "STATUS", "With --group-by: applied or rejected entries instead"},
                 options->status);
  summary.number({"--limit", "N", "With --group-by: at most this many values"}, options->limit, 0);
  options->entries.declare(summary);
  summary.explain(
      "With --group-by, each value's share stands beside its share of the events that were\n"
      "counted at the same time.",
      {"quarantine summary --reason too_late --group-by app_version"});
  for (const Command command : {quarantine, summary}) {
    command.takesStoreAndFormat();
    command.does(
        [options](const Invocation& invocation) { summarizeQuarantine(invocation, *options); });
  }
  addEntryList(quarantine);
  addEntryShow(quarantine);
  addEntryDecisions(quarantine);
  quarantine.explain("With no command it shows the summary.",
                     {"quarantine", "quarantine list --reason invalid --limit 20",
                      "quarantine approve --reason too_late --dry-run"});
}

}  // namespace tidemark
