#include "ui/kit/theme.h"

#include <QApplication>
#include <QFile>
#include <QPalette>
#include <QWidget>
#include <array>
#include <cmath>
#include <utility>

namespace tidemark::ui {
namespace {

struct Swatch {
  const char* name;  // in the style sheet, as @name;
  QRgb light;
  QRgb dark;
};

// In the order of Tone and of Surface.
constexpr std::array kTones{
    Swatch{"text", 0x171B22, 0xE7EAEF},    Swatch{"muted", 0x5C6675, 0x939DAC},
    Swatch{"accent", 0x2260D3, 0x5C9DFF},  Swatch{"good", 0x157A4A, 0x4CC38A},
    Swatch{"warning", 0x965A00, 0xF0B24A}, Swatch{"bad", 0xC63C2F, 0xF47A6E},
    Swatch{"cutoff", 0x7548CC, 0xB596F5},  Swatch{"info", 0x0B7F8A, 0x4FC4CF}};
constexpr std::array kSurfaces{
    Swatch{"page", 0xF3F4F7, 0x0F1217},     Swatch{"card", 0xFFFFFF, 0x181C23},
    Swatch{"chrome", 0xFAFBFC, 0x14171D},   Swatch{"line", 0xE0E3E9, 0x282E38},
    Swatch{"control", 0xFFFFFF, 0x212630},  Swatch{"edge", 0xC5CAD4, 0x3A424F},
    Swatch{"selection", 0xE7EFFD, 0x1B2A45}};

QColor shadeOf(const Swatch& swatch) {
  return {Theme::instance().mode() == Theme::Mode::Dark ? swatch.dark : swatch.light};
}

QPalette themePalette() {
  QPalette palette(colorOf(Surface::Control), colorOf(Surface::Page));
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, colorOf(Tone::Text));
    palette.setColor(QPalette::Disabled, role, washOf(Tone::Muted, 0.6F));
  }
  palette.setColor(QPalette::Base, colorOf(Surface::Card));
  palette.setColor(QPalette::AlternateBase, colorOf(Surface::Chrome));
  palette.setColor(QPalette::ToolTipBase, colorOf(Surface::Control));
  palette.setColor(QPalette::PlaceholderText, colorOf(Tone::Muted));
  palette.setColor(QPalette::Highlight, colorOf(Tone::Accent));
  palette.setColor(QPalette::HighlightedText, colorOf(Surface::Card));
  palette.setColor(QPalette::Link, colorOf(Tone::Accent));
  palette.setColor(QPalette::Mid, colorOf(Surface::ControlLine));
  return palette;
}

QString themeStyleSheet() {
  QFile file(":/console.qss");
  QString sheet = file.open(QFile::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
  const auto define = [&](const Swatch& swatch) {
    sheet.replace(QString("@%1;").arg(swatch.name), shadeOf(swatch).name() + ';');
  };
  for (const Swatch& surface : kSurfaces) define(surface);
  for (std::size_t tone = 0; tone < kTones.size(); ++tone) {
    define(kTones[tone]);
    sheet +=
        QString("QLabel[tone=\"%1\"] { color: %2; }\n").arg(tone).arg(shadeOf(kTones[tone]).name());
  }
  return sheet;
}

}  // namespace

Theme& Theme::instance() {
  static Theme theme;
  return theme;
}

void Theme::apply(Mode mode) {
  mode_ = mode;
  if (!std::exchange(applied_, true)) {
    QApplication::setStyle("Fusion");
    QApplication::setFont(textFont());
  }
  QApplication::setPalette(themePalette());
  Q_EMIT changed();
}

// Under a style sheet of the application, a widget is styled again whenever it or one that holds it
// is given a parent. That took most of the time of making a page.
void Theme::dress(QWidget& window) {
  window.setStyleSheet(themeStyleSheet());
  connect(this, &Theme::changed, &window, [&window] { window.setStyleSheet(themeStyleSheet()); });
}

QColor colorOf(Tone tone) {
  return shadeOf(kTones[static_cast<std::size_t>(tone)]);
}

QColor colorOf(Surface surface) {
  return shadeOf(kSurfaces[static_cast<std::size_t>(surface)]);
}

QColor inkOf(Tone tone) {
  if (tone == Tone::Warning) return shadeOf({"amber", 0xD68A00, 0xF0B24A});
  return colorOf(tone);
}

QColor washOf(Tone tone, float strength) {
  const QColor card = colorOf(Surface::Card);
  const QColor ink = inkOf(tone);
  return QColor::fromRgbF(std::lerp(card.redF(), ink.redF(), strength),
                          std::lerp(card.greenF(), ink.greenF(), strength),
                          std::lerp(card.blueF(), ink.blueF(), strength));
}

QFont textFont(TextSize size, QFont::Weight weight) {
  constexpr std::array kPixels{12, 14, 20};
  QFont font("Inter");
  font.setStyleHint(QFont::SansSerif);
  font.setPixelSize(kPixels[static_cast<std::size_t>(size)]);
  font.setWeight(weight);
  font.setHintingPreference(QFont::PreferVerticalHinting);
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  return font;
}

QFont monoFont() {
  QFont font = textFont();
  font.setFamilies({"JetBrains Mono", "monospace"});
  font.setStyleHint(QFont::Monospace);
  return font;
}

}  // namespace tidemark::ui
