#include "ui/payload/breakdown_card.h"

#include "engine/base/text.h"
#include "ui/core/review_cells.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

constexpr std::int64_t kMostValues = 1000;

// Twice its usual share, and by more than chance would give a few entries.
bool standsOut(const ValueGroup& group) {
  return group.usualShare && group.totals.count >= 10 && group.share >= 0.1 &&
         group.share >= 2 * *group.usualShare;
}

QString valueText(const ValueGroup& group) {
  if (!group.value) return group.condition.empty() ? "(unreadable)" : "(none)";
  return group.value->empty() ? "(empty)" : userText(*group.value);
}

std::vector<PagedTable<ValueGroup>::Field> valueFields(const Pipeline& pipeline, bool ofEntries) {
  std::vector<PagedTable<ValueGroup>::Field> fields{
      {{"Value"},
       [](const ValueGroup& group) {
         return Cell{valueText(group), group.condition.empty() ? Tone::Muted : Tone::Accent};
       }},
      {{"Events", 48, true},
       [](const ValueGroup& group) { return mutedCell(qt(describeCount(group.totals.count))); }},
      {{"Amount", 48, true},
       [amounts = pipeline.hasAmounts()](const ValueGroup& group) {
         return amounts && group.totals.hasAmount() ? Cell{sumsText(group.totals)} : absentCell();
       }},
      {{"Share", 56, true},
       [](const ValueGroup& group) {
         const QString share = qt(describeRatio(group.share));
         return standsOut(group) ? Cell{share, Tone::Text, Shape::Triangle, Tone::Warning, true}
                                 : Cell{share};
       }},
      {{"Usually", 48, true},
       [](const ValueGroup& group) {
         return group.usualShare ? mutedCell(qt(describeRatio(*group.usualShare))) : absentCell();
       }},
  };
  if (!ofEntries) fields.pop_back();
  return fields;
}

}  // namespace

BreakdownCard::BreakdownCard(Session& session, Scope scope)
    : Card("Break down by"),
      session_(session),
      scope_(std::move(scope)),
      fields_(comboBox("Field to break down by")),
      groups_(new PagedTable<ValueGroup>(
          valueFields(session.pipeline(), std::holds_alternative<EntryFilter>(scope_)),
          [](const ValueGroup& group) { return group.condition + group.value.value_or(""); },
          this)),
      table_(new FittedTable(groups_, "Values")),
      note_(wrappedLabel(Tone::Muted)) {
  QPushButton* again = iconButton("refresh", "Count the values again");
  QPushButton* close = iconButton("close", "Close the breakdown");
  fields_->setProperty("compact", true);
  fields_->setPlaceholderText("Choose a field");
  fields_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  fields_->setMinimumContentsLength(24);
  for (QWidget* control : std::initializer_list<QWidget*>{fields_, again, close})
    header()->addWidget(control);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setOptionalColumns({2});
  body()->addWidget(stackOf({paddedWhileShown(finding_), paddedWhileShown(progress_), divider(),
                             table_, paddedWhileShown(note_, kGap)},
                            table_));
  connect(fields_, &QComboBox::activated, this, [this] {
    field_ = fields_->currentData().toByteArray().toStdString();
    count();
  });
  connect(again, &QPushButton::clicked, this, &BreakdownCard::count);
  connect(close, &QPushButton::clicked, this, &BreakdownCard::closeRequested);
  connect(table_, &QTableView::clicked, this, &BreakdownCard::choose);
  connect(table_, &QTableView::activated, this, &BreakdownCard::choose);
}

void BreakdownCard::setScope(const Scope& scope) {
  isStale_ |= std::exchange(scope_, scope) != scope;
  if (isStale_ && isVisible()) count();
}

void BreakdownCard::refresh() {
  isStale_ |= countedAfter_ != session_.status().lastAudit;
  if (isStale_ && isVisible()) count();
}

void BreakdownCard::showEvent(QShowEvent* event) {
  Card::showEvent(event);
  if (field_.empty()) fields_->setFocus();
  if (isStale_) count();
}

void BreakdownCard::count() {
  isStale_ = false;
  countedAfter_ = session_.status().lastAudit;
  progress_->abandon();
  finding_->hide();
  note_->hide();
  table_->setEmptyText({});
  groups_->setRows({});
  progress_->follow(Jobs::of(session_).start(
      "Break down", this,
      [client = session_.client(), scope = scope_,
       request = BreakdownRequest{field_, kMostValues}](const Progress& progress) {
        const auto* entries = std::get_if<EntryFilter>(&scope);
        return entries != nullptr
                   ? client->entryBreakdown(*entries, request, progress)
                   : client->eventBreakdown(std::get<EventFilter>(scope), request, progress);
      },
      [this](Breakdown found) { showAnswer(std::move(found)); },
      [this](const QString& message) {
        const bool cancelled = progress_->job()->cancelled();
        progress_->follow(nullptr);
        cancelled ? finding_->showMessage(Tone::Muted, "Cancelled.") : finding_->showError(message);
      }));
}

void BreakdownCard::offerFields(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const QByteArray bytes = QByteArray::fromStdString(name);
    if (fields_->findData(bytes) < 0) fields_->addItem(userText(name), bytes);
  }
  if (!names.empty()) Q_EMIT fieldsFound(names);
}

void BreakdownCard::showAnswer(Breakdown found) {
  progress_->follow(nullptr);
  offerFields(found.fields);
  if (field_.empty() && !found.fields.empty()) {
    table_->setEmptyText("What do they have in common?",
                         "Choose a field above. A click on a value then filters to it.");
  } else {
    table_->setEmptyText("Nothing to break down",
                         "None matches the filter, or no payload can be read.");
  }
  const auto odd = std::ranges::find_if(found.groups, standsOut);
  if (odd != found.groups.end()) {
    const QString part = odd->totals.count == found.count ? qt("All " + describeCount(found.count))
                                                          : qt(describeRatio(odd->share));
    finding_->showMessage(Tone::Warning,
                          QString("%1 have %2 %3.").arg(part, userText(field_), valueText(*odd)),
                          qt("So have " + describeRatio(*odd->usualShare) +
                             " of the events that were counted at that time."));
  }
  QStringList notes;
  if (found.values > std::ssize(found.groups))
    notes << qt(fmt::format("The commonest {} of {} values.",
                            describeCount(std::ssize(found.groups)), describeCount(found.values)));
  if (found.compared > 0) {
    notes << qt(fmt::format("Usually: the share among {}{} of the same time.",
                            found.sampled ? "a sample of " : "the ",
                            countOf(found.compared, "counted event")));
  }
  note_->setText(notes.join(' '));
  note_->setHidden(notes.isEmpty());
  groups_->setRows(std::move(found.groups));
}

void BreakdownCard::choose(const QModelIndex& index) {
  const ValueGroup* group = groups_->rowAt(index.row());
  if (group != nullptr && !group->condition.empty())
    Q_EMIT valueChosen(std::string(group->condition));
}

}  // namespace tidemark::ui
