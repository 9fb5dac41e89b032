#include "ui/results/history_card.h"

#include "engine/base/text.h"
#include "ui/core/review_cells.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

using HistoryStep = HistoryCard::Step;

QString causeOf(const HistoryStep& step) {
  if (step.decision && step.decision->action != Action::ScheduledRecompute) {
    const AuditRecord& decision = *step.decision;
    return QString("%1 (decision %2)").arg(cellOf(decision.action).text).arg(decision.id) +
           (decision.why.empty() ? "" : ": " + userText(decision.why));
  }
  switch (step.revision.kind) {
    case RevisionKind::Early: return "The window was still open";
    case RevisionKind::OnTime: return "The window ended";
    case RevisionKind::Correction: return qt(countOf(step.revision.delta.count, "late event"));
    case RevisionKind::Final: return "The window closed";
    case RevisionKind::Retraction: return "The session got other bounds";
    default: return "The schedule applied too-late events";
  }
}

std::vector<PagedTable<HistoryStep>::Field> historyFields(const Session* session) {
  const PrimaryMeasure measure(session->pipeline());
  std::vector<PagedTable<HistoryStep>::Field> fields{
      {{"No.", 32, true},
       [](const HistoryStep& step) { return mutedCell(qt(describeCount(step.revision.number))); }},
      {{"Kind", 64}, [](const HistoryStep& step) { return cellOf(step.revision.kind); }},
      {{"Written", 96},
       [=](const HistoryStep& step) {
         return mutedCell(session->dateTime(step.revision.emittedAt));
       }},
      {{"Value", 48, true},
       [=](const HistoryStep& step) {
         return Cell{
             measure.value(step.revision.totals, measure.unitOf(step.revision.windowKey.key))};
       }},
      {{"Change", 48, true},
       [=](const HistoryStep& step) {
         return strongCell(
             measure.change(step.revision.delta, measure.unitOf(step.revision.windowKey.key)));
       }},
      {{"Cause"}, [](const HistoryStep& step) { return mutedCell(causeOf(step)); }},
      {{"Who"},
       [](const HistoryStep& step) {
         return step.decision ? Cell{userText(describeDeciders(*step.decision))}
                              : mutedCell("Engine");
       }},
  };
  if (session->pipeline().hasDistinct()) {
    fields.insert(fields.end() - 2,
                  {{"Distinct", 48, true}, [](const HistoryStep& step) {
                     return Cell{qt(describeCount(step.revision.totals.distinct))};
                   }});
  }
  const std::vector<Measure>& measures = session->pipeline().measures;
  for (std::size_t at = 0; at < measures.size(); ++at) {
    fields.insert(fields.end() - 2, {{userText(measures[at].name), 48, true},
                                     [at, of = measures[at]](const HistoryStep& step) {
                                       return measureCell(of, step.revision.totals.measure(at));
                                     }});
  }
  return fields;
}

void readHistory(const Client& client, const WindowKey& windowKey, Page page,
                 const Visitor<HistoryStep>& visit) {
  const std::vector<Revision> history = client.history(windowKey);
  const auto end = std::min(std::ssize(history), page.offset + page.limit);
  for (auto row = page.offset; row < end; ++row) {
    HistoryStep step{history.rbegin()[row]};
    if (step.revision.decision) step.decision = client.auditRecord(*step.revision.decision);
    visit(step);
  }
}

}  // namespace

HistoryCard::HistoryCard(const Session& session)
    : Card("Revisions"),
      session_(session),
      steps_(new PagedTable<Step>(
          historyFields(&session),
          [](const Step& step) { return std::to_string(step.revision.id); }, this)) {
  auto* table = new FittedTable(steps_, "Revisions");
  table->setOptionalColumns({2});
  table->setEmptyText("No result is selected", "Select one to see how it came to its value.");
  body()->addWidget(stackOf({divider(), table}, table));
  steps_->setRows({});
}

void HistoryCard::setResult(const Result* result) {
  if (result == nullptr) {
    if (std::exchange(latest_, std::nullopt)) steps_->setRows({});
    setNote({});
    return;
  }
  const WindowKey windowKey = result->latest.windowKey;
  setNote(session_.span(windowKey.window) + ", " + keyText(windowKey.key) + "; newest first");
  const std::optional<Revision> before = std::exchange(latest_, result->latest);
  if (before && before->windowKey == windowKey) {
    if (before != latest_) steps_->refresh();
    return;
  }
  const auto client = session_.client();
  steps_->setSource({[=] { return std::ssize(client->history(windowKey)); },
                     [=](Sort, Page page, const Visitor<Step>& visit) {
                       readHistory(*client, windowKey, page, visit);
                     }});
}

}  // namespace tidemark::ui
