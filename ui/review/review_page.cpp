#include "ui/review/review_page.h"

#include <QSplitter>

namespace tidemark::ui {

ReviewPage::ReviewPage(Session& session) : ConsolePage(session), panel_(new ReviewPanel(session)) {
  connect(panel_, &ReviewPanel::approvalsRequested, this,
          [this] { Q_EMIT navigate(PageId::Approvals); });
  connect(panel_, &ReviewPanel::entriesRequested, this,
          [this](const EntryFilter& filter) { Q_EMIT navigate(filter); });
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
    connect(panel_, &ReviewPanel::openChanged, aside, &QWidget::setHidden);
  }
  row->addWidget(panel_);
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
