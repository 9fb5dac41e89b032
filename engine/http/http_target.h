#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/mutex.h"
#include "engine/base/time.h"

namespace tidemark {

struct PostFailure {
  std::string cause;  // with no part of the URL, which may be a secret
  bool mayPass = false;
};

// Connections that are kept open from one request to the next. Threads may share it.
class HttpConnections {
 public:
  using Handle = std::unique_ptr<void, void (*)(void*)>;

  [[nodiscard]] Handle take();
  void keep(Handle handle);

 private:
  Mutex mutex_;
  std::vector<Handle> idle_ ABSL_GUARDED_BY(mutex_);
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
  // It fails once no byte has moved for so long. With this, `timeout` may be zero for none.
  std::optional<Duration> longestSilence;
  // Gets the body as it comes, and returns whether to go on. It must not throw.
  std::function<bool(std::string_view)> receive;
  HttpConnections* connections = nullptr;
};

struct HttpAnswer {
  long status = 0;      // 0 if there was no answer
  std::string body;     // its first 16 MiB
  std::string failure;  // why there was none, with no part of the URL
  bool wasAbandoned = false;
  bool wasUntrusted = false;  // for its certificate
};

// As a part of a URL or of a form.
[[nodiscard]] std::string percentEncoded(std::string_view text);
[[nodiscard]] std::string percentDecoded(std::string_view text);

// Of an IPv4 or IPv6 address, or "localhost".
[[nodiscard]] bool isLoopback(const std::string& host);

// An http or https URL. No request follows a redirect, and none for loopback goes to a proxy.
class HttpTarget {
 public:
  // Throws UsageError, which names `setting` and does not repeat the URL.
  explicit HttpTarget(std::string url, std::string_view setting = "--webhook");

  // The part of the URL that is safe to show.
  [[nodiscard]] const std::string& host() const { return host_; }
  [[nodiscard]] const std::string& hostAndPort() const { return hostAndPort_; }
  [[nodiscard]] bool isOnLoopback() const { return isOnLoopback_; }

  [[nodiscard]] HttpAnswer send(HttpRequest request) const;
  [[nodiscard]] std::optional<PostFailure> post(const std::string& json, Duration timeout,
                                                std::function<bool()> abandon) const;

 private:
  std::string url_;
  std::string host_;
  std::string hostAndPort_;
  bool isOnLoopback_ = false;
};

}  // namespace tidemark
