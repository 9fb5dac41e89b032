#pragma once

#include <QBoxLayout>
#include <QWidget>

#include "ui/kit/label.h"

namespace tidemark::ui {

// A message in place: an icon, a headline, a detail that wraps, and room for buttons. It is hidden
// until it has something to say.
class Banner : public QWidget {
  Q_OBJECT

 public:
  explicit Banner(TextSize headlineSize = TextSize::Small);

  // The tone picks the icon: Good, Warning, Bad, or any other for plain information.
  void showMessage(Tone tone, const QString& headline, const QString& detail = {});
  void showError(const QString& message) { showMessage(Tone::Bad, message); }

  [[nodiscard]] Tone tone() const { return tone_; }
  [[nodiscard]] QHBoxLayout* buttons() const { return buttons_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Tone tone_ = Tone::Muted;
  int iconSize_;
  Label* headline_;
  Label* detail_;
  QHBoxLayout* buttons_ = new QHBoxLayout;
};

}  // namespace tidemark::ui
