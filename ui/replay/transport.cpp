#include "ui/replay/transport.h"

#include <QCheckBox>
#include <QLocale>
#include <QPainter>
#include <QRegularExpression>
#include <set>

#include "engine/base/text.h"
#include "ui/charts/axis.h"
#include "ui/kit/card.h"
#include "ui/kit/controls.h"
#include "ui/kit/icons.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

QPushButton* transportButton(const QString& icon, const QString& name, const QString& keys) {
  QPushButton* button = secondaryButton({});
  button->setIcon(iconOf(icon, Tone::Text));
  button->setAccessibleName(name);
  button->setToolTip(name + " (" + keys + ')');
  button->setFixedWidth(32);
  button->setStyleSheet("QPushButton { padding: 0; }");
  return button;
}

QComboBox* speedBox(double current) {
  QComboBox* box = comboBox("Replay speed");
  box->setFocusPolicy(Qt::TabFocus);
  for (const double speed : std::set<double>{1, 10, 60, 300, 600, 3600, 86'400, current}) {
    const QString factor = QLocale(QLocale::English).toString(speed, 'g', 10);
    if (speed > 0) box->addItem(speed == 1 ? "Real time" : factor + "×", speed);
  }
  box->addItem("Flat out", 0.0);
  box->setCurrentIndex(box->findData(current));
  return box;
}

// In the colour of a primary button's text.
QIcon reversedIcon(const QString& name, qreal scale) {
  QPixmap drawn = iconOf(name).pixmap(QSize(16, 16), scale);
  QPainter painter(&drawn);
  painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
  painter.fillRect(drawn.rect(), colorOf(Surface::Card));
  painter.end();
  return drawn;
}

Duration strideOf(const WindowSettings& windows) {
  return windows.slide.value_or(windows.gap.value_or(windows.size));
}

}  // namespace

Transport::Transport(const Session& session, Replay& replay, Decisions decisions)
    : session_(session),
      replay_(replay),
      decisions_(decisions),
      confirm_(secondaryButton("Go back anyway")),
      restart_(transportButton("undo", "Back to the start", "Alt+Home")),
      back_(transportButton("step-back", "Step back", "Alt+Left")),
      play_(primaryButton({})),
      ahead_(transportButton("step-ahead", "Step ahead", "Alt+Right")),
      speed_(speedBox(replay.speed())) {
  QPushButton* dismiss = secondaryButton("Stay here");
  for (QPushButton* button : {confirm_, dismiss}) {
    button->setProperty("compact", true);
    message_->buttons()->addWidget(button);
    connect(button, &QPushButton::clicked, message_, &QWidget::hide);
  }
  fillWith(this, stackOf({message_, makeBar()}, nullptr, kGap));
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  connectControls();
  showState();
}

QWidget* Transport::makeBar() {
  play_->setFixedWidth(88);
  play_->setToolTip("Space, or Ctrl+P");
  time_->setAccessibleName("Go to a time");
  time_->setToolTip("A time such as 10:42, or 2026-03-02 10:42 (Ctrl+G)");
  auto* bar = new Card;
  auto* row = new QHBoxLayout;
  const int inset = replay_.stops().empty() ? 4 : 3;
  row->setContentsMargins(kPadding - 1, inset, kPadding - 1, inset);
  row->setSpacing(kGap);
  bar->body()->addLayout(row);
  for (QWidget* part : std::initializer_list<QWidget*>{restart_, back_, play_, ahead_, speed_}) {
    row->addWidget(part);
  }
  if (!replay_.stops().empty()) {
    auto* pauses =
        new QCheckBox(replay_.stops().size() == 1 ? "Pause at the peak" : "Pause at each step");
    pauses->setChecked(replay_.pausesAtStops());
    pauses->setFocusPolicy(Qt::TabFocus);
    connect(pauses, &QCheckBox::toggled, &replay_, &Replay::setPausesAtStops);
    row->addSpacing(kGap);
    row->addWidget(pauses);
    std::vector<double> places;
    for (const Time stop : replay_.stops()) places.push_back(placeOf(stop, *replay_.span()));
    scrubber_->setStops(std::move(places));
  }
  row->addSpacing(kPadding);
  row->addWidget(from_);
  row->addWidget(scrubber_, 1);
  to_->setMinimumWidth(34);
  row->addWidget(to_);
  row->addSpacing(kGap);
  row->addWidget(new Label("Go to", Tone::Muted));
  row->addWidget(time_);
  return bar;
}

void Transport::connectControls() {
  connect(restart_, &QPushButton::clicked, this, &Transport::restart);
  connect(back_, &QPushButton::clicked, this, [this] { step(-1); });
  connect(play_, &QPushButton::clicked, this, &Transport::playOrPause);
  connect(ahead_, &QPushButton::clicked, this, [this] { step(1); });
  connect(speed_, &QComboBox::activated, this,
          [this] { replay_.setSpeed(speed_->currentData().toDouble()); });
  connect(scrubber_, &Scrubber::stepped, this, &Transport::step);
  connect(scrubber_, &Scrubber::dragged, this, [this](double place) {
    if (const std::optional<Time> time = timeAt(place)) showTime(*time);
  });
  connect(scrubber_, &Scrubber::chosen, this, [this](double place) {
    if (const std::optional<Time> time = timeAt(place)) goTo(place < 1 ? *time : kDistantFuture);
  });
  connect(time_, &QLineEdit::returnPressed, this, &Transport::goToTyped);
  connect(confirm_, &QPushButton::clicked, this, [this] { confirmed_(); });
  connect(&replay_, &Replay::changed, this, &Transport::showState);
  connect(&session_, &Session::zoneChanged, this, &Transport::showState);
  connect(&Theme::instance(), &Theme::changed, this, [this] {
    play_->setAccessibleName({});  // so that its icon is made again
    showState();
  });
}

