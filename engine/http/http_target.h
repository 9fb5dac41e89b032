#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/time.h"

namespace tidemark {

struct PostFailure {
  std::string cause;  // with no part of the URL, which may be a secret
  bool mayPass = false;
};

struct HttpRequest {
  std::string path;                 // appended to the target's URL
  std::optional<std::string> body;  // with one, it is a POST
  std::vector<std::string> headers;
  std::string username;  // these two for basic authentication
  std::string password;
  std::string bearerToken;
  std::string caFile;  // empty: the system's authorities
  Duration timeout = std::chrono::seconds(10);
  std::function<bool()> abandon;  // is asked at least once a second
};

struct HttpAnswer {
  long status = 0;      // 0 if there was no answer
  std::string body;     // its first 16 MiB
  std::string failure;  // why there was none, with no part of the URL
  bool wasAbandoned = false;
};

// As a part of a URL or of a form.
[[nodiscard]] std::string percentEncoded(std::string_view text);

// An http or https URL. No request follows a redirect.
class HttpTarget {
 public:
  // Throws UsageError, which names `setting` and does not repeat the URL.
  explicit HttpTarget(std::string url, std::string_view setting = "--webhook");

  // The part of the URL that is safe to show.
  [[nodiscard]] const std::string& host() const { return host_; }
  [[nodiscard]] const std::string& hostAndPort() const { return hostAndPort_; }
  [[nodiscard]] HttpAnswer send(HttpRequest request) const;
  [[nodiscard]] std::optional<PostFailure> post(const std::string& json, Duration timeout,
                                                std::function<bool()> abandon) const;

 private:
  std::string url_;
  std::string host_;
  std::string hostAndPort_;
};

}  // namespace tidemark
