#pragma once

#include <QObject>
#include <optional>
#include <utility>

#include "engine/base/time.h"

namespace tidemark::ui {

// The time that is pointed at, shared by all the charts of a page.
class ChartCursor : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;

  [[nodiscard]] std::optional<Time> time() const { return time_; }
  void moveTo(std::optional<Time> time) {
    if (std::exchange(time_, time) != time) Q_EMIT moved();
  }

 Q_SIGNALS:
  void moved();

 private:
  std::optional<Time> time_;
};

}  // namespace tidemark::ui
