#include "ui/setup/start_view.h"

#include <QShowEvent>

#include "ui/kit/controls.h"
#include "ui/kit/icons.h"
#include "ui/kit/logo.h"
#include "ui/kit/painting.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

constexpr int kStartWidth = 976;

// A whole line that can be pressed: an icon, a name, and a muted note.
class ChoiceRow : public QAbstractButton {
 public:
  ChoiceRow(QString icon, const QString& name, const QString& note, int nameWidth)
      : icon_(std::move(icon)), nameWidth_(nameWidth) {
    setAccessibleName(name);
    setAccessibleDescription(note);
    setFixedHeight(28);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    const QColor fill = underMouse() ? washOf(Tone::Muted) : QColor(Qt::transparent);
    paintBox(painter, rect(), fill, hasFocus() ? colorOf(Tone::Accent) : fill, 4);
    iconOf(icon_).paint(&painter, {kGap, 6, 16, 16});
    paintCell(painter, {32, 0, nameWidth_, height()},
              {.text = accessibleName(), .tone = Tone::Accent, .strong = true});
    paintCell(painter, rect().adjusted(32 + nameWidth_ + kGap, 0, -kGap, 0),
              {accessibleDescription(), Tone::Muted});
  }

 private:
  QString icon_;
  int nameWidth_;
};

QPushButton* triggering(QPushButton* button, QAction* action) {
  button->setEnabled(action->isEnabled());
  QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
  return button;
}

Label* paragraph(const QString& text) {
  Label* label = wrappedLabel(Tone::Muted);
  label->setText(text);
  label->setAlignment(Qt::AlignTop);
  return label;
}

Card* startChoice(const QString& title, const QString& text, QPushButton* button) {
  auto* card = new Card(title);
  card->body()->setContentsMargins(kPadding - 1, 0, kPadding - 1, kPadding - 1);
  card->body()->addWidget(paragraph(text), 1);
  card->body()->addSpacing(12);
  card->body()->addWidget(button);
  return card;
}

QLayout* startHeading() {
  auto* words = new QVBoxLayout;
  words->setSpacing(0);
  words->addWidget(new Label("Tidemark", Tone::Text, TextSize::Large, QFont::DemiBold));
  words->addWidget(
      new Label("See what late events do to your numbers.", Tone::Muted, TextSize::Medium));
  auto* heading = new QHBoxLayout;
  heading->setSpacing(kPadding);
  heading->addWidget(new Logo(44));
  heading->addLayout(words, 1);
  heading->addWidget(new Label("Drop a recording, a pipeline file or a store here", Tone::Muted), 0,
                     Qt::AlignBottom);
  return heading;
}

}  // namespace

StartView::StartView(const Actions& actions) {
  auto* choices = new QHBoxLayout;
  choices->addWidget(
      startChoice(
          "A recording",
          "JSON, CSV, Avro or a Kafka dump, compressed or not. Tidemark guesses its fields, and "
          "shows how they will be read.",
          triggering(secondaryButton(" Open a file…", "file"), actions.openRecording)),
      1);
  choices->addWidget(
      startChoice("A live topic",
                  "Test the connection, pick a topic and preview it. A trial joins no consumer "
                  "group, and writes nothing to Kafka.",
                  triggering(secondaryButton(" Connect to Kafka…", "stream"), actions.connect)),
      1);
  choices->addWidget(
      startChoice("A store",
                  "Watch and review a pipeline that “tidemark run” is writing, or one that has "
                  "stopped.",
                  triggering(secondaryButton(" Attach to a store…", "store"), actions.attach)),
      1);
  choices->addWidget(
      startChoice("A server",
                  "Sign in to “tidemark serve”, watch all of its pipelines, and decide under your "
                  "own name.",
                  triggering(secondaryButton(" Connect to a server…", "server"), actions.signIn)),
      1);
  QPushButton* clear = linkButton("Clear");
  clear->setAccessibleName("Clear the recent items");
  connect(clear, &QPushButton::clicked, this, [this] {
    forgetRecentItems();
    listRecentItems();
  });
  recent_->header()->addWidget(clear_ = clear);

  auto* column = new QWidget;
  column->setMaximumWidth(kStartWidth);
  auto* layout = new QVBoxLayout(column);
  layout->setContentsMargins(kPadding, kGap, kPadding, kGap);
  layout->setSpacing(kGap);
  layout->addStretch(2);
  layout->addLayout(startHeading());
  layout->addSpacing(kPadding);
  layout->addWidget(makeDemoCard(actions.playExample));
  layout->addLayout(choices);
  layout->addWidget(recent_);
  layout->addStretch(3);
  auto* page = new QWidget;
  auto* centred = new QHBoxLayout(page);
  centred->setContentsMargins({});
  centred->addWidget(column);
  fillWith(this, scrolling(page));
}

