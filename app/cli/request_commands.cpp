#include <algorithm>

#include "app/cli/connecting.h"
#include "app/cli/deciding.h"
#include "app/cli/list_rows.h"

namespace tidemark {
namespace {

void listRequests(const Invocation& invocation) {
  listRows<ApprovalRequest>(
      invocation, {}, "Nobody has asked for a second person.",
      [&](const auto& visit) { std::ranges::for_each(connect(invocation)->requests(), visit); });
}

void addAnswer(Command command, Action action) {
  const auto id = std::make_shared<AuditId>();
  command.number({"ID", "", "A request, as `requests list` numbers them", true}, *id, 1);
  decides(command, action, [id](Decision& decision, const Pipeline&) { decision.request = *id; });
}

}  // namespace

void addRequestCommands(Command program) {
  const Command requests = program.add("requests", "Answer decisions that need a second person");
  for (const Command command : {requests, requests.add("list", "List them, oldest first")}) {
    command.takesStoreAndFormat();
    command.does(listRequests);
  }
  addAnswer(requests.add("approve", "Apply exactly what a request showed"), Action::ApproveRequest);
  addAnswer(requests.add("decline", "Close a request, and change nothing"), Action::DeclineRequest);
  requests.explain(
      "With approvals.second_person on, a decision that would change a result past the cutoff\n"
      "becomes a request, which another approver must answer. With no command it lists them.",
      {"requests approve 7 --dry-run", "requests approve 7 --why 'checked against billing'"});
}

}  // namespace tidemark
