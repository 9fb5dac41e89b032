#include "engine/base/login_name.h"

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include <array>

namespace tidemark {

std::string loginName() {
  passwd user{};
  passwd* found = nullptr;
  std::array<char, 4096> room{};
  getpwuid_r(getuid(), &user, room.data(), room.size(), &found);
  return found != nullptr ? user.pw_name : fmt::format("user {}", getuid());
}

}  // namespace tidemark
