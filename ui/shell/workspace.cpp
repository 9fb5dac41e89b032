#include "ui/shell/workspace.h"

#include <QSettings>
#include <QSplitter>

#include "ui/pages/approvals_page.h"
#include "ui/pages/audit_page.h"
#include "ui/pages/overview_page.h"
#include "ui/pages/quarantine_page.h"
#include "ui/pages/trace_view.h"
#include "ui/pages/windows_page.h"
#include "ui/shell/status_bar.h"
#include "ui/widgets/controls.h"

namespace tidemark::ui {
namespace {

PageId pageOf(const Destination& destination) {
  if (const auto* page = std::get_if<PageId>(&destination)) return *page;
  if (std::holds_alternative<EntryFilter>(destination)) return PageId::Quarantine;
  return std::holds_alternative<ResultFilter>(destination) ? PageId::Windows : PageId::Trace;
}

ConsolePage* makePage(PageId id, Session& session) {
  switch (id) {
    case PageId::Overview: return new OverviewPage(session);
    case PageId::Windows: return new WindowsPage(session);
    case PageId::Quarantine: return new QuarantinePage(session);
    case PageId::Approvals: return new ApprovalsPage(session);
    case PageId::Audit: return new AuditPage(session);
    case PageId::Trace: break;
  }
  return new TraceView(session);
}

// Each named splitter keeps the place that the operator dragged it to.
void rememberSplitters(const QWidget& page) {
  for (QSplitter* splitter : page.findChildren<QSplitter*>()) {
    if (splitter->objectName().isEmpty()) continue;
    const QString key = "splitters/" + splitter->objectName();
    splitter->restoreState(QSettings().value(key).toByteArray());
    QObject::connect(splitter, &QSplitter::splitterMoved, splitter,
                     [splitter, key] { QSettings().setValue(key, splitter->saveState()); });
  }
}

}  // namespace

Workspace::Workspace(Session& session, Replay* replay)
    : session_(session), sidebar_(new Sidebar(session)), top_(new TopBar(session, replay)) {
  auto* content = new QVBoxLayout;
  content->setContentsMargins(kPadding, kGap, kPadding, kGap);
  content->setSpacing(kGap);
  content->addWidget(loss_);
  content->addWidget(stack_, 1);

  auto* grid = new QGridLayout(this);
  grid->setContentsMargins({});
  grid->setSpacing(0);
  grid->addWidget(sidebar_, 0, 0, 3, 1);
  grid->addWidget(divider(Qt::Vertical), 0, 1, 3, 1);
  grid->addWidget(top_, 0, 2);
  grid->addWidget(divider(), 1, 2);
  grid->addLayout(content, 2, 2);
  grid->addWidget(divider(), 3, 0, 1, 3);
  grid->addWidget(new StatusBar(session, replay != nullptr && replay->usesScratchStore()), 4, 0, 1,
                  3);

  connect(sidebar_, &Sidebar::chosen, this, [this](PageId page) { navigate(page); });
  connect(top_, &TopBar::traceRequested, this,
          [this](const QString& id) { navigate(TraceRequest{id.toStdString()}); });
  connect(&session, &Session::statusChanged, this, &Workspace::showLoss);
  navigate(PageId::Overview);
}

void Workspace::navigate(const Destination& destination) {
  ConsolePage* page = pageFor(pageOf(destination));
  current_ = pageOf(destination);
  page->reveal(destination);
  stack_->setCurrentWidget(page);
  sidebar_->setCurrent(current_);
  top_->showRange(current_ == PageId::Overview);
  showLoss();
}

ConsolePage* Workspace::pageFor(PageId id) {
  ConsolePage*& page = pages_[id];
  if (page != nullptr) return page;
  page = makePage(id, session_);
  stack_->addWidget(page);
  rememberSplitters(*page);
  connect(page, &ConsolePage::navigate, this, &Workspace::navigate);
  return page;
}

// The Overview says it in its headline.
void Workspace::showLoss() {
  if (session_.lost() && current_ != PageId::Overview) {
    loss_->showMessage(Tone::Bad, "The store cannot be read, so this page is out of date.",
                       session_.lostBecause());
  } else {
    loss_->hide();
  }
}

}  // namespace tidemark::ui
