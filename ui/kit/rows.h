#pragma once

#include <QBoxLayout>
#include <initializer_list>

#include "ui/kit/label.h"

namespace tidemark::ui {

// Widgets side by side, inset by a card's padding. A null one is the room that is left over.
[[nodiscard]] QWidget* paddedRow(std::initializer_list<QWidget*> widgets, int above = kGap,
                                 int below = kGap);
// Widgets one above another, with no margins. `growing` takes the height that is left over.
[[nodiscard]] QWidget* stackOf(std::initializer_list<QWidget*> widgets, QWidget* growing = nullptr,
                               int spacing = 0);
// `content` at the full width, with a scroll bar if it is too tall.
[[nodiscard]] QWidget* scrolling(QWidget* content);
// Makes `content` the whole of `parent`.
void fillWith(QWidget* parent, QWidget* content);
// A row that is in sight only while `widget` is not hidden, so that it leaves no margins behind.
[[nodiscard]] QWidget* paddedWhileShown(QWidget* widget, int above = 0, int below = kGap);

[[nodiscard]] Label* wrappedLabel(Tone tone = Tone::Text, QFont::Weight weight = QFont::Normal);

}  // namespace tidemark::ui
