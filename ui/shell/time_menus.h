#pragma once

#include <QPushButton>

#include "ui/core/session.h"

// Buttons that show the session's time range and time zone, each with a menu to change it.

namespace tidemark::ui {

[[nodiscard]] QPushButton* sessionRangeButton(Session& session);
[[nodiscard]] QPushButton* sessionZoneButton(Session& session);

}  // namespace tidemark::ui
