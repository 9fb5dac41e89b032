#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "engine/domain/role.h"

namespace tidemark {

// The users of a server, with the hashes of their tokens, as TOML that only its owner may read.
// Each call reads the file anew, and throws UsageError if it is wrong or not private.
class UsersFile {
 public:
  explicit UsersFile(std::filesystem::path path) : path_(std::move(path)) {}

  // By name.
  [[nodiscard]] std::vector<User> users() const;
  [[nodiscard]] std::optional<User> userOf(std::string_view token) const;

  // Makes the file if there is none. Returns the new token, which is stored nowhere.
  [[nodiscard]] std::string add(const User& user) const;
  void remove(const std::string& name) const;

 private:
  std::filesystem::path path_;
};

}  // namespace tidemark
