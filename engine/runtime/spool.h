#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "engine/decisions/request.h"
#include "engine/store/sqlite/file_lock.h"

// How a decision reaches an engine that is running: as a file in a folder beside the store. Its
// receipt is its row in the audit log, committed with its effect; only a refusal comes back here.
// The request's id is committed with that row, so a caller whose engine died can safely try again.
// A second writing connection would be simpler, but it would not see the open windows, and SQLite
// before 3.51.3 can corrupt a file when one connection checkpoints while another commits.

namespace tidemark {

// A request in the spool. It is locked for as long as this lives, which tells the engine that
// someone is still waiting.
class SpooledRequest {
 public:
  SpooledRequest(const std::filesystem::path& store, const Request& request);
  ~SpooledRequest();
  SpooledRequest(const SpooledRequest&) = delete;
  SpooledRequest& operator=(const SpooledRequest&) = delete;

  // False if the engine has taken it already.
  [[nodiscard]] bool withdraw() const;
  void throwIfRefused() const;

 private:
  std::filesystem::path stem_;
  FileLock lock_;
};

// The engine's side. `decide` throws Refusal to refuse.
void serveSpool(const std::filesystem::path& folder,
                const std::function<void(const Request&)>& decide);
[[nodiscard]] std::filesystem::path spoolOf(const std::filesystem::path& store);

[[nodiscard]] std::string randomName();

}  // namespace tidemark
