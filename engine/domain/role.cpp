#include "engine/domain/role.h"

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace tidemark {

std::string User::whyNot(Role needed, std::string_view what) const {
  if (role >= needed) return {};
  return fmt::format("{} is {}, and only {} may {}.", printable(name),
                     role == Role::Viewer ? "a viewer" : "an operator",
                     needed == Role::Operator ? "an operator or an approver" : "an approver", what);
}

void User::require(Role needed, std::string_view what) const {
  if (role < needed) throw Forbidden("{}", whyNot(needed, what));
}

}  // namespace tidemark