Card* StartView::makeDemoCard(QAction* playExample) {
  const ScenarioOutline story = outlineOf(Scenario::Story);
  QPushButton* play = primaryButton("Play the demo");
  connect(play, &QPushButton::clicked, this,
          [this] { Q_EMIT openWanted({.demo = Scenario::Story, .paused = false}); });
  auto* buttons = new QHBoxLayout;
  buttons->setSpacing(kGap);
  buttons->addWidget(play);
  QPushButton* example = triggering(secondaryButton("Play the example"), playExample);
  example->setToolTip("Three hours of orders with several incidents, in about twenty seconds");
  buttons->addWidget(example);
  buttons->addStretch();
  auto* left = new QWidget;
  left->setFixedWidth((kStartWidth - 2 * kPadding - 2 * kGap) / 3);
  auto* words = new QVBoxLayout(left);
  words->setContentsMargins(kPadding - 1, 12, kPadding - 1, kPadding - 1);
  words->setSpacing(kGap);
  words->addWidget(new Label(qt(story.title), Tone::Text, TextSize::Large, QFont::DemiBold));
  words->addWidget(
      paragraph(qt(story.premise) + " It takes about a minute, and needs no broker and no files."),
      1);
  words->addLayout(buttons);

  auto* incidents = new QVBoxLayout;
  incidents->setContentsMargins(kGap, 12, kGap, kGap);
  incidents->setSpacing(0);
  auto* heading = new Label("Or explore an incident", Tone::Muted);
  heading->setContentsMargins(kGap, 0, 0, 4);
  incidents->addWidget(heading);
  for (const Scenario incident : kIncidents) {
    const ScenarioOutline outline = outlineOf(incident);
    auto* row = new ChoiceRow("play", qt(outline.title), qt(outline.premise), 112);
    connect(row, &QAbstractButton::clicked, this,
            [this, incident] { Q_EMIT openWanted({.demo = incident}); });
    incidents->addWidget(row);
  }
  auto* sides = new QHBoxLayout;
  sides->addWidget(left);
  sides->addWidget(divider(Qt::Vertical));
  sides->addLayout(incidents, 1);
  auto* card = new Card;
  card->body()->addLayout(sides);
  return card;
}

void StartView::showEvent(QShowEvent* event) {
  QWidget::showEvent(event);
  if (!event->spontaneous()) listRecentItems();
}

void StartView::listRecentItems() {
  constexpr std::array kIcons{"file", "settings", "store", "stream", "server"};
  constexpr std::array kKinds{"Recording in ", "Pipeline in ", "Store in ", "Topic on ",
                              "Server, as "};
  delete std::exchange(recentRows_, new QWidget);
  auto* rows = new QVBoxLayout(recentRows_);
  rows->setContentsMargins(kGap - 1, 0, kGap - 1, kGap);
  rows->setSpacing(0);
  const std::vector<RecentItem> items = recentItems();
  for (const RecentItem& item : items) {
    const auto kind = static_cast<std::size_t>(item.kind);
    auto* row = new ChoiceRow(kIcons[kind], item.request.name(), kKinds[kind] + item.place, 284);
    connect(row, &QAbstractButton::clicked, this,
            [this, item] { Q_EMIT openWanted(item.request); });
    rows->addWidget(row);
  }
  if (items.empty()) {
    auto* none = new Label("What you open is listed here, with its settings.", Tone::Muted);
    none->setContentsMargins(kGap, 0, 0, kGap);
    rows->addWidget(none);
  }
  clear_->setHidden(items.empty());
  recent_->body()->addWidget(recentRows_);
}

}  // namespace tidemark::ui
