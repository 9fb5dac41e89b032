#pragma once

#include <QIcon>

#include "ui/core/cell.h"

namespace tidemark::ui {

// resources/icons/NAME.svg in a tone of whichever theme is in use when it is painted.
[[nodiscard]] QIcon iconOf(const QString& name, Tone tone = Tone::Muted);

}  // namespace tidemark::ui
