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
    case Action::SinkTakenOver: return {"Sink taken over", Tone::Text, Shape::Square, Tone::Info};
    case Action::Exclude: return {"Exclude", Tone::Text, Shape::Cross, Tone::Warning};
    case Action::Reopen: return {"Reopen", Tone::Text, Shape::Ring, Tone::Warning};
    case Action::Request: return {"Request", Tone::Text, Shape::Ring, Tone::Cutoff};
    case Action::SentToJob: return {"Sent to the job", Tone::Text, Shape::Ring, Tone::Accent};
    case Action::ApproveRequest:
      return {"Approve request", Tone::Text, Shape::Square, Tone::Cutoff};
    case Action::DeclineRequest: return {"Decline request", Tone::Text, Shape::Cross, Tone::Cutoff};
    case Action::Silence: return {"Silence", Tone::Text, Shape::Ring, Tone::Muted};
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

Cell distinctCell(const Totals& before, const Totals& after) {
  return mutedCell(qt(describeCount(before.distinct) + " → " + describeCount(after.distinct)));
}

Cell amountCell(std::optional<Decimal> amount, const Units& units, std::string_view key) {
  return amount ? Cell{qt(units.describe(*amount, key))} : absentCell();
}

namespace {

QString inOneCell(const UnitTotals& totals, const std::string& all) {
  constexpr std::int64_t kMostUnits = 3;
  const std::int64_t units = std::ssize(totals.byUnit());
  return qt(units > kMostUnits ? "in " + countOf(units, "unit") : all);
}

}  // namespace

QString sumsText(const UnitTotals& totals) {
  return inOneCell(totals, totals.describeSums());
}

QString changesText(const UnitTotals& change) {
  return inOneCell(change, change.describeChanges());
}

Cell measureCell(const Measure& measure, const Accumulator& state) {
  const std::string value = describeMeasure(measure, state);
  return value.empty() ? absentCell() : Cell{qt(value)};
}

QString PrimaryMeasure::value(const Totals& totals, std::string_view unit) const {
  return qt(byAmount_ ? withUnit(describeAmount(totals.sum), unit) : describeCount(totals.count));
}

QString PrimaryMeasure::change(const Totals& delta, std::string_view unit) const {
  return qt(byAmount_ ? withUnit(describeAmountChange(delta.sum), unit)
                      : describeCountChange(delta.count));
}

std::optional<double> PrimaryMeasure::ratio(const Totals& part, const Totals& whole) const {
  if (size(whole) == 0) return std::nullopt;
  return size(part) / std::abs(size(whole));
}

QString PrimaryMeasure::percentChange(const Totals& before, const Totals& after) const {
  const std::optional<double> growth = ratio(after - before, before);
  if (!growth) return before == after ? "0%" : "New";
  QString size = qt(describeRatio(std::abs(*growth)));
  if (*growth == 0 || !size.front().isDigit()) return size;
  return (*growth > 0 ? '+' : '-') + size;
}

}  // namespace tidemark::ui
