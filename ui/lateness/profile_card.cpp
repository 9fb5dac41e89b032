#include "ui/lateness/profile_card.h"

#include <algorithm>

#include "engine/base/text.h"
#include "ui/kit/controls.h"

namespace tidemark::ui {

ProfileCard::ProfileCard() : Card("Who is late"), grouping_(comboBox("Group by")) {
  grouping_->addItems({"By partition", "By key"});
  header()->addWidget(grouping_);
  header()->setContentsMargins(kPadding - 1, 4, 4, 0);
  table_->setRowHeight(22);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setOptionalColumns({3, 1, 2});
  body()->setContentsMargins(0, 0, 0, 4);
  body()->addWidget(table_);
  connect(grouping_, &QComboBox::currentIndexChanged, this, [this] {
    identity_.clear();
    table_->clearSelection();
    showRows();
  });
  connect(table_, &TableView::selectionUpdated, this, [this] {
    const std::vector<Page> ranges = table_->selectedRanges();
    const ProfileRow* row =
        ranges.empty() ? nullptr : rows_->rowAt(static_cast<int>(ranges[0].offset));
    if (analysis_ && row != nullptr && row->identity != identity_) {
      identity_ = row->identity;
      Q_EMIT selected(*row);
    }
  });
}

void ProfileCard::setAnalysis(std::shared_ptr<const LatenessAnalysis> analysis) {
  const bool onePartition = analysis->partitions.size() < 2 && analysis->keys.size() > 1;
  if (!analysis_ && onePartition) grouping_->setCurrentIndex(static_cast<int>(Grouping::Key));
  analysis_ = std::move(analysis);
  showRows();
}

void ProfileCard::clear(const QString& placeholder) {
  analysis_.reset();
  identity_.clear();
  setNote({});
  table_->setEmptyText(placeholder);
  rows_->setRows({});
}

void ProfileCard::showRows() {
  if (!analysis_) return;
  const auto grouping = static_cast<Grouping>(grouping_->currentIndex());
  std::vector<ProfileRow> rows = profileRows(analysis_, grouping);
  const bool all =
      grouping == Grouping::Key ? analysis_->profilesAllKeys : analysis_->profilesAllPartitions;
  setNote(all ? "a row shows its distribution"
              : "only " + qt(describeCount(std::ssize(rows) - 1)) + " of them");
  const auto kept = std::ranges::find(rows, identity_, &ProfileRow::identity);
  Q_EMIT selected(kept == rows.end() ? rows.front() : *kept);
  rows_->setRows(std::move(rows));
}

}  // namespace tidemark::ui
