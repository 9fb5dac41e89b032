#pragma once

#include <QFrame>
#include <QLineEdit>
#include <QMenu>
#include <QTimer>

#include "ui/kit/label.h"
#include "ui/replay/replay.h"

namespace tidemark::ui {

// What is always in sight above the pages: the pipeline, its mode, the age of its newest data, the
// time range and zone, and the trace box.
class TopBar : public QFrame {
  Q_OBJECT

 public:
  // `replay` is null for a store that is only attached.
  TopBar(Session& session, Replay* replay);

  // For a demo: a button with a menu of the others.
  void offerInPlaceOfName(const QString& title, QMenu* menu);
  void focusTrace();
  // Only the charts follow it. Beside a page with filters of its own, it would mislead.
  void showRange(bool shown) { range_->setVisible(shown); }

 Q_SIGNALS:
  void traceRequested(const QString& eventId);

 private:
  void showStatus();
  [[nodiscard]] Cell mode() const;
  [[nodiscard]] QString newestData() const;

  const Session& session_;
  const Replay* replay_;
  Label* name_ = new Label({}, Tone::Text, TextSize::Medium, QFont::DemiBold);
  StatusLabel* mode_ = new StatusLabel({}, StatusLabel::Look::Pill);
  Label* age_ = new Label({}, Tone::Muted);
  QWidget* range_ = new QWidget;
  QLineEdit* trace_;
  QTimer ageing_;
};

}  // namespace tidemark::ui
