#pragma once

#include <string>

namespace tidemark {

// The SQL that makes the views for other programs. Their names and columns are a promise: a column
// may be added, and is never renamed or removed. docs/operating.md lists them.
[[nodiscard]] std::string viewsSql();

}  // namespace tidemark
