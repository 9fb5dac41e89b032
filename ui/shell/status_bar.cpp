#include "ui/shell/status_bar.h"

#include <QBoxLayout>

#include "engine/base/text.h"
#include "engine/health/engine_wording.h"
#include "ui/kit/controls.h"

namespace tidemark::ui {
namespace {

Cell engineCell(const Session& session) {
  if (session.lost()) return {"Engine unknown", Tone::Bad, Shape::Triangle, Tone::Bad};
  const Status& status = session.status();
  if (status.engine != EngineState::Stopped && status.run.isStale(status.readAt)) {
    return {"Engine not responding", Tone::Bad, Shape::Triangle, Tone::Bad};
  }
  switch (status.engine) {
    case EngineState::Stopped: return {"Engine stopped", Tone::Muted, Shape::Square, Tone::Muted};
    case EngineState::Quiet:
      return {"Engine running, input quiet", Tone::Muted, Shape::Ring, Tone::Warning};
    default: return {"Engine running", Tone::Muted, Shape::Dot, Tone::Good};
  }
}

void showCondensed(StatusLabel& label, const std::optional<Condensed>& state) {
  label.setVisible(state.has_value());
  if (!state) return;
  const QString text = userText(state->text);
  switch (state->severity) {
    case Severity::Good: return label.setCell({text, Tone::Muted, Shape::Dot, Tone::Good});
    case Severity::Neutral: return label.setCell({text, Tone::Muted, Shape::Square, Tone::Muted});
    case Severity::Warning: return label.setCell({text, Tone::Warning, Shape::Ring, Tone::Warning});
    case Severity::Bad: return label.setCell({text, Tone::Bad, Shape::Triangle, Tone::Bad});
  }
}

Cell inputCell(const Status& status) {
  const std::string source = std::filesystem::path(status.run.source).filename().string();
  const std::string read = countOf(status.health.activity.fates.read(), "record");
  return {userText(source + (source.empty() ? "" : ", ") + read + " read"), Tone::Muted};
}

}  // namespace

StatusBar::StatusBar(const Session& session, bool scratchStore)
    : session_(session), scratchStore_(scratchStore) {
  setProperty("kind", "chrome");
  setFixedHeight(24);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(kPadding, 4, kPadding, 4);
  layout->setSpacing(12);
  layout->addWidget(engine_);
  layout->addWidget(connection_);
  layout->addWidget(output_);
  layout->addWidget(divider(Qt::Vertical));
  layout->addWidget(input_);
  layout->addStretch();
  layout->addWidget(clock_);
  layout->addWidget(divider(Qt::Vertical));
  layout->addWidget(watermark_);
  layout->addWidget(divider(Qt::Vertical));
  layout->addWidget(store_);
  connect(&session, &Session::statusChanged, this, &StatusBar::showStatus);
  connect(&session, &Session::zoneChanged, this, &StatusBar::showStatus);
  showStatus();
}

void StatusBar::showStatus() {
  const Status& status = session_.status();
  const std::optional<Time> clock = status.health.clock;
  const std::optional<Time> watermark = status.health.watermark;
  engine_->setCell(engineCell(session_));
  showCondensed(*connection_, session_.lost() ? std::nullopt : describeConnection(status));
  showCondensed(*output_, session_.lost() ? std::nullopt : describeOutput(status));
  input_->setCell(inputCell(status));
  clock_->setCell(
      {clock ? "Clock " + qt(session_.zone().format("%e %b %Y %H:%M:%S %Z", *clock)).trimmed()
             : "No clock yet",
       Tone::Muted});
  watermark_->setCell(
      {watermark ? "Watermark " + session_.dateTime(*watermark) : "No watermark yet", Tone::Muted});
  const std::string name = scratchStore_ ? "Scratch store" : session_.info().name;
  store_->setCell({userText(name + ", " + describeBytes(status.storeBytes)), Tone::Muted});
}

}  // namespace tidemark::ui
