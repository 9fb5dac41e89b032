#pragma once

#include <stop_token>

namespace tidemark {

// While it lives, the queries that this thread makes of a store throw Cancelled once a stop is
// requested of the token. Scopes nest, and the innermost counts.
class CancellationScope {
 public:
  explicit CancellationScope(std::stop_token token);
  ~CancellationScope();
  CancellationScope(const CancellationScope&) = delete;
  CancellationScope& operator=(const CancellationScope&) = delete;

 private:
  std::stop_token outer_;
};

[[nodiscard]] bool isCancelled();
void throwIfCancelled();

}  // namespace tidemark
