#pragma once

#include "ui/charts/arrival_scatter.h"
#include "ui/replay/revision_chart.h"
#include "ui/replay/story_card.h"

namespace tidemark::ui {

// One number and its story, beside the records that made it.
class DemoPage : public ConsolePage {
  Q_OBJECT

 public:
  // `demo` and `replay` outlive it.
  DemoPage(Session& session, const Demo& demo, const Replay& replay);

 protected:
  void refresh() override;

 private:
  const Demo& demo_;
  Banner* error_ = new Banner;
  StoryCard* story_;
  ArrivalScatter* scatter_;
  RevisionChart* published_;
  Query reading_;
};

}  // namespace tidemark::ui
