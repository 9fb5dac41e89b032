#include "ui/shell/workspace.h"

#include <QGraphicsOpacityEffect>
#include <QSettings>
#include <QSplitter>

#include "ui/core/jobs.h"
#include "ui/events/events_page.h"
#include "ui/kit/controls.h"
#include "ui/lateness/lateness_page.h"
#include "ui/overview/desktop_notifier.h"
#include "ui/overview/overview_page.h"
#include "ui/replay/demo_page.h"
#include "ui/results/windows_page.h"
#include "ui/review/approvals_page.h"
#include "ui/review/audit_page.h"
#include "ui/review/quarantine_page.h"
#include "ui/review/trace_page.h"
#include "ui/setup/settings_page.h"
#include "ui/shell/not_on_flink_page.h"
#include "ui/shell/status_bar.h"

namespace tidemark::ui {
namespace {

PageId pageOf(const Destination& destination) {
  if (const auto* page = std::get_if<PageId>(&destination)) return *page;
  if (std::holds_alternative<SettingsRequest>(destination)) return PageId::Settings;
  if (std::holds_alternative<EntryFilter>(destination)) return PageId::Quarantine;
  if (std::holds_alternative<EventFilter>(destination)) return PageId::Events;
  if (std::holds_alternative<DecisionRequest>(destination)) return PageId::Audit;
  return std::holds_alternative<ResultFilter>(destination) ? PageId::Windows : PageId::Trace;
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

Workspace::Workspace(Session& session, Replay* replay, const Demo* demo, QMenu* demos)
    : session_(session),
      replay_(replay),
      demo_(demo),
      sidebar_(new Sidebar(session, demo != nullptr)),
      top_(new TopBar(session, replay)) {
  if (demo != nullptr) top_->offerInPlaceOfName(qt(demo->outline.title), demos);
  auto* content = new QVBoxLayout;
  content->setContentsMargins(kPadding, kGap, kPadding, kGap);
  content->setSpacing(kGap);
  content->addWidget(loss_);
  content->addWidget(stack_, 1);
  auto* fading = new QGraphicsOpacityEffect;
  fading->setOpacity(0.4);
  stack_->setGraphicsEffect(fading);
  if (replay != nullptr && !replay->isLive()) {
    using Decisions = Transport::Decisions;
    transport_ = new Transport(session, *replay,
                               demo != nullptr ? Decisions::Disposable : Decisions::Matter);
    content->addWidget(transport_);
  }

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
  connect(&session, &Session::storeReplaced, this, &Workspace::dropPages);
  // What can go back is a recording, and its store may be replaced by an earlier one. A server's
  // pipelines are watched by their own page.
  if (!session.isRemote() && (replay == nullptr || !replay->canGoBack()))
    new DesktopNotifier(session, this);
  navigate(demo != nullptr ? PageId::Demo : PageId::Overview);
}

ConsolePage* Workspace::makePage(PageId id) {
  if (session_.pipeline().onFlink() && (id == PageId::Events || id == PageId::Lateness))
    return new NotOnFlinkPage(session_,
                              id == PageId::Events ? "A search of events" : "Advice on lateness");
  switch (id) {
    case PageId::Overview: return new OverviewPage(session_);
    case PageId::Windows: return new WindowsPage(session_);
    case PageId::Quarantine: return new QuarantinePage(session_);
    case PageId::Approvals: return new ApprovalsPage(session_);
    case PageId::Lateness: return new LatenessPage(session_);
    case PageId::Audit: return new AuditPage(session_);
    case PageId::Events: return new EventsPage(session_);
    case PageId::Trace: return new TracePage(session_);
    case PageId::Demo: return new DemoPage(session_, *demo_, *replay_);
    case PageId::Settings: break;
  }
  using enum SettingsPage::Applying;
  const bool replays = replay_ != nullptr && replay_->canGoBack();
  auto* page = new SettingsPage(session_, replays ? ByReplaying : FromNowOn);
  connect(page, &SettingsPage::replayWanted, this, &Workspace::replayWanted);
  connect(page, &SettingsPage::saveWanted, this, &Workspace::saveWanted);
  return page;
}

// Selections, previews and ids of one store mean nothing in the next. The demo and the settings
// hold none.
void Workspace::dropPages() {
  for (Job* job : Jobs::of(session_).findChildren<Job*>()) job->abandon();
  if (stack_->isAncestorOf(focusWidget())) setFocus();
  std::erase_if(pages_, [](const auto& page) {
    if (page.first == PageId::Demo || page.first == PageId::Settings) return false;
    delete page.second;
    return true;
  });
  navigate(shown_);
}

void Workspace::navigate(const Destination& destination) {
  ConsolePage* page = pageFor(pageOf(destination));
  current_ = pageOf(destination);
  // A trace is made again from its id. Other pages start afresh.
  shown_ = current_ == PageId::Trace ? destination : current_;
  page->reveal(destination);
  stack_->setCurrentWidget(page);
  sidebar_->setCurrent(current_);
  top_->showRange(current_ == PageId::Overview || current_ == PageId::Lateness);
  showLoss();
}

ConsolePage* Workspace::pageFor(PageId id) {
  ConsolePage*& page = pages_[id];
  if (page != nullptr) return page;
  page = makePage(id);
  stack_->addWidget(page);
  rememberSplitters(*page);
  connect(page, &ConsolePage::navigate, this, &Workspace::navigate);
  return page;
}

// The Overview says it in its headline.
void Workspace::showLoss() {
  const bool isOutOfDate = session_.lost() && current_ != PageId::Overview;
  stack_->graphicsEffect()->setEnabled(isOutOfDate);
  if (isOutOfDate) {
    loss_->showMessage(Tone::Bad,
                       QString(session_.isRemote() ? "This pipeline cannot be reached"
                                                   : "The store cannot be read") +
                           ", so this page is out of date.",
                       session_.lostBecause());
  } else {
    loss_->hide();
  }
}

}  // namespace tidemark::ui
