#include "ui/shell/start_view.h"

#include "ui/shell/logo.h"
#include "ui/widgets/card.h"
#include "ui/widgets/controls.h"

namespace tidemark::ui {
namespace {

Card* startChoice(const QString& title, const QString& text, QPushButton* button, QAction* action) {
  auto* label = new Label(text, Tone::Muted);
  label->setWordWrap(true);
  button->setEnabled(action->isEnabled());
  QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
  auto* card = new Card(title);
  card->setFixedWidth(320);
  card->body()->setContentsMargins(kPadding - 1, 0, kPadding - 1, kPadding);
  card->body()->addWidget(label, 1, Qt::AlignTop);
  card->body()->addSpacing(kPadding);
  card->body()->addWidget(button);
  return card;
}

}  // namespace

StartView::StartView(QAction* openFile, QAction* playExample) {
  auto* choices = new QHBoxLayout;
  choices->setSpacing(kPadding);
  choices->addStretch();
  choices->addWidget(startChoice(
      "Your own events",
      "Replay a recording in JSON Lines or CSV, or a pipeline file that names one and its fields. "
      "Or attach to a store, running or not. You can also drop the file on this window.",
      primaryButton("Open a file…"), openFile));
  choices->addWidget(startChoice(
      "The example",
      "Three hours of orders, with late events and duplicates, played through the engine in about "
      "twenty seconds.",
      secondaryButton("Play the example"), playExample));
  choices->addStretch();

  auto* layout = new QVBoxLayout(this);
  layout->setSpacing(kGap);
  layout->addStretch(2);
  layout->addWidget(new Logo(48), 0, Qt::AlignHCenter);
  layout->addWidget(new Label("Tidemark", Tone::Text, TextSize::Large, QFont::DemiBold), 0,
                    Qt::AlignHCenter);
  layout->addWidget(
      new Label("See what late events do to your numbers.", Tone::Muted, TextSize::Medium), 0,
      Qt::AlignHCenter);
  layout->addSpacing(kPadding);
  layout->addLayout(choices);
  layout->addStretch(3);
}

}  // namespace tidemark::ui
