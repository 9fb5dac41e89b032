#pragma once

#include <QFrame>

#include "ui/core/session.h"
#include "ui/kit/label.h"

namespace tidemark::ui {

// The engine, its connections and its input on the left; the clock, the watermark and the store on
// the right.
class StatusBar : public QFrame {
  Q_OBJECT

 public:
  StatusBar(const Session& session, bool scratchStore);

 private:
  void showStatus();

  const Session& session_;
  bool scratchStore_;
  StatusLabel* engine_ = new StatusLabel;
  StatusLabel* connection_ = new StatusLabel;
  StatusLabel* output_ = new StatusLabel;
  StatusLabel* input_ = new StatusLabel;
  StatusLabel* clock_ = new StatusLabel;
  StatusLabel* watermark_ = new StatusLabel;
  StatusLabel* store_ = new StatusLabel;
};

}  // namespace tidemark::ui
