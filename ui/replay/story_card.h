#pragma once

#include <QLineEdit>
#include <QPushButton>

#include "ui/kit/banner.h"
#include "ui/kit/card.h"
#include "ui/kit/console_page.h"
#include "ui/replay/demo.h"
#include "ui/replay/step_list.h"
#include "ui/replay/story.h"

namespace tidemark::ui {

// The demo's one large number, why it is what it is, and how it got there. When a change needs an
// approval, the viewer gives it here.
class StoryCard : public Card {
  Q_OBJECT

 public:
  StoryCard(Session& session, const Demo& demo);

  void setStory(Story story);

 Q_SIGNALS:
  void navigate(const tidemark::ui::Destination& destination);

 private:
  QWidget* makeHeading();
  QWidget* makeIncidentRow();
  void showNumber();
  void showSteps();
  void approve();

  Session& session_;
  const Demo& demo_;
  Story story_;
  Label* subject_ = new Label({}, Tone::Text, TextSize::Medium, QFont::DemiBold);
  Label* revision_ = new Label({}, Tone::Muted);
  Label* number_ = new Label;
  StatusLabel* kind_ = new StatusLabel({}, StatusLabel::Look::Pill);
  Label* change_ = new Label({}, Tone::Text, TextSize::Medium, QFont::DemiBold);
  Label* since_ = new Label({}, Tone::Muted, TextSize::Medium);
  Label* sentence_ = new Label({}, Tone::Text, TextSize::Large);
  StepList* steps_ = new StepList;
  Banner* refusal_ = new Banner;
  QLineEdit* why_ = new QLineEdit;
  QPushButton* approve_;
  QWidget* approval_;
  Query approving_;
};

}  // namespace tidemark::ui
