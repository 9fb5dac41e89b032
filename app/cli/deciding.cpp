#include "app/cli/deciding.h"

#include <iostream>

#include "app/cli/connecting.h"
#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/output/review_reports.h"

namespace tidemark {
namespace {

struct DecisionOptions {
  Decision decision;
  std::optional<std::string> expect;
  bool dryRun = false;
};

void showPreview(const ReportOutput& out, const Preview& preview, const User& user) {
  writePreview(out, preview);
  const Clearance& clearance = preview.clearance;
  if (user.role < clearance.role) return say(user.whyNot(clearance.role, clearance.what));
  if (clearance.needsSecondPerson) say("This needs a second person, so it would become a request.");
  if (out.format == Format::Json || preview.effect.changesNothing()) return;
  say(fmt::format("Nothing was changed. To do exactly this, replace --dry-run with --expect {}",
                  preview.token));
}

void showReceipt(const Invocation& invocation, const Pipeline& pipeline,
                 const AuditRecord& record) {
  writeReceipt({std::cout, invocation.format, pipeline}, record);
  if (record.action == Action::Request) {
    say(fmt::format(
        "Nothing has changed yet. This is request {}, and another approver must run `{}`.",
        record.id,
        commandLine(invocation, fmt::format("requests approve {} --why TEXT", record.id))));
  }
  if (invocation.format != Format::Table || record.effect.changesNothing()) return;
  say(fmt::format("`{}` shows each window before and after.",
                  commandLine(invocation, fmt::format("audit {}", record.id))));
}

void previewOrDecide(const Invocation& invocation, const DecisionOptions& options,
                     const DecisionScope& scope) {
  Decision decision = options.decision;
  if (!options.dryRun && needsReason(decision.action) && trimmed(decision.why).empty()) {
    throw UsageError("Say why with --why TEXT, for the audit log; or preview with --dry-run.");
  }
  // A script whose variable came out empty must not decide with no check at all.
  if (options.expect == "") throw UsageError("--expect needs the token that --dry-run printed.");
  decision.expect = options.expect.value_or("");
  const auto client = connect(invocation);
  const Pipeline pipeline = client->status().pipeline;
  scope(decision, pipeline);
  if (options.dryRun) {
    const Preview preview = client->preview(decision, cancellableProgress());
    showPreview({std::cout, invocation.format, pipeline}, preview, client->info().user);
  } else {
    const AuditRecord record = client->decide(decision, cancellableProgress());
    showReceipt(invocation, pipeline, record);
  }
}

}  // namespace

void decides(Command command, Action action, DecisionScope scope) {
  const auto options = std::make_shared<DecisionOptions>();
  options->decision.action = action;
  command.option({"--why", "TEXT",
                  needsReason(action) ? "The reason, for the audit log (required)"
                                      : "The reason, for the audit log"},
                 options->decision.why);
  command.option({"--by", "NAME", "Who decides (default: your login name; on a server, your user)"},
                 options->decision.by);
  command.flag("--dry-run",
               actsOnEvents(action) ? "Show each window before and after, and change nothing"
                                    : "Say what it would do, and change nothing",
               options->dryRun);
  command.option({"--expect", "TOKEN", "Do exactly what a --dry-run showed, or nothing"},
                 options->expect);
  command.takesStoreAndFormat();
  command.does([options, scope = std::move(scope)](const Invocation& invocation) {
    previewOrDecide(invocation, *options, scope);
  });
}

}  // namespace tidemark
