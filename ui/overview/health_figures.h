#pragma once

#include <array>
#include <vector>

#include "engine/api/client.h"
#include "engine/health/partition_state.h"
#include "ui/core/cell.h"

namespace tidemark::ui {

struct Figure {
  QString title;
  QString value;
  Tone tone = Tone::Text;
  QString detail;
  bool alarming = false;  // the detail is a warning
};

struct PartitionRow {
  PartitionHealth health;
  PartitionState state = PartitionState::KeepingUp;
  Time watermark;
  Duration lag{};
  Duration silence{};
  QString rate;
  std::optional<std::int64_t> unread;  // of a topic
  std::vector<TimeRange> overLimit;
  std::vector<TimeRange> idle;
};

// The figures and the partitions. They are cheap enough to follow every status, and so never
// disagree with the headline. Their rates, ratios and percentiles are all of one span: the last
// minutes if the range reaches the present of a run that has not ended, and otherwise the range.
struct HealthFigures {
  static constexpr std::size_t kFigures = 6;

  QString span;  // "last min"
  std::array<Figure, kFigures> figures;
  std::vector<PartitionRow> partitions;  // worst first

  // Blocks. `timeline` is that of `range`.
  [[nodiscard]] static HealthFigures read(const Client& client, const Status& status,
                                          TimeRange range, const Timeline& timeline);
};

[[nodiscard]] Cell cellOf(PartitionState state);

}  // namespace tidemark::ui
