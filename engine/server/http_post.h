#pragma once

#include <functional>
#include <optional>
#include <string>

#include "engine/base/time.h"

namespace tidemark {

struct PostFailure {
  std::string cause;  // with no part of the URL, which may be a secret
  bool mayPass = false;
};

// An http or https URL that takes JSON.
class HttpTarget {
 public:
  // Throws UsageError, without repeating the URL.
  explicit HttpTarget(std::string url);

  // The part of the URL that is safe to show.
  [[nodiscard]] const std::string& host() const { return host_; }
  // Follows no redirect. `abandon` is asked at least once a second.
  [[nodiscard]] std::optional<PostFailure> post(const std::string& json, Duration timeout,
                                                std::function<bool()> abandon) const;

 private:
  std::string url_;
  std::string host_;
};

}  // namespace tidemark
