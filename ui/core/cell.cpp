#include "ui/core/cell.h"

#include <QStringList>
#include <ranges>

#include "engine/base/text.h"
#include "engine/health/diagnosis.h"

namespace tidemark::ui {

QString qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QString userText(std::string_view text) {
  constexpr std::size_t kLongest = 1000;
  return qt(printable(text, kLongest));
}

QString userProse(std::string_view text, QChar between) {
  QStringList lines;
  for (const auto line : std::views::split(text, '\n'))
    lines << userText(trimmed({line.begin(), line.end()}));
  return lines.join(between);
}

QString plainTooltip(const QString& text) {
  if (text.isEmpty()) return {};
  return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

Tone toneOf(Severity severity) {
  switch (severity) {
    case Severity::Good: return Tone::Good;
    case Severity::Warning: return Tone::Warning;
    case Severity::Bad: return Tone::Bad;
    case Severity::Neutral: break;
  }
  return Tone::Accent;
}

Cell cellOf(Reason reason) {
  switch (reason) {
    case Reason::TooLate: return {"Too late", Tone::Text, Shape::Triangle, Tone::Bad};
    case Reason::PastCutoff: return {"Past the cutoff", Tone::Text, Shape::Square, Tone::Cutoff};
    case Reason::Invalid: return {"Invalid", Tone::Text, Shape::Cross, Tone::Muted};
    case Reason::Future: return {"Future", Tone::Text, Shape::Ring, Tone::Info};
    case Reason::Conflict: return {"Conflict", Tone::Text, Shape::Diamond, Tone::Warning};
    case Reason::Expired: return {"Expired", Tone::Text, Shape::Dot, Tone::Muted};
  }
  return {qt(nameOf(reason))};
}

}  // namespace tidemark::ui
