#pragma once

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

#include "ui/kit/banner.h"
#include "ui/replay/replay.h"
#include "ui/replay/scrubber.h"

namespace tidemark::ui {

// The bar under the pages that steers a replay.
class Transport : public QWidget {
  Q_OBJECT

 public:
  // Whether going back asks first, if it would drop decisions.
  enum class Decisions : std::uint8_t { Matter, Disposable };

  Transport(const Session& session, Replay& replay, Decisions decisions);

  // At the end it plays again from the start.
  void playOrPause();
  // `direction` is -1 or 1.
  void step(int direction);
  void restart();
  void focusGoTo();

 private:
  QWidget* makeBar();
  void connectControls();
  void showState();
  void showTime(Time time);
  [[nodiscard]] std::optional<Time> timeAt(double place) const;
  void goToTyped();
  void goTo(Time time, bool thenPlay = false);

  const Session& session_;
  Replay& replay_;
  Decisions decisions_;
  Banner* message_ = new Banner;
  QPushButton* confirm_;
  std::function<void()> confirmed_;
  QPushButton* restart_;
  QPushButton* back_;
  QPushButton* play_;
  QPushButton* ahead_;
  QComboBox* speed_;
  Label* from_ = new Label({}, Tone::Muted);
  Scrubber* scrubber_ = new Scrubber;
  Label* to_ = new Label({}, Tone::Muted);
  QLineEdit* time_ = new QLineEdit;
  bool dated_ = false;  // the replay spans days, so a time needs its date
  Query counting_;
};

}  // namespace tidemark::ui
