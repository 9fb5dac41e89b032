#pragma once

#include <string>

#include "engine/config/kafka_settings.h"
#include "engine/demo/traffic.h"

namespace tidemark {

// Sends each order when it arrives, from now on; or, with `atOnce`, all of them with the times in
// `settings`. Ctrl-C ends it. Returns how many the broker has acknowledged.
std::int64_t sendTraffic(const Cluster& cluster, const std::string& topic, TrafficSettings settings,
                         bool atOnce);

}  // namespace tidemark
