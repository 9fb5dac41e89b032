#pragma once

#include <map>
#include <string>

#include "engine/http/http_target.h"

namespace tidemark {

// Gets tokens for SASL OAUTHBEARER with client credentials. librdkafka can do that itself only if
// it was built to, and Debian's is not.
class TokenSource {
 public:
  struct Token {
    std::string value;
    Time expiresAt;
  };

  // Whether a property of librdkafka is one that this takes in its place.
  [[nodiscard]] static bool takes(std::string_view property);

  // With those properties. Throws UsageError if one is missing or wrong.
  explicit TokenSource(std::map<std::string, std::string> properties);

  // Throws Error, whose message holds no secret.
  [[nodiscard]] Token fetch() const;
  // Names and values in turn, such as Confluent Cloud's logicalCluster.
  [[nodiscard]] const std::vector<std::string>& extensions() const { return extensions_; }

 private:
  HttpTarget endpoint_;
  HttpRequest request_;
  std::vector<std::string> extensions_;
};

}  // namespace tidemark
