#include "engine/output/report_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/output/html.h"

namespace tidemark {
namespace {

constexpr double kWidth = 720;
constexpr double kHeight = 150;
constexpr double kLeft = 84;  // room for the values
constexpr double kTop = 8;
constexpr double kBottom = kHeight - 22;

// 1, 2 or 5 times a power of ten, which divides the extent into four parts at most.
double roundStep(double extent) {
  const double power = std::pow(10, std::floor(std::log10(extent / 4)));
  for (const double times : {1, 2, 5}) {
    if (4 * times * power >= extent) return times * power;
  }
  return 10 * power;
}

std::string tickText(double value, double step) {
  if (step >= 1) return describeCount(std::llround(std::clamp(value, -9e18, 9e18)));
  return fmt::format("{:.{}f}", value, static_cast<int>(std::ceil(-std::log10(step))));
}

}  // namespace

std::string drawReportChart(const ReportChart& chart) {
  double low = 0;
  double high = 0;
  for (const ReportBar& bar : chart.bars) {
    low = std::min(low, bar.value);
    high = std::max(high, bar.value);
  }
  if (high == low) high = 4;
  const double step = roundStep(high - low);
  const auto firstTick = static_cast<int>(std::floor(low / step));
  const auto lastTick = static_cast<int>(std::ceil(high / step));
  const auto yOf = [&](double value) {
    return kBottom - (((value / step) - firstTick) / (lastTick - firstTick) * (kBottom - kTop));
  };
  const auto xOf = [&](Time time) {
    return kLeft + ((kWidth - kLeft) * static_cast<double>((time - chart.span.from).count()) /
                    static_cast<double>((chart.span.to - chart.span.from).count()));
  };
  std::string svg = fmt::format(
      R"(<figure><figcaption>{0}</figcaption><svg viewBox="0 0 {1} {2}" role="img" aria-label="{0}">)",
      asHtml(chart.title), kWidth, kHeight);
  for (int tick = firstTick; tick <= lastTick; ++tick) {
    svg += fmt::format(
        R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}" class="{3}"/><text x="{4}" y="{2:.1f}" dy="4" text-anchor="end">{5}</text>)",
        kLeft, kWidth, yOf(tick * step), tick == 0 ? "zero" : "grid", kLeft - 8,
        tickText(tick * step, step));
  }
  constexpr double kLabelWidth = 74;
  constexpr double kWidestBar = 48;
  const bool manyDays = chart.span.to - chart.span.from > std::chrono::hours(25);
  double labelledUpTo = 0;
  for (const ReportBar& bar : chart.bars) {
    const double middle = (xOf(bar.span.from) + xOf(bar.span.to)) / 2;
    const double width = std::min(0.8 * (xOf(bar.span.to) - xOf(bar.span.from)), kWidestBar);
    const bool isDay = bar.span.to - bar.span.from > std::chrono::hours(1);
    const std::string label = asHtml(trimmed(chart.zone.format(isDay      ? "%e %b"
                                                               : manyDays ? "%e %b %H:%M"
                                                                          : "%H:%M",
                                                               bar.span.from)));
    svg += fmt::format(
        R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" class="{}"><title>{}: {}</title></rect>)",
        middle - (width / 2), yOf(std::max(bar.value, 0.0)), width,
        std::max(std::abs(yOf(bar.value) - yOf(0)), bar.value == 0 ? 0 : 0.7), chart.style, label,
        asHtml(bar.figure));
    if (middle < labelledUpTo || middle > kWidth - (kLabelWidth / 3)) continue;
    svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)", middle,
                       kHeight - 5, label);
    labelledUpTo = middle + kLabelWidth;
  }
  return svg + "</svg></figure>\n";
}

}  // namespace tidemark
