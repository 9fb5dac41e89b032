#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <utility>

#include "engine/base/names.h"

namespace tidemark {

// What a program can tell from an error without reading its message.
enum class ErrorCode : std::uint8_t {
  Failed,
  Usage,
  NotFound,
  Refused,
  Cancelled,
  Disk,
  Damaged,
  TopicReplaced,
  MissingZone,
  SinkTaken,
  Internal,
  Forbidden,
  NotSignedIn,
  Busy,
  LinkDown
};
template <>
inline constexpr auto kNames<ErrorCode> =
    std::array{"failed",   "usage",     "not_found",      "refused",      "cancelled",
               "disk",     "damaged",   "topic_replaced", "missing_zone", "sink_taken",
               "internal", "forbidden", "not_signed_in",  "busy",         "link_down"};

// Something failed or was refused. The message names the cause and what to do.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}

  [[nodiscard]] virtual ErrorCode code() const { return ErrorCode::Failed; }
};

template <ErrorCode kCode>
class CodedError : public Error {
 public:
  using Error::Error;

  [[nodiscard]] ErrorCode code() const override { return kCode; }
};

// Wrong usage, or a pipeline that is wrong or does not fit the input or the store.
using UsageError = CodedError<ErrorCode::Usage>;
// There is no such store, entry or decision.
using NotFound = CodedError<ErrorCode::NotFound>;
// A decision cannot be made as asked. Nothing was changed, and the store is sound.
using Refusal = CodedError<ErrorCode::Refused>;
// The same, because of who asks.
struct Forbidden : Refusal {
  using Refusal::Refusal;
  [[nodiscard]] ErrorCode code() const override { return ErrorCode::Forbidden; }
};

// A server does not know the token.
using NotSignedIn = CodedError<ErrorCode::NotSignedIn>;

// A server cannot be reached, or its answer broke off.
using LinkDown = CodedError<ErrorCode::LinkDown>;

using DamagedStore = CodedError<ErrorCode::Damaged>;
// A topic's record is not the one that a store holds under its offset.
struct TopicReplaced : CodedError<ErrorCode::TopicReplaced> {
  using CodedError::CodedError;
};

// The sink holds results of this metric that another store wrote.
using ForeignSink = CodedError<ErrorCode::SinkTaken>;

// The user stopped a job. Nothing was changed.
class Cancelled : public CodedError<ErrorCode::Cancelled> {
 public:
  Cancelled() : CodedError("Cancelled. Nothing was changed.") {}
};

}  // namespace tidemark
