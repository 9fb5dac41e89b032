#include "engine/demo/order.h"

#include <fmt/compile.h>

#include <array>

namespace tidemark {
namespace {

constexpr std::array<std::string_view, kRegionCount> kRegionNames{"eu-west", "us-east", "ap-south"};
constexpr std::array<std::string_view, 6> kTenantNames{"alder", "birch", "cedar",
                                                       "hazel", "maple", "rowan"};

// For numbers alone, which are sure to fit.
void appendNumbers(std::string& out, const auto& pattern, auto... numbers) {
  std::array<char, 128> text;
  const char* end = fmt::format_to(text.data(), pattern, numbers...);
  out.append(text.data(), end - text.data());
}

void appendTenant(std::string& out, std::size_t tenant) {
  out += kTenantNames[tenant % kTenantNames.size()];
  const std::size_t round = tenant / kTenantNames.size();
  if (round > 0) appendNumbers(out, FMT_COMPILE("-{}"), round + 1);
}

}  // namespace

void OrderFormatter::IsoMinute::append(std::string& out, Time time) {
  if (const Time minute = alignDown(time, std::chrono::minutes(1)); minute != start) {
    start = minute;
    text = formatIso(minute);
    text.resize(text.rfind(':') + 1);
  }
  const std::int64_t millis = (time - start).count();
  appendNumbers(out += text, FMT_COMPILE("{:02}.{:03}Z"), millis / 1000, millis % 1000);
}

// The type follows from the id, so that a retry has that of its first copy.
void OrderFormatter::appendShopMembers(std::string& out, const MadeOrder& order) {
  const std::uint64_t lot = order.id % 41;
  if (lot < 12) {
    out += R"("type":"view")";
    return;
  }
  out += lot < 14 ? R"("type":"refunded")" : R"("type":"paid")";
  out += order.region == Region::EuWest ? R"(,"currency":"EUR")" : R"(,"currency":"USD")";
  if (order.amountLost) {
    out += R"(,"total_cents":"n/a")";
  } else {
    appendNumbers(out, FMT_COMPILE(R"(,"total_cents":{})"), order.cents);
  }
}

void OrderFormatter::append(std::string& out, const MadeOrder& order) {
  appendNumbers(out, FMT_COMPILE(R"({{"event_id":"o-{:010x}","event_time":")"), order.id);
  placed_.append(out, order.placedAt);
  appendTenant(out += R"(","tenant":")", order.tenant);
  out.append(R"(","region":")").append(kRegionNames[static_cast<std::size_t>(order.region)]);
  appendNumbers(out, FMT_COMPILE(R"(","user_id":"u-{:05}",)"), order.user);
  if (asShop_) {
    appendShopMembers(out, order);
  } else {
    out += order.versionTwo ? R"("total":)" : R"("amount":)";
    if (order.amountLost) {
      out += R"("n/a")";
    } else {
      appendNumbers(out, FMT_COMPILE("{}.{:02}"), order.cents / 100, order.cents % 100);
    }
    out += order.versionTwo ? R"(,"schema_version":2)" : R"(,"schema_version":1)";
  }
  appendNumbers(out, FMT_COMPILE(R"(,"partition":{},"arrival_time":")"), order.partition);
  arrived_.append(out, order.arrivesAt);
  out += R"("})";
}

}  // namespace tidemark
