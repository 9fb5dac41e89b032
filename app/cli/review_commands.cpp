#include "app/cli/connecting.h"
#include "app/cli/deciding.h"
#include "app/cli/filters.h"
#include "app/cli/list_rows.h"
#include "engine/base/error.h"
#include "engine/output/review_reports.h"

namespace tidemark {
namespace {

void listProposals(const Invocation& invocation) {
  const auto client = connect(invocation);
  listRows<Proposal>(invocation, client->status().pipeline, "No proposals are waiting.",
                     [&](const auto& visit) { client->proposals({}, visit); });
}

void addCutoffDecision(Command command, Action action) {
  struct Chosen {
    std::vector<std::string> ids;
    bool all = false;
  };
  const auto chosen = std::make_shared<Chosen>();
  command.option({"ID", "", "Proposals, as `cutoff list` names them"}, chosen->ids);
  command.flag("--all", "Every proposal", chosen->all);
  decides(command, action, [chosen](Decision& decision, const Pipeline&) {
    if (chosen->all != chosen->ids.empty()) {
      throw UsageError("Say which proposals: either their ids or --all.");
    }
    decision.proposals = chosen->ids;
  });
}

void addCutoff(Command program) {
  const Command cutoff = program.add("cutoff", "Approve or reject changes to settled results");
  const Command list = cutoff.add("list", "List the proposals, with the value before and after");
  for (const Command command : {cutoff, list}) {
    command.takesStoreAndFormat();
    command.does(listProposals);
  }
  addCutoffDecision(cutoff.add("approve", "Publish proposals as they were listed"),
                    Action::CutoffApprove);
  addCutoffDecision(cutoff.add("reject", "Keep proposals' entries out of the results"),
                    Action::CutoffReject);
  cutoff.explain(
      "The pending entries of a window and key that is past the cutoff form one proposal. It gets\n"
      "a new id when they change, and the old id is refused. With no command it lists them.",
      {"cutoff list", "cutoff approve --all --why 'till 4 was offline'"});
}

void addRecompute(Command program) {
  const Command command =
      program.add("recompute", "Apply too_late entries and rebuild closed windows");
  const auto windows = std::make_shared<RangeOptions>();
  windows->declare(command, "windows");
  decides(command, Action::Recompute,
          [windows](Decision& decision, const Pipeline&) { decision.windows = windows->range(); });
  command.explain(
      "It counts the stored raw records again, and writes a revision only where a value changes.\n"
      "It never writes past the cutoff.",
      {"recompute --dry-run", "recompute --from 2026-03-02 --to 2026-03-03"});
}

void addAudit(Command program) {
  struct Wanted {
    AuditId id = 0;
    bool withoutScheduled = false;
  };
  const Command command = program.add("audit", "List who decided what and why, oldest first");
  const auto wanted = std::make_shared<Wanted>();
  command.number({"ID", "", "Show this decision, with each window before and after"}, wanted->id,
                 1);
  command.flag("--no-scheduled", "Leave out the scheduled recomputes", wanted->withoutScheduled);
  command.takesStoreAndFormat();
  command.explain("", {"audit", "audit 3"});
  command.does([wanted](const Invocation& invocation) {
    const auto client = connect(invocation);
    const Pipeline pipeline = client->status().pipeline;
    if (wanted->id != 0) {
      const AuditRecord record = client->auditRecord(wanted->id);
      writeAuditRecord({std::cout, invocation.format, pipeline}, record,
                       client->changesOf(record.id));
      return;
    }
    listRows<AuditRecord>(invocation, pipeline, "Nothing has been decided.",
                          [&](const auto& visit) {
                            client->audit({.withScheduled = !wanted->withoutScheduled}, {}, visit);
                          });
  });
}

void addUndo(Command program) {
  const Command command = program.add("undo", "Reverse a decision with higher revisions");
  const auto id = std::make_shared<AuditId>();
  command.number({"ID", "", "A decision, as `audit` numbers them", true}, *id, 1);
  decides(command, Action::Undo,
          [id](Decision& decision, const Pipeline&) { decision.undoes = *id; });
  command.explain(
      "What it applied becomes rejected, and what it rejected becomes pending. An undo can\n"
      "change a settled result. The person who runs it is recorded as the approver.",
      {"undo 3 --dry-run", "undo 3 --why 'those were test orders'"});
}

}  // namespace

void addReviewCommands(Command program) {
  addCutoff(program);
  addRecompute(program);
  addAudit(program);
  addUndo(program);
}

}  // namespace tidemark
