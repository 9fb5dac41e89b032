#pragma once

#include <map>

#include "engine/base/mutex.h"
#include "engine/runtime/local_client.h"

namespace tidemark {

// Stores by their file names without ".db". One that cannot be read does not keep the others from
// being served. Any thread may use it.
class ServedStores {
 public:
  // Throws if one is missing, or two have the same name.
  explicit ServedStores(const std::vector<std::filesystem::path>& files);

  [[nodiscard]] std::vector<std::string> names() const;
  // Throws NotFound, or why it cannot be opened.
  [[nodiscard]] const LocalClient& client(const std::string& name);
  // At most half a second old, so that more consoles cost no more reading.
  [[nodiscard]] std::vector<PipelineStatus> statuses();

 private:
  std::map<std::string, std::filesystem::path> files_;
  Mutex opening_;
  std::map<std::string, LocalClient> clients_ ABSL_GUARDED_BY(opening_);
  Mutex reading_;
  std::vector<PipelineStatus> statuses_ ABSL_GUARDED_BY(reading_);
  std::chrono::steady_clock::time_point readAt_ ABSL_GUARDED_BY(reading_);
};

}  // namespace tidemark
