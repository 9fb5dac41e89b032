#pragma once

#include <map>
#include <string>

#include "engine/config/kafka_settings.h"

namespace tidemark {

// How Kafka's Java client reaches the cluster that these properties of librdkafka reach. Those that
// only tune librdkafka are left out. Throws UsageError for one of TLS or SASL that has no equal.
[[nodiscard]] std::map<std::string, std::string> javaPropertiesOf(const Cluster& cluster);

}  // namespace tidemark
