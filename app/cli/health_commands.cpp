#include <algorithm>

#include "app/cli/list_rows.h"
#include "engine/base/error.h"
#include "engine/health/incident_summary.h"
#include "engine/output/status_report.h"
#include "engine/runtime/local_client.h"

namespace tidemark {
namespace {

constexpr int kBusiestKeys = 5;

void addStatus(Command program) {
  const Command command = program.add("status", "Show the pipeline's health");
  command.takesStoreAndFormat();
  command.explain("It works beside a running engine. Its exit status says nothing about health.",
                  {"status", "status --format json"});
  command.does([](const Invocation& invocation) {
    const LocalClient client(invocation.store);
    writeStatus(std::cout, invocation.format, client.status(), client.busiestKeys(kBusiestKeys));
  });
}

struct AlertOptions {
  bool onlyFiring = false;
  bool summary = false;
};

void addAlerts(Command program) {
  const Command command = program.add("alerts", "List the alerts that have fired, oldest first");
  const auto options = std::make_shared<AlertOptions>();
  command.flag("--firing", "Only those that have not cleared", options->onlyFiring);
  command.flag("--summary", "A few lines on the present state, for a chat", options->summary);
  command.takesStoreAndFormat();
  command.explain("[alerts] in the pipeline sets the limits. The engine judges them as it runs.",
                  {"alerts", "alerts --firing --format json", "alerts --summary"});
  command.does([options](const Invocation& invocation) {
    if (options->summary && invocation.format != Format::Table) {
      throw UsageError("--summary is text for people. Programs can read `status --format json`.");
    }
    const LocalClient client(invocation.store);
    const Status status = client.status();
    if (options->summary) {
      std::cout << incidentSummary(status);
      return;
    }
    listRows<Alert>(invocation, status.pipeline,
                    options->onlyFiring ? "No alert is firing." : "No alert has fired.",
                    [&](const auto& visit) {
                      std::ranges::for_each(client.alerts({.onlyFiring = options->onlyFiring}),
                                            visit);
                    });
  });
}

}  // namespace

void addHealthCommands(Command program) {
  addStatus(program);
  addAlerts(program);
}

}  // namespace tidemark
