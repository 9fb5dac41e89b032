#include "ui/shell/top_bar.h"

#include <QBoxLayout>

#include "engine/base/text.h"
#include "ui/kit/controls.h"
#include "ui/shell/sidebar.h"
#include "ui/shell/time_menus.h"

namespace tidemark::ui {
namespace {

Cell modeCell(const char* word, Shape shape, Tone tone) {
  return {.text = word, .tone = tone, .shape = shape, .shapeTone = tone, .strong = true};
}

QLineEdit* traceBox() {
  QLineEdit* box = searchBox("Trace an event id");
  box->setMinimumWidth(196);
  box->setMaximumWidth(256);
  auto* hint = new Label("Ctrl+K", Tone::Muted);
  hint->setAttribute(Qt::WA_TransparentForMouseEvents);
  auto* layout = new QHBoxLayout(box);
  layout->setContentsMargins(0, 0, 10, 0);
  layout->addWidget(hint, 0, Qt::AlignRight);
  QObject::connect(box, &QLineEdit::textChanged, hint,
                   [hint](const QString& text) { hint->setVisible(text.isEmpty()); });
  return box;
}

}  // namespace

TopBar::TopBar(Session& session, Replay* replay)
    : session_(session), replay_(replay), trace_(traceBox()) {
  setProperty("kind", "chrome");
  setFixedHeight(kTopBarHeight);
  mode_->setObjectName("mode");
  mode_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  name_->setMaximumWidth(240);
  age_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  QPushButton* zoomOut = secondaryButton({}, "zoom-out");
  zoomOut->setAccessibleName("Zoom out");
  zoomOut->setToolTip("Zoom out (Ctrl+-)");
  auto* range = new QHBoxLayout(range_);
  range->setContentsMargins({});
  range->setSpacing(kGap);
  range->addWidget(zoomOut);
  range->addWidget(sessionRangeButton(session));

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(kPadding, 0, kPadding, 0);
  layout->setSpacing(kGap);
  layout->addWidget(name_);
  layout->addSpacing(4);
  layout->addWidget(mode_);
  if (!session.readOnlyBecause().isEmpty()) {
    auto* readOnly = new StatusLabel(modeCell("READ-ONLY", ui::Shape::Square, Tone::Warning),
                                     StatusLabel::Look::Pill);
    readOnly->setToolTip(plainTooltip(session.readOnlyBecause()));
    readOnly->setAccessibleDescription(session.readOnlyBecause());
    layout->addWidget(readOnly);
  }
  if (const User& user = session.info().user; session.isRemote()) {
    layout->addWidget(new StatusLabel(
        {userText(fmt::format("{} ({})", user.name, nameOf(user.role))), Tone::Muted}));
  }
  layout->addSpacing(4);
  layout->addWidget(age_, 1);
  if (replay != nullptr) connect(replay, &Replay::changed, this, &TopBar::showStatus);
  if (replay == nullptr || replay->isLive()) {
    connect(&ageing_, &QTimer::timeout, this, &TopBar::showStatus);
    ageing_.start(std::chrono::seconds(1));
  }
  layout->addWidget(range_);
  layout->addWidget(sessionZoneButton(session));
  layout->addWidget(trace_);
  zoomOut->hide();

  connect(zoomOut, &QPushButton::clicked, &session,
          [&session] { session.zoomOut(TimeAxis::Arrival); });
  connect(&session, &Session::rangeChanged, zoomOut,
          [&session, zoomOut] { zoomOut->setVisible(session.zoomed(TimeAxis::Arrival)); });
  connect(&session, &Session::statusChanged, this, &TopBar::showStatus);
  connect(&session, &Session::zoneChanged, this, &TopBar::showStatus);
  connect(trace_, &QLineEdit::returnPressed, this, [this] {
    const QString id = trace_->text().trimmed();
    if (!id.isEmpty()) Q_EMIT traceRequested(id);
  });
  showStatus();
}

void TopBar::offerInPlaceOfName(const QString& title, QMenu* menu) {
  QPushButton* button = secondaryButton(title);
  button->setProperty("kind", "menu");
  button->setFont(name_->font());
  button->setToolTip("The story, and five incidents to explore");
  button->setMenu(menu);
  static_cast<QBoxLayout*>(layout())->insertWidget(0, button);
  name_->hide();
}

void TopBar::focusTrace() {
  trace_->setFocus();
  trace_->selectAll();
}

void TopBar::showStatus() {
  // A server's pipelines go by the names of their stores, and may all have the same metric.
  name_->setText(userText(session_.isRemote() ? session_.info().name : session_.pipeline().name));
  mode_->setCell(mode());
  age_->setText(newestData());
}

Cell TopBar::mode() const {
  if (session_.lost())
    return modeCell(session_.isRemote() ? "LINK LOST" : "STORE LOST", ui::Shape::Triangle,
                    Tone::Bad);
  if (replay_ != nullptr && !replay_->isLive()) {
    if (replay_->seeking()) return modeCell("SEEKING", ui::Shape::Diamond, Tone::Accent);
    switch (replay_->state()) {
      case Replay::State::Playing: return modeCell("REPLAY", ui::Shape::Dot, Tone::Accent);
      case Replay::State::Paused: return modeCell("PAUSED", ui::Shape::Ring, Tone::Warning);
      case Replay::State::Ended: return modeCell("REPLAY ENDED", ui::Shape::Square, Tone::Muted);
      case Replay::State::Failed: return modeCell("REPLAY FAILED", ui::Shape::Triangle, Tone::Bad);
    }
  }
  const Status& status = session_.status();
  if (status.engine == EngineState::Stopped) {
    return modeCell("STOPPED", ui::Shape::Square,
                    status.run.failure.empty() ? Tone::Muted : Tone::Bad);
  }
  if (status.run.isStale(status.readAt)) {
    return modeCell("NOT RESPONDING", ui::Shape::Triangle, Tone::Bad);
  }
  if (status.engine == EngineState::Disconnected) {
    return modeCell("DISCONNECTED", ui::Shape::Triangle, Tone::Bad);
  }
  // Never green: that an engine runs says nothing of its results.
  return modeCell(replay_ != nullptr ? "LIVE" : "ATTACHED", ui::Shape::Dot, Tone::Accent);
}

QString TopBar::newestData() const {
  const Status& status = session_.status();
  if (session_.lost()) return "Last seen " + session_.dateTime(status.readAt);
  if (!status.health.clock) return "No records yet";
  if (!ageing_.isActive() || !status.run.lastRecordAt) {
    return "Newest record arrived " + session_.dateTime(*status.health.clock);
  }
  // Both by the clock of the store's machine, which may differ from this one's.
  const auto age =
      std::chrono::floor<std::chrono::seconds>(status.readAt - *status.run.lastRecordAt);
  return qt("Newest record was read " + describeDuration(std::max(age, std::chrono::seconds(1))) +
            " ago");
}

}  // namespace tidemark::ui
