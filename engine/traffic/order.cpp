#include "engine/traffic/order.h"

#include <fmt/compile.h>

#include <array>

namespace tidemark {
namespace {

constexpr std::array<std::string_view, kRegionCount> kRegionNames{"eu-west", "us-east", "ap-south"};
constexpr std::array<std::string_view, 6> kTenantNames{"alder", "birch", "cedar",
                                                       "hazel", "maple", "rowan"};

std::string tenantName(std::size_t tenant) {
  std::string name(kTenantNames[tenant % kTenantNames.size()]);
  if (tenant >= kTenantNames.size()) name += '-' + std::to_string(tenant / kTenantNames.size() + 1);
  return name;
}

}  // namespace

void appendJson(std::string& out, const MadeOrder& order) {
  const std::string amount =
      order.amountLost ? "\"n/a\""
                       : fmt::format(FMT_COMPILE("{}.{:02}"), order.cents / 100, order.cents % 100);
  fmt::format_to(
      std::back_inserter(out),
      FMT_COMPILE(R"({{"event_id":"o-{:010x}","event_time":"{}","tenant":"{}","region":"{}",)"
                  R"("user_id":"u-{:05}","{}":{},"schema_version":{},"partition":{},)"
                  R"("arrival_time":"{}"}})"),
      order.id, formatIso(order.placedAt), tenantName(order.tenant),
      kRegionNames[static_cast<std::size_t>(order.region)], order.user,
      std::string_view(order.versionTwo ? "total" : "amount"), amount, order.versionTwo ? 2 : 1,
      order.partition, formatIso(order.arrivesAt));
}

}  // namespace tidemark
