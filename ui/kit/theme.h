#pragma once

#include <QColor>
#include <QFont>
#include <QObject>
#include <cstdint>

#include "ui/core/cell.h"

namespace tidemark::ui {

inline constexpr int kGap = 8;       // between cards, and between controls
inline constexpr int kPadding = 16;  // inside a card

enum class Surface : std::uint8_t { Page, Card, Chrome, Line, Control, ControlLine, Selection };

// 12, 14 and 20 pixels. Small is every widget's default.
enum class TextSize : std::uint8_t { Small, Medium, Large };

// The light or the dark look of the whole application. resources/console.qss styles Qt's own
// widgets. Ours ask for colours as they paint, so only what stores one needs changed().
class Theme : public QObject {
  Q_OBJECT

 public:
  enum class Mode : std::uint8_t { Light, Dark };

  [[nodiscard]] static Theme& instance();
  [[nodiscard]] Mode mode() const { return mode_; }
  void apply(Mode mode);
  // Gives the style sheet to a window and all that it owns, from now on.
  void dress(QWidget& window);

 Q_SIGNALS:
  void changed();

 private:
  Mode mode_ = Mode::Light;
  bool applied_ = false;
};

[[nodiscard]] QColor colorOf(Tone tone);
[[nodiscard]] QColor colorOf(Surface surface);
// For lines and shapes, which need less contrast than text and more difference from each other.
[[nodiscard]] QColor inkOf(Tone tone);
// A card's colour with some of the tone mixed in, to go behind text or around it.
[[nodiscard]] QColor washOf(Tone tone, float strength = 0.12F);

[[nodiscard]] QFont textFont(TextSize size = TextSize::Small, QFont::Weight weight = QFont::Normal);
[[nodiscard]] QFont monoFont();

}  // namespace tidemark::ui
