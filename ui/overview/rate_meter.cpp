#include "ui/overview/rate_meter.h"

namespace tidemark::ui {

using namespace std::chrono_literals;

RateMeter::RateMeter(const Health& health, std::optional<Time> now)
    : covered_{health.firstClock.value_or(kDistantPast), health.clock.value_or(kDistantFuture)} {
  const std::int64_t records = health.activity.fates.read();
  for (const Period& longer :
       {Period{1min, Unit::PerMinute, "/min"}, Period{1h, Unit::PerHour, "/h"}}) {
    if (records > 0 && rateOf(records, covered_) < 1) period_ = longer;
  }
  covered_.to = now.value_or(covered_.to);
}

double RateMeter::rateOf(std::int64_t records, TimeRange span) const {
  const Duration length = std::min(span.to, covered_.to) - std::max(span.from, covered_.from);
  return static_cast<double>(records) *
         ratioOf(period_.length.count(), std::max<Duration>(length, 1s).count());
}

QString RateMeter::describe(std::int64_t records, TimeRange span) const {
  return describeValue(rateOf(records, span), unit()) + suffix();
}

}  // namespace tidemark::ui
