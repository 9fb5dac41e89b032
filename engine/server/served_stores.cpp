#include "engine/server/served_stores.h"

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace tidemark {

ServedStores::ServedStores(const std::vector<std::filesystem::path>& files) {
  for (const std::filesystem::path& file : files) {
    if (!is_regular_file(file))
      throw NotFound("There is no store {}. `tidemark run` makes one.", printable(file.string()));
    const std::string name = (file.extension() == ".db" ? file.stem() : file.filename()).string();
    if (!files_.emplace(name, file).second)
      throw UsageError("Two stores would be called {}. Rename one.", printable(name));
  }
}

std::vector<std::string> ServedStores::names() const {
  std::vector<std::string> all;
  all.reserve(files_.size());
  for (const auto& [name, file] : files_) all.push_back(name);
  return all;
}

const LocalClient& ServedStores::client(const std::string& name) {
  const auto file = files_.find(name);
  if (file == files_.end()) {
    throw NotFound("The server has no pipeline {}. It has {}.", printable(name, 80),
                   printable(someInWords(names())));
  }
  const MutexLock lock(opening_);
  return clients_.try_emplace(name, file->second).first->second;
}

std::vector<PipelineStatus> ServedStores::statuses() {
  const MutexLock lock(reading_);
  const auto now = std::chrono::steady_clock::now();
  if (now - readAt_ < std::chrono::milliseconds(500)) return statuses_;
  statuses_.clear();
  for (const auto& [name, file] : files_) {
    try {
      statuses_.push_back({name, client(name).status()});
    } catch (const Error& error) {
      statuses_.push_back({.name = name, .failure = error.what()});
    }
  }
  readAt_ = now;
  return statuses_;
}

}  // namespace tidemark
