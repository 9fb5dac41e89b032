#include "ui/review/entry_browser.h"

#include "engine/base/text.h"
#include "ui/core/review_cells.h"
#include "ui/kit/checked_table.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {

constexpr const char* kExportAll = "Export all";

ReviewRequest requestFor(Action action, const EntryFilter& filter) {
  ReviewRequest request{{.action = action, .filter = filter}};
  if (filter.reasons.size() == 1) {
    request.subject = std::string(nameOf(filter.reasons[0])) + " event";
    std::ranges::replace(request.subject, '_', '-');
  }
  return request;
}

EntryBrowser::EntryBrowser(Session& session)
    : session_(session),
      entries_(new EntryTable(session, this)),
      table_(new CheckedTable(entries_, "Entries")),
      exporter_(new Exporter(session)),
      export_(exporter_->button(kExportAll, "entries", [this] { return exportOfMatches(); })),
      bar_(new EntryFilterBar(session, export_)),
      selectAll_(linkButton("Select all matches")),
      breakDown_(linkButton("Break down…")),
      proposals_(secondaryButton("Open proposals")) {
  QWidget* footer = paddedRow({count_, selectAll_, breakDown_, nullptr, proposals_}, 0, 0);
  footer->setFixedHeight(46);
  forbid(breakDown_, session.whyNot(Role::Operator, "break payloads down"));
  for (const Action action : {Action::Reopen, Action::Reject, Action::Retry, Action::Approve}) {
    decide_[action] = secondaryButton({});
    footer->layout()->addWidget(decide_[action]);
    forbid(decide_[action], session.whyNot(Role::Operator, "decide"));
    connect(decide_[action], &QPushButton::clicked, this,
            [this, action] { decideSelection(action); });
  }
  setMinimumWidth(560);  // less than its layout asks for until Export has lost its words
  export_->setAccessibleName("Export all matches");
  export_->setToolTip(export_->accessibleName());
  table_->setEmptyText("No entries match", "Choose a group, or widen the filter.");
  table_->setMinimumHeight(table_->heightFor(3));
  body()->addWidget(stackOf({bar_, exporter_, divider(), table_, divider(), footer}, table_));

  connect(bar_, &EntryFilterBar::changed, this, &EntryBrowser::load);
  connect(proposals_, &QPushButton::clicked, this, &EntryBrowser::approvalsRequested);
  connect(selectAll_, &QPushButton::clicked, table_, &QTableView::selectAll);
  connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
    allMatches_ = entries_->rowCount() > 1 && table_->selectedCount() == entries_->rowCount();
    updateFooter();
  });
  connect(entries_, &PagedModel::modelReset, this, [this] { allMatches_ = false; });
  connect(entries_, &PagedModel::updated, this, [this] {
    if (allMatches_ && table_->selectedCount() != entries_->rowCount()) table_->selectAll();
    updateFooter();
  });
  connect(table_, &TableView::selectionUpdated, this, &EntryBrowser::currentChanged);
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          &EntryBrowser::currentChanged);
  updateFooter();
}

void EntryBrowser::resizeEvent(QResizeEvent* event) {
  constexpr int kRoomForWords = 690;
  Card::resizeEvent(event);
  export_->setText(width() < kRoomForWords ? "" : kExportAll);
}

void EntryBrowser::setFilter(const EntryFilter& filter) {
  bar_->setFilter(filter);
  load();
}

void EntryBrowser::load() {
  filter_ = bar_->filter();
  // A column that the filter has settled is the first to make room.
  using enum EntryTable::Place;
  table_->setOptionalColumns(
      filter_.reasons.size() == 1
          ? std::vector<int>{Why, Arrived, Standing, LateBy}
          : std::vector<int>{Arrived, LateBy, filter_.status ? Standing : KeyParts});
  entries_->load(filter_);
  Q_EMIT filterChanged();
}

void EntryBrowser::refresh() {
  bar_->refresh();
  bar_->filter() == filter_ ? entries_->refresh() : load();
}

Export EntryBrowser::exportOfMatches() const {
  const auto client = session_.client();
  return exportOf<Entry>(
      session_.pipeline(), [client, filter = filter_] { return client->countEntries(filter); },
      [client, filter = filter_](const Visitor<Entry>& visit) {
        client->entries(filter, {}, {}, visit);
      });
}

