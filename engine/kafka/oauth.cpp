#include "engine/kafka/oauth.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <simdjson.h>

#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"

namespace tidemark {

namespace {

constexpr const char* kTokenEndpoint = "sasl.oauthbearer.token.endpoint.url";
constexpr const char* kClientId = "sasl.oauthbearer.client.id";
constexpr const char* kClientSecret = "sasl.oauthbearer.client.secret";
constexpr const char* kTokenScope = "sasl.oauthbearer.scope";
constexpr const char* kSaslExtensions = "sasl.oauthbearer.extensions";
constexpr const char* kTokenAuthority = "https.ca.location";

}  // namespace

bool TokenSource::takes(std::string_view property) {
  constexpr std::array kTaken{kTokenEndpoint,
                              kClientId,
                              kClientSecret,
                              kTokenScope,
                              kSaslExtensions,
                              kTokenAuthority,
                              "sasl.oauthbearer.method"};
  return std::ranges::find(kTaken, property) != kTaken.end();
}

TokenSource::TokenSource(std::map<std::string, std::string> properties)
    : endpoint_(properties[kTokenEndpoint], kTokenEndpoint),
      request_{.body = "grant_type=client_credentials",
               .headers = {"Accept: application/json"},
               .username = properties[kClientId],
               .password = properties[kClientSecret],
               .caFile = properties[kTokenAuthority],
               .timeout = std::chrono::seconds(5)} {
  if (request_.username.empty() || request_.password.empty())
    throw UsageError("OAUTHBEARER needs {} and {}.", kClientId, kClientSecret);
  if (!properties[kTokenScope].empty())
    *request_.body += "&scope=" + percentEncoded(properties[kTokenScope]);
  for (const absl::string_view extension :
       absl::StrSplit(properties[kSaslExtensions], ',', absl::SkipWhitespace())) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(extension, absl::MaxSplits('=', 1));
    extensions_.emplace_back(trimmed(parts.first));
    extensions_.emplace_back(trimmed(parts.second));
  }
}

TokenSource::Token TokenSource::fetch() const {
  constexpr std::int64_t kSecondsIfUntold = 60;
  constexpr std::int64_t kMostSeconds = 86'400;
  const Time askedAt = wallClockNow();
  const HttpAnswer answer = endpoint_.send(request_);
  if (answer.status == 0)
    throw Error("Cannot reach the token endpoint at {}: {}.", endpoint_.hostAndPort(),
                answer.failure);
  simdjson::dom::parser parser;
  const auto json = parser.parse(answer.body);
  std::string_view text;
  if (answer.status != 200 || json["access_token"].get(text) != simdjson::SUCCESS) {
    const bool hasCode = json["error"].get(text) == simdjson::SUCCESS;
    throw Error(
        "The token endpoint at {} gives no token: HTTP status {}{}. Check {}, its secret and the "
        "scope.",
        endpoint_.hostAndPort(), answer.status, hasCode ? ", " + printable(text, 40) : "",
        kClientId);
  }
  Token token{std::string(text)};
  // Some servers write it as text.
  std::int64_t seconds = 0;
  if (json["expires_in"].get(seconds) != simdjson::SUCCESS &&
      (json["expires_in"].get(text) != simdjson::SUCCESS ||
       !absl::SimpleAtoi(std::string(text), &seconds)))
    seconds = kSecondsIfUntold;
  token.expiresAt =
      askedAt + std::chrono::seconds(std::clamp<std::int64_t>(seconds, 1, kMostSeconds));
  return token;
}

}  // namespace tidemark
