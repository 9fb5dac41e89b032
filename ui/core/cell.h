#pragma once

#include <QMetaType>
#include <QString>
#include <cstdint>
#include <string_view>

#include "engine/domain/entry.h"

namespace tidemark {
enum class Severity : std::uint8_t;
}

namespace tidemark::ui {

// What a colour means. The theme says which colour that is.
enum class Tone : std::uint8_t { Text, Muted, Accent, Good, Warning, Bad, Cutoff, Info };

// Goes before a word, so that a status is never told by colour alone.
enum class Shape : std::uint8_t { None, Dot, Ring, Triangle, Square, Diamond, Cross };

// Some plain text and how it is shown, in a table or in a StatusLabel.
struct Cell {
  QString text;
  Tone tone = Tone::Text;
  Shape shape = Shape::None;
  Tone shapeTone = Tone::Muted;
  bool strong = false;
  bool mono = false;
  bool keepsEnd = false;  // where it does not fit, as a time of day matters more than its date

  bool operator==(const Cell&) const = default;
};

// For our own UTF-8 text, such as describeCount()'s.
[[nodiscard]] QString qt(std::string_view text);
// For users' text: one line, with escapes for what cannot be shown, and cut if it is very long.
[[nodiscard]] QString userText(std::string_view text);
// The same for prose, such as a reason, whose lines are joined with `between`.
[[nodiscard]] QString userProse(std::string_view text, QChar between);
// Tooltips guess at HTML. This one shows exactly `text`.
[[nodiscard]] QString plainTooltip(const QString& text);

[[nodiscard]] Tone toneOf(Severity severity);

// A reason's name and shape, the same on every page.
[[nodiscard]] Cell cellOf(Reason reason);

}  // namespace tidemark::ui

Q_DECLARE_METATYPE(tidemark::ui::Cell)