const Entry* EntryBrowser::currentEntry() const {
  const QModelIndex current = table_->currentIndex();
  return table_->selectionModel()->isSelected(current) ? entries_->rowAt(current.row()) : nullptr;
}

std::optional<std::vector<const Entry*>> EntryBrowser::selectedIfLoaded() const {
  if (table_->selectedCount() > PagedModel::kPageRows) return std::nullopt;
  std::vector<const Entry*> selected;
  for (const Page& range : table_->selectedRanges()) {
    for (auto row = range.offset; row < range.offset + range.limit; ++row) {
      selected.push_back(entries_->rowAt(static_cast<int>(row)));
      if (selected.back() == nullptr) return std::nullopt;
    }
  }
  return selected;
}

bool EntryBrowser::canDecide(Action action, const Entry& entry) const {
  if (action == Action::Reopen) return entry.status != EntryStatus::Pending;
  return entry.status == EntryStatus::Pending &&
         suits(action, groupedReason(entry, session_.status()));
}

// Of a selection too long to hold, only the filter is known. The preview then counts exactly.
std::int64_t EntryBrowser::countToDecide(Action action) const {
  if (const auto selected = selectedIfLoaded()) {
    return std::ranges::count_if(*selected,
                                 [&](const Entry* entry) { return canDecide(action, *entry); });
  }
  if (action == Action::Reopen)
    return filter_.status.value_or(EntryStatus::Pending) != EntryStatus::Pending
               ? table_->selectedCount()
               : 0;
  const bool pending = filter_.status.value_or(EntryStatus::Pending) == EntryStatus::Pending;
  const bool suited =
      filter_.reasons.empty() ||
      std::ranges::any_of(filter_.reasons, [&](Reason reason) { return suits(action, reason); });
  return pending && suited ? table_->selectedCount() : 0;
}

void EntryBrowser::updateFooter() {
  const std::int64_t selected = table_->selectedCount();
  const std::int64_t matches = entries_->rowCount();
  if (entries_->state() != PagedModel::State::Ready) {
    count_->clear();
  } else if (selected == 0) {
    count_->setText(qt(countOf(matches, "match", "matches")));
  } else if (allMatches_) {
    count_->setText(qt("All " + describeCount(matches) + " matches selected"));
  } else {
    count_->setText(qt(describeCount(selected) + " of " + describeCount(matches) + " selected"));
  }
  selectAll_->setVisible(selected < matches);
  breakDown_->setVisible(selected == 0);
  for (const auto& [action, button] : decide_) {
    const std::int64_t count = countToDecide(action);
    button->setVisible(count > 0);
    button->setText(cellOf(action).text + qt(' ' + countOf(count, "event") + "…"));
  }
  const Entry* current = currentEntry();
  const bool onlyPastCutoff = filter_.reasons == std::vector{Reason::PastCutoff} &&
                              filter_.status == EntryStatus::Pending && matches > 0;
  proposals_->setVisible(onlyPastCutoff ||
                         (selected == 1 && current != nullptr &&
                          current->status == EntryStatus::Pending &&
                          groupedReason(*current, session_.status()) == Reason::PastCutoff));
}

void EntryBrowser::decideSelection(Action action) {
  if (allMatches_) {
    Q_EMIT reviewRequested(requestFor(action, filter_));
    return;
  }
  const auto request = [this, action](const std::vector<Entry>& selected) {
    Decision decision{.action = action};
    for (const Entry& entry : selected) {
      if (canDecide(action, entry)) decision.entries.push_back(entry.id);
    }
    // With no entries named, a decision would take every match.
    if (decision.entries.empty()) {
      count_->setText(cellOf(action).text + " suits none of the selected entries");
    } else {
      Q_EMIT reviewRequested({decision});
    }
  };
  if (const auto loaded = selectedIfLoaded()) {
    std::vector<Entry> selected;
    for (const Entry* entry : *loaded) selected.push_back(*entry);
    request(selected);
  } else {
    entries_->readRows(table_->selectedRanges(), request);
  }
}

}  // namespace tidemark::ui
