#include "engine/base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "engine/base/text.h"

namespace tidemark {

namespace {

spdlog::level::level_enum spdlogLevel(LogLevel level) {
  return spdlog::level::from_str(std::string(nameOf(level)));
}

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("tidemark", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l: %v", spdlog::pattern_time_type::utc);
    made.set_level(spdlog::level::off);
    return made;
  }();
  return instance;
}

}  // namespace

void setLogLevel(LogLevel level) {
  logger().set_level(spdlogLevel(level));
}

bool isLogged(LogLevel level) {
  return logger().should_log(spdlogLevel(level));
}

void writeLogLine(LogLevel level, std::string_view line) {
  logger().log(spdlogLevel(level), printable(line));
}

}  // namespace tidemark
