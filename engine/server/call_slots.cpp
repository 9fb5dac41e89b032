#include "engine/server/call_slots.h"

#include "engine/base/cancellation.h"
#include "engine/base/error.h"

namespace tidemark {

CallSlots::Slot::Slot(CallSlots& slots, const std::string& user) : slots_(slots) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  std::unique_lock lock(slots.mutex_);
  while (slots.users_.size() >= kMost || slots.users_.count(user) >= kMostOfOneUser) {
    throwIfCancelled();
    if (std::chrono::steady_clock::now() > end) {
      throw CodedError<ErrorCode::Busy>(
          "The server runs {} calls at once, and {} for one user. Try again soon.", kMost,
          kMostOfOneUser);
    }
    slots.freed_.wait_for(lock, std::chrono::milliseconds(200));
  }
  user_ = slots.users_.insert(user);
}

CallSlots::Slot::~Slot() {
  const std::scoped_lock lock(slots_.mutex_);
  slots_.users_.erase(user_);
  slots_.freed_.notify_all();
}

}  // namespace tidemark
