#include "ui/decision/review_page.h"

#include <QSplitter>

namespace tidemark::ui {

ReviewPage::ReviewPage(Session& session) : ConsolePage(session), panel_(new ReviewPanel(session)) {
  connect(panel_, &ReviewPanel::approvalsRequested, this,
          [this] { Q_EMIT navigate(PageId::Approvals); });
  connect(panel_, &ReviewPanel::entriesRequested, this,
          [this](const EntryFilter& filter) { Q_EMIT navigate(filter); });
  connect(panel_, &ReviewPanel::eventsRequested, this,
          [this](const EventFilter& filter) { Q_EMIT navigate(filter); });
}

void ReviewPage::arrange(QWidget* top, QWidget* content, QWidget* aside) {
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(kGap);
  if (top != nullptr) column->addWidget(top);
  auto* row = new QHBoxLayout;
  column->addLayout(row, 1);
  row->addWidget(content, 1);
  if (aside != nullptr) {
    aside->setFixedWidth(ReviewPanel::kWidth);
    row->addWidget(aside);
    aside_ = aside;
    connect(panel_, &ReviewPanel::openChanged, this,
            [this](bool open) { aside_->setHidden(open || !wantsAside_); });
  }
  row->addWidget(panel_);
}

void ReviewPage::showAside(bool wanted) {
  wantsAside_ = wanted;
  aside_->setHidden(!wanted || !panel_->isHidden());
}

QWidget* ReviewPage::split(const QString& name, QWidget* upper, QWidget* lower, int lowerHeight) {
  auto* splitter = new QSplitter(Qt::Vertical);
  splitter->setObjectName(name);
  splitter->setHandleWidth(kGap);
  splitter->setChildrenCollapsible(false);
  splitter->addWidget(upper);
  splitter->addWidget(lower);
  splitter->setStretchFactor(0, 1);
  splitter->setSizes({1, lowerHeight});
  return splitter;
}

}  // namespace tidemark::ui
