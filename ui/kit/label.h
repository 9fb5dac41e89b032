#pragma once

#include <QHash>
#include <QLabel>

#include "ui/kit/theme.h"

namespace tidemark::ui {

// Plain text that can be selected and copied. Unless it wraps, it gives way to its neighbours and
// ends in an ellipsis, with all of it in the tooltip.
class Label : public QLabel {
  Q_OBJECT

 public:
  explicit Label(const QString& text = {}, Tone tone = Tone::Text, TextSize size = TextSize::Small,
                 QFont::Weight weight = QFont::Normal);
  void setTone(Tone tone);

  QSize minimumSizeHint() const override;
  int heightForWidth(int width) const override;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  [[nodiscard]] bool isCut() const;

  Tone tone_ = Tone::Text;
  // Layouts ask for the same few widths many times, and each answer would shape the text anew.
  mutable QHash<int, int> heights_;
  mutable QString measured_;
};

// A status: a shape and a word. As a pill, it stands on a wash of the shape's tone.
class StatusLabel : public QWidget {
  Q_OBJECT

 public:
  enum class Look : std::uint8_t { Plain, Pill };

  explicit StatusLabel(const Cell& cell = {}, Look look = Look::Plain);
  [[nodiscard]] const Cell& cell() const { return cell_; }
  void setCell(const Cell& cell);

  QSize sizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Cell cell_;
  Look look_;
};

}  // namespace tidemark::ui
