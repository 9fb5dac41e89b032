#pragma once

#include "engine/api/roll_up.h"
#include "ui/core/export.h"
#include "ui/core/paged_table.h"

namespace tidemark::ui {

class Session;

struct RollUpRow {
  RollUp rolled;
  std::string unit;
};

// Tumbling results, added up by hour, day, week or month.
class RollUpTable : public PagedTable<RollUpRow> {
 public:
  RollUpTable(const Session& session, QObject* parent);

  void load(const RollUpRequest& request);

 private:
  const Session& session_;
};

[[nodiscard]] Export exportOfRollUps(const Session& session, const RollUpRequest& request);

}  // namespace tidemark::ui
