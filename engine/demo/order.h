#pragma once

#include <cstdint>
#include <string>

#include "engine/base/time.h"

namespace tidemark {

enum class Region : std::uint8_t { EuWest, UsEast, ApSouth };
inline constexpr std::int64_t kRegionCount = 3;

// A made-up order on its way to the engine.
struct MadeOrder {
  std::uint64_t id = 0;
  Time placedAt;
  Time arrivesAt;
  std::int64_t tenant = 0;
  Region region = Region::EuWest;
  std::int64_t user = 0;
  std::int64_t cents = 0;
  std::int64_t partition = 0;
  bool versionTwo = false;  // which calls the amount "total"
  bool amountLost = false;
};

class OrderFormatter {
 public:
  // A shop's topic also has views and refunds, and amounts in cents of two currencies.
  explicit OrderFormatter(bool asShop = false) : asShop_(asShop) {}

  // One JSON object, with no line end.
  void append(std::string& out, const MadeOrder& order);

 private:
  // Spelling out a date is most of the work, and most times share their minute with the last.
  struct IsoMinute {
    Time start = kDistantPast;
    std::string text;  // 2026-03-02T10:00:

    void append(std::string& out, Time time);
  };

  static void appendShopMembers(std::string& out, const MadeOrder& order);

  bool asShop_;
  IsoMinute placed_;
  IsoMinute arrived_;
};

}  // namespace tidemark
