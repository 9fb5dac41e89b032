#include <algorithm>

#include "app/cli/connecting.h"
#include "app/cli/deciding.h"
#include "app/cli/list_rows.h"
#include "app/cli/values.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/health/incident_summary.h"
#include "engine/output/status_report.h"

namespace tidemark {
namespace {

constexpr int kBusiestKeys = 5;

void addStatus(Command program) {
  const Command command = program.add("status", "Show the pipeline's health");
  command.takesStoreAndFormat();
  command.explain("It works beside a running engine. Its exit status says nothing about health.",
                  {"status", "status --format json"});
  command.does([](const Invocation& invocation) {
    const auto client = connect(invocation);
    writeStatus(std::cout, invocation.format, client->status(), client->busiestKeys(kBusiestKeys));
  });
}

struct AlertOptions {
  bool onlyFiring = false;
  bool summary = false;
};

void addSilence(Command alerts) {
  struct Silence {
    std::string key;
    std::string length;
  };
  const Command command = alerts.add("silence", "Send nothing about one alert for a while");
  const auto silence = std::make_shared<Silence>();
  command.option({"KEY", "", "An alert, as [alerts] names it: drop_ratio", true}, silence->key);
  command.option({"--for", "DURATION", "Such as 2h; 0s ends a silence", true}, silence->length);
  decides(command, Action::Silence, [silence](Decision& decision, const Pipeline&) {
    decision.alert = choice<AlertKind>("KEY", silence->key);
    const std::optional<Duration> length = parseDuration(silence->length);
    if (!length)
      throw UsageError("--for takes a duration such as 30m or 2h, not \"{}\".",
                       printable(silence->length));
    decision.silenceFor = *length;
  });
  command.explain(
      "The alert is still recorded and shown. If it still fires when the silence ends, it is\nsent "
      "then.",
      {"alerts silence drop_ratio --for 2h --why 'backfill, ticket 4711'"});
}

void addAlerts(Command program) {
  const Command command = program.add("alerts", "List the alerts that have fired, oldest first");
  addSilence(command);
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
    const auto client = connect(invocation);
    const Status status = client->status();
    if (options->summary) {
      std::cout << incidentSummary(status);
      return;
    }
    listRows<Alert>(invocation, status.pipeline,
                    options->onlyFiring ? "No alert is firing." : "No alert has fired.",
                    [&](const auto& visit) {
                      std::ranges::for_each(client->alerts({.onlyFiring = options->onlyFiring}),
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
