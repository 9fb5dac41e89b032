#include "ui/core/review_cells.h"

#include <QStringList>
#include <cmath>

#include "engine/base/text.h"

namespace tidemark::ui {

Cell cellOf(EntryStatus status) {
  switch (status) {
    case EntryStatus::Pending: return {"Pending", Tone::Muted, Shape::Ring, Tone::Muted};
    case EntryStatus::Applied: return {"Applied", Tone::Text, Shape::Dot, Tone::Good};
    case EntryStatus::Rejected: return {"Rejected", Tone::Text, Shape::Cross, Tone::Bad};
  }
  return {qt(nameOf(status))};
}

Cell cellOf(ResultState state) {
  switch (state) {
    case ResultState::Provisional: return {"Provisional", Tone::Text, Shape::Ring, Tone::Warning};
    case ResultState::Final: return {"Final", Tone::Text, Shape::Dot, Tone::Good};
    case ResultState::Settled: return {"Settled", Tone::Text, Shape::Square, Tone::Cutoff};
  }
  return {qt(nameOf(state))};
}

Cell cellOf(RevisionKind kind) {
  switch (kind) {
    case RevisionKind::Early: return {"Early", Tone::Text, Shape::Ring, Tone::Muted};
    case RevisionKind::OnTime: return {"On time", Tone::Text, Shape::Ring, Tone::Accent};
    case RevisionKind::Correction: return {"Correction", Tone::Text, Shape::Diamond, Tone::Warning};
    case RevisionKind::Final: return {"Final", Tone::Text, Shape::Dot, Tone::Good};
    case RevisionKind::Recompute: return {"Recompute", Tone::Text, Shape::Triangle, Tone::Accent};
    case RevisionKind::Approved: return {"Approved", Tone::Text, Shape::Square, Tone::Cutoff};
    case RevisionKind::Retraction: return {"Retraction", Tone::Muted, Shape::Ring, Tone::Bad};
  }
  return {qt(nameOf(kind))};
}

Cell cellOf(Action action) {
  switch (action) {
    case Action::Approve: return {"Approve", Tone::Text, Shape::Dot, Tone::Good};
    case Action::Reject: return {"Reject", Tone::Text, Shape::Cross, Tone::Bad};
    case Action::Retry: return {"Retry", Tone::Text, Shape::Dot, Tone::Accent};
    case Action::Amend: return {"Amend", Tone::Text, Shape::Diamond, Tone::Accent};
    case Action::CutoffApprove: return {"Cutoff approve", Tone::Text, Shape::Square, Tone::Cutoff};
    case Action::CutoffReject: return {"Cutoff reject", Tone::Text, Shape::Cross, Tone::Cutoff};
    case Action::Recompute: return {"Recompute", Tone::Text, Shape::Triangle, Tone::Accent};
    case Action::Undo: return {"Undo", Tone::Text, Shape::Diamond, Tone::Warning};
    case Action::ScheduledRecompute: return {"Scheduled run", Tone::Muted, Shape::Ring};
    case Action::PipelineChange: return {"Pipeline change", Tone::Text, Shape::Ring, Tone::Info};
    case Action::RecordsLost: return {"Records lost", Tone::Text, Shape::Triangle, Tone::Bad};
    case Action::UnreadAbandoned: return {"Left unread", Tone::Text, Shape::Square, Tone::Warning};
    case Action::OutputSkipped: return {"Output skipped", Tone::Text, Shape::Square, Tone::Warning};
    case Action::TopicReplaced: return {"Topic replaced", Tone::Text, Shape::Square, Tone::Warning};
  }
  return {qt(nameOf(action))};
}

Cell absentCell() {
  return mutedCell("–");
}

Cell mutedCell(const QString& text) {
  return {text, Tone::Muted};
}

Cell strongCell(const QString& text) {
  return {.text = text, .strong = true};
}

QString keyText(const Key& key) {
  return qt(describeKey(key));
}

QString keyTitle(const Pipeline& pipeline) {
  QStringList names;
  for (const std::string& field : pipeline.fields.keys) names << userText(field);
  const QString title = names.isEmpty() ? "key" : names.join(" / ");
  return title.left(1).toUpper() + title.mid(1);
}

Cell distinctCell(Totals before, Totals after) {
  return mutedCell(qt(describeCount(before.distinct) + " → " + describeCount(after.distinct)));
}

QString PrimaryMeasure::value(Totals totals) const {
  return qt(byAmount_ ? describeAmount(totals.sum) : describeCount(totals.count));
}

QString PrimaryMeasure::change(Totals delta) const {
  return qt(byAmount_ ? describeAmountChange(delta.sum) : describeCountChange(delta.count));
}

std::optional<double> PrimaryMeasure::ratio(Totals part, Totals whole) const {
  const auto size = [&](Totals totals) {
    return byAmount_ ? totals.sum.approximate() : static_cast<double>(totals.count);
  };
  if (size(whole) == 0) return std::nullopt;
  return size(part) / std::abs(size(whole));
}

QString PrimaryMeasure::percentChange(Totals before, Totals after) const {
  const std::optional<double> growth = ratio(after - before, before);
  if (!growth) return before == after ? "0%" : "New";
  QString size = qt(describeRatio(std::abs(*growth)));
  if (*growth == 0 || !size.front().isDigit()) return size;
  return (*growth > 0 ? '+' : '-') + size;
}

}  // namespace tidemark::ui
