#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <string>

namespace tidemark {

// Limits the calls that run at once, so that no user can take the server from the others.
class CallSlots {
 public:
  static constexpr std::size_t kMost = 48;
  static constexpr std::size_t kMostOfOneUser = 12;

  class Slot {
   public:
    // Waits its turn for a few seconds, and then throws. A CancellationScope interrupts it.
    Slot(CallSlots& slots, const std::string& user);
    ~Slot();
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;

   private:
    CallSlots& slots_;
    std::multiset<std::string>::iterator user_;
  };

 private:
  std::mutex mutex_;
  std::condition_variable freed_;
  std::multiset<std::string> users_;
};

}  // namespace tidemark
