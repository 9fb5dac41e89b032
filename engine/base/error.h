#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace tidemark {

// Something failed or was refused. The message names the cause and what to do.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

// Wrong usage, or a pipeline that is wrong or does not fit the input or the store.
class UsageError : public Error {
 public:
  using Error::Error;
};

// The user stopped a job. Nothing was changed.
class Cancelled : public Error {
 public:
  Cancelled() : Error("Cancelled. Nothing was changed.") {}
};

}  // namespace tidemark
