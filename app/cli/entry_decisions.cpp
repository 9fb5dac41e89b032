#include "app/cli/deciding.h"
#include "app/cli/filters.h"
#include "engine/base/error.h"

namespace tidemark {
namespace {

struct EntrySelection {
  std::vector<std::string> ids;
  bool all = false;
  EntryOptions filters;
  std::vector<std::string> settings;

  void fill(Decision& decision, const Pipeline& pipeline) const {
    decision.filter = filters.filter(pipeline);
    decision.settings = settings;
    for (const std::string& id : ids) decision.entries.push_back(wholeNumber("ID", id, 1));
    if (!ids.empty() && (all || decision.filter != EntryFilter())) {
      throw UsageError("Name entries by their ids or with filters, not both.");
    }
    if (ids.empty() && !all && filters.reasons.empty() && !filters.where.text) {
      throw UsageError("Say which entries: their ids, --reason REASON, --where EXPR or --all.");
    }
  }
};

Command addSelecting(Command quarantine, Action action, const std::string& summary) {
  const Command command = quarantine.add(std::string(nameOf(action)), summary);
  const auto selection = std::make_shared<EntrySelection>();
  command.option({"ID", "", "Entries, each of which must be decidable"}, selection->ids);
  command.flag("--all", "Every entry that matches the filters and can be decided", selection->all);
  selection->filters.declare(command);
  if (action == Action::Retry) {
    command.option({"--set", "KEY=VALUE", "Change the pipeline first; may be repeated"},
                   selection->settings);
  }
  decides(command, action, [selection](Decision& decision, const Pipeline& pipeline) {
    selection->fill(decision, pipeline);
  });
  return command;
}

void addAmend(Command quarantine) {
  struct Amendment {
    EntryId id = 0;
    std::string payload;
  };
  const Command command = quarantine.add("amend", "Read one entry from a corrected payload");
  const auto amendment = std::make_shared<Amendment>();
  command.number({"ID", "", "A pending entry", true}, amendment->id, 1);
  command.option({"--payload", "TEXT", "JSON, or a row in the form of the entry's file", true},
                 amendment->payload);
  decides(command, Action::Amend, [amendment](Decision& decision, const Pipeline&) {
    decision.entries = {amendment->id};
    decision.payload = amendment->payload;
  });
  command.explain("The entry keeps both payloads. `quarantine show ID` prints the original.",
                  {R"x(quarantine amend 17 --payload "$(cat fixed.json)" --why "ticket 4711")x"});
}

}  // namespace

void addEntryDecisions(Command quarantine) {
  addSelecting(quarantine, Action::Approve, "Count too_late entries, and future ones that are due")
      .explain("Entries past the cutoff need `tidemark cutoff approve`.",
               {"quarantine approve --reason too_late --dry-run",
                "quarantine approve --reason too_late --key region=ap-south --why 'mobile outage'",
                "quarantine approve 17 18 --why 'ticket 4711'"});
  addSelecting(quarantine, Action::Reject, "Keep entries out of the results")
      .explain("They stay stored, and `tidemark undo` makes them pending again.",
               {"quarantine reject --reason conflict --why 'the first copy is right'"});
  addSelecting(quarantine, Action::Retry, "Read invalid entries again under the current pipeline")
      .explain("Entries that still cannot be read stay pending.",
               {"quarantine retry --reason invalid --set fields.v2.amount=total --dry-run"});
  addAmend(quarantine);
  addSelecting(quarantine, Action::Reopen, "Make applied or rejected entries pending again")
      .explain(
          "An applied entry leaves the results. The schedule applies a too_late one again, so\n"
          "reject it if it must stay out.",
          {"quarantine reopen 17 --why 'approved by mistake'"});
}

}  // namespace tidemark
