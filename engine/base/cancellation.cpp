#include "engine/base/cancellation.h"

#include <utility>

#include "engine/base/error.h"

namespace tidemark {

namespace {

std::stop_token& tokenOfThisThread() {
  thread_local std::stop_token token;
  return token;
}

}  // namespace

CancellationScope::CancellationScope(std::stop_token token)
    : outer_(std::exchange(tokenOfThisThread(), std::move(token))) {}

CancellationScope::~CancellationScope() {
  tokenOfThisThread() = outer_;
}

bool isCancelled() {
  return tokenOfThisThread().stop_requested();
}

void throwIfCancelled() {
  if (isCancelled()) throw Cancelled();
}

}  // namespace tidemark
