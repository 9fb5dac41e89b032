#include "ui/replay/demo_page.h"

namespace tidemark::ui {

DemoPage::DemoPage(Session& session, const Demo& demo, const Replay& replay)
    : ConsolePage(session),
      demo_(demo),
      story_(new StoryCard(session, demo)),
      scatter_(new ArrivalScatter(session, "order")),
      published_(new RevisionChart(session)) {
  story_->setFixedWidth(432);
  scatter_->highlight(demo.windowKey.window);
  auto* grid = new QGridLayout;
  grid->setSpacing(kGap);
  grid->addWidget(story_, 0, 0, 2, 1);
  grid->addWidget(scatter_, 0, 1);
  grid->addWidget(published_, 1, 1);
  grid->setRowStretch(0, 3);
  grid->setRowStretch(1, 1);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(kGap);
  layout->addWidget(error_);
  layout->addLayout(grid, 1);

  connect(story_, &StoryCard::navigate, this, &ConsolePage::navigate);
  connect(&session, &Session::storeReplaced, this, [this] { reading_.cancel(); });
  for (Chart* chart : std::initializer_list<Chart*>{scatter_, published_}) {
    connect(chart, &Chart::failed, error_, &Banner::showError);
    connect(&replay, &Replay::changed, chart,
            [chart, &replay] { chart->setNow(replay.position()); });
  }
}

void DemoPage::refresh() {
  const TimeRange span = demo_.outline.span;
  reading_.refresh(
      [client = session().client(), windowKey = demo_.windowKey, span] {
        return std::pair(Story::of(*client, windowKey), client->arrivalMap(span));
      },
      [this, span](std::pair<Story, ArrivalMap> read) {
        error_->hide();
        published_->setRevisions(read.first.revisions, span);
        story_->setStory(std::move(read.first));
        scatter_->setMap(std::move(read.second), span);
      },
      [this](const QString& why) { error_->showError(why); });
}

}  // namespace tidemark::ui
