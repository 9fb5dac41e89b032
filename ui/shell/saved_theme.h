#pragma once

#include <QApplication>
#include <QPalette>
#include <QSettings>

#include "ui/kit/theme.h"

namespace tidemark::ui {

// The one last chosen, or else the one like the desktop's. Ask before any theme is applied.
[[nodiscard]] inline Theme::Mode savedTheme() {
  const bool darkDesktop = QApplication::palette().window().color().lightnessF() < 0.5F;
  return QSettings().value("dark", darkDesktop).toBool() ? Theme::Mode::Dark : Theme::Mode::Light;
}

inline void chooseTheme(Theme::Mode mode) {
  QSettings().setValue("dark", mode == Theme::Mode::Dark);
  Theme::instance().apply(mode);
}

}  // namespace tidemark::ui
