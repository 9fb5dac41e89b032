#pragma once

#include <cstdint>
#include <string>

#include "engine/base/names.h"

namespace tidemark {

// Each may do all that those before it may.
enum class Role : std::uint8_t { Viewer, Operator, Approver };
template <>
inline constexpr auto kNames<Role> = std::array{"viewer", "operator", "approver"};

// Whoever opens a store's file is an approver, under their login name.
struct User {
  std::string name;
  Role role = Role::Approver;

  // "vi is a viewer, and only an operator or an approver may decide." Empty if they may.
  [[nodiscard]] std::string whyNot(Role needed, std::string_view what) const;
  // Throws that as Forbidden.
  void require(Role needed, std::string_view what) const;
};

}  // namespace tidemark