void Transport::showState() {
  if (!replay_.running() && !replay_.canGoBack()) hide();
  const bool playing = replay_.state() == Replay::State::Playing;
  const QString action = playing ? "Pause" : replay_.running() ? "Play" : "Replay";
  if (play_->accessibleName() != action) {
    play_->setAccessibleName(action);
    play_->setText(' ' + action);
    play_->setIcon(reversedIcon(playing ? "pause" : "play", devicePixelRatio()));
  }
  const std::optional<Time> position = replay_.position();
  const std::optional<Playhead>& playhead = replay_.progress().playhead;
  const bool underWay = playhead && position > playhead->first;
  restart_->setEnabled(underWay && replay_.canGoBack());
  back_->setEnabled(underWay && replay_.canGoBack());
  ahead_->setEnabled(position && replay_.running());
  time_->setEnabled(position.has_value());

  const std::optional<TimeRange> span = replay_.span();
  const bool oneDay =
      !span || session_.zone().format("%F", span->from) == session_.zone().format("%F", span->to);
  const auto label = [&](Time time) {
    return oneDay ? session_.timeOfDay(time).chopped(3) : session_.minute(time);
  };
  const double done = replay_.progress().done.value_or(0);
  scrubber_->setEnabled(span.has_value());
  from_->setText(playhead ? label(span ? span->from : playhead->first) : QString());
  if (replay_.spanIsKnown() && position) {
    scrubber_->setPlace(replay_.running() ? placeOf(*position, *span) : 1);
    to_->setText(label(span->to));
  } else {
    scrubber_->setPlace(done);
    to_->setText(replay_.progress().done ? QString("%1%").arg(static_cast<int>(done * 100)) : "");
  }
  dated_ = !oneDay;
  time_->setFixedWidth(oneDay ? 88 : 152);
  const bool inUse = (time_->hasFocus() && time_->isModified()) || scrubber_->isSliderDown();
  if (position && position < kDistantFuture && !inUse) showTime(*position);
}

void Transport::showTime(Time time) {
  const QString text = qt(session_.zone().format(dated_ ? "%F %T" : "%T", time));
  if (text == time_->text()) return;
  time_->setText(text);
  if (time_->hasFocus()) time_->selectAll();
}

std::optional<Time> Transport::timeAt(double place) const {
  const std::optional<TimeRange> span = replay_.span();
  if (!span) return std::nullopt;
  return timeAtPlace(place, *span);
}

void Transport::playOrPause() {
  if (replay_.running()) {
    replay_.setPaused(replay_.state() == Replay::State::Playing);
  } else {
    goTo(kDistantPast, true);
  }
}

void Transport::step(int direction) {
  replay_.setPaused(true);
  const Duration stride = strideOf(session_.pipeline().window);
  goTo(direction < 0 ? replay_.stepBehind(stride) : replay_.stepAhead(stride));
}

void Transport::restart() {
  replay_.setPaused(true);
  goTo(kDistantPast);
}

void Transport::focusGoTo() {
  time_->setFocus();
  time_->selectAll();
}

void Transport::goToTyped() {
  static const QRegularExpression timeAlone(R"(^\d{1,2}:\d\d)");
  QString text = time_->text().trimmed();
  if (timeAlone.match(text).hasMatch()) {
    const std::optional<Playhead>& playhead = replay_.progress().playhead;
    const Time today = playhead ? playhead->reached : Time();
    text.prepend(qt(session_.zone().format("%F ", today)));
  }
  const std::optional<Time> time = session_.parseTime(text);
  if (!time) {
    confirm_->hide();
    message_->showError("That is not a time. Write 10:42, 10:42:30 or 2026-03-02 10:42.");
    return;
  }
  time_->setModified(false);
  setFocus();  // so that Space plays
  replay_.setPaused(true);
  goTo(*time);
}

void Transport::goTo(Time time, bool thenPlay) {
  message_->hide();
  counting_.cancel();
  confirmed_ = [this, time, thenPlay] {
    replay_.goTo(time);
    if (thenPlay) replay_.setPaused(false);
  };
  const bool back = time < replay_.position();
  if (back && !replay_.canGoBack()) {
    confirm_->hide();
    message_->showMessage(Tone::Warning, "This replay cannot go back.",
                          replay_.usesScratchStore()
                              ? "Its input can be read only once."
                              : "Its store is kept, and a store never forgets. Replay the "
                                "recording without --store to go back and forth.");
  } else if (!back || decisions_ == Decisions::Disposable) {
    confirmed_();
  } else {
    const auto ask = [this](std::int64_t count) {
      if (count == 0) return confirmed_();
      confirm_->show();
      message_->showMessage(
          Tone::Warning, qt("Going back drops the " + countOf(count, "decision") + " made here."),
          "It replays from the first record. To keep them, use File > Save store as first.");
    };
    counting_.run(
        [client = session_.client()] { return client->countAudit({.withScheduled = false}); }, ask,
        [this](const QString&) { confirmed_(); });  // a store that is lost has none to keep
  }
}

}  // namespace tidemark::ui
