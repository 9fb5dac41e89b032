#pragma once

#include <string>
#include <vector>

#include "engine/domain/revision.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Which metric each revision has. A row of `metrics` names those from one id up to the next row's,
// so a store that was never renamed has one row.

// An SQL expression for the metric of the revision `r`.
inline constexpr const char* kMetricOfRevision =
    "(SELECT m.name FROM metrics m WHERE m.first_revision <= r.id "
    "ORDER BY m.first_revision DESC LIMIT 1)";

// The names that the store's revisions have, and the one that its next result will have. Sorted.
[[nodiscard]] std::vector<std::string> metricNames(Database& db);

// Gives a result's first revision the pipeline's name, and its later ones the same.
class MetricWriter {
 public:
  explicit MetricWriter(Database& db) : db_(db) {}

  void useName(std::string_view name);
  // Each revision, in order.
  void note(const Revision& revision);

 private:
  [[nodiscard]] std::string metricOf(RevisionId id);

  Database& db_;
  std::string name_;
  bool allHaveName_ = false;  // so no revision needs a look at the one before it
};

}  // namespace tidemark
