#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <string>

namespace tidemark {

// A mutex for each name.
class NamedLocks {
 public:
  class Hold {
   public:
    Hold(NamedLocks& locks, const std::string& name) : locks_(locks) {
      std::unique_lock lock(locks.mutex_);
      locks.released_.wait(lock, [&] { return !locks.held_.contains(name); });
      name_ = locks.held_.insert(name).first;
    }
    ~Hold() {
      const std::scoped_lock lock(locks_.mutex_);
      locks_.held_.erase(name_);
      locks_.released_.notify_all();
    }
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;

   private:
    NamedLocks& locks_;
    std::set<std::string>::iterator name_;
  };

 private:
  std::mutex mutex_;
  std::condition_variable released_;
  std::set<std::string> held_;
};

}  // namespace tidemark
