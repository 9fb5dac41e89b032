#pragma once

#include "engine/advisor/recommendation.h"
#include "ui/core/paged_table.h"

// The rows of the Lateness page's tables.

namespace tidemark::ui {

// One figure under the chosen lateness settings and under the pipeline's own.
struct ComparisonRow {
  QString name;
  Cell chosen;
  QString present;
};
[[nodiscard]] std::vector<ComparisonRow> compareWithPresent(const LatenessAnalysis& analysis,
                                                            const Goal& goal,
                                                            const Forecast& chosen);
[[nodiscard]] PagedTable<ComparisonRow>* makeComparisonTable(QObject* parent);

enum class Grouping : std::uint8_t { Partition, Key };

struct ProfileRow {
  QString name;
  std::string identity;
  std::shared_ptr<const LatenessProfile> profile;  // keeps its analysis alive
};
// All events first, and then the worst.
[[nodiscard]] std::vector<ProfileRow> profileRows(
    const std::shared_ptr<const LatenessAnalysis>& analysis, Grouping grouping);
[[nodiscard]] PagedTable<ProfileRow>* makeProfileTable(QObject* parent);

}  // namespace tidemark::ui
