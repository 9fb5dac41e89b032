#include "engine/server/endpoints.h"

#include <algorithm>

#include "engine/server/guards.h"

namespace tidemark {
namespace {

// Makes one argument of a call ready: a callback leads to the stream, and the rest is guarded.
template <class Argument>
void prepareArgument(Argument& argument, const LocalClient& client, const User& user,
                     AnswerStream& stream) {
  const auto report = [&stream](std::string_view stage, double done) {
    stream.report(stage, done);
  };
  if constexpr (std::is_same_v<Argument, Progress>) {
    argument = report;
  } else if constexpr (kIsCallback<Argument>) {
    argument = [&user, &stream](auto row) {
      visitParts(row, AnswerGuard(user));
      stream.addRow(wireLine("row", row));
    };
  } else if constexpr (std::is_same_v<Argument, int> || std::is_same_v<Argument, std::size_t>) {
    ArgumentGuard::checkHowMany(static_cast<std::int64_t>(argument));
  } else {
    if constexpr (std::is_same_v<Argument, AnalysisPlan>) argument.progress = report;
    visitParts(argument, ArgumentGuard(user, client));
  }
}

template <auto kMember>
std::string answerCall(const LocalClient& client, const User& user, std::string_view body,
                       AnswerStream& stream) {
  using Types = Signature<decltype(kMember)>;
  typename Types::Arguments arguments;
  WireReader in(WireReader::Of::Request);
  in.load(body.empty() ? "{}" : body);
  readMembers(in, wireNamesIn(kCall<kMember>.arguments), Types::kSent,
              firstOf<Types::kSent>(arguments));
  const auto call = [&](auto&... argument) {
    (prepareArgument(argument, client, user, stream), ...);
    return (client.*kMember)(argument...);
  };
  if constexpr (std::is_void_v<typename Types::Answer>) {
    std::apply(call, arguments);
    return "{\"result\":null}\n";
  } else {
    auto result = std::apply(call, arguments);
    visitParts(result, AnswerGuard(user));
    return wireLine("result", result);
  }
}

template <auto kMember>
constexpr Endpoint endpointOf(const Call<kMember>& call) {
  return {call.name, call.needs, !std::is_void_v<typename Signature<decltype(kMember)>::Row>,
          answerCall<kMember>};
}

constexpr std::array kEndpoints =
    std::apply([](const auto&... call) { return std::array{endpointOf(call)...}; }, kCalls);

}  // namespace

const Endpoint* findEndpoint(std::string_view name) {
  const auto* found = std::ranges::find(kEndpoints, name, &Endpoint::name);
  return found == kEndpoints.end() ? nullptr : found;
}

}  // namespace tidemark
