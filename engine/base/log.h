#pragma once

#include <fmt/core.h>

#include "engine/base/names.h"

namespace tidemark {

// The log is for an operator who must find out afterwards what a run did: each line has its time
// and its level, and goes to standard error. It never holds a payload or a secret.

enum class LogLevel : std::uint8_t { Debug, Info, Warning, Error, Off };
template <>
inline constexpr auto kNames<LogLevel> = std::array{"debug", "info", "warning", "error", "off"};

// The least that is written. It begins as Off.
void setLogLevel(LogLevel level);
[[nodiscard]] bool isLogged(LogLevel level);
void writeLogLine(LogLevel level, std::string_view line);

template <class... Args>
void writeLog(LogLevel level, fmt::format_string<Args...> message, Args&&... args) {
  if (isLogged(level)) writeLogLine(level, fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace tidemark
