#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/domain/revision.h"
#include "engine/domain/sink_report.h"

namespace tidemark {

// The columns of a sink's table, and the values that a result has in them.
class TableLayout {
 public:
  struct Column {
    std::string name;
    std::string_view type;
    bool isOfEveryPipeline = true;  // or else it is a key field's or a measure's
  };
  // The first columns are the primary key: metric, window_start, window_end and key_hash. An index
  // cannot hold a long key, so it has the hash.
  static constexpr std::size_t kKeyColumns = 4;

  // The pipeline must outlive it.
  explicit TableLayout(const Pipeline& pipeline);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  // For each column, an array of the results' values.
  [[nodiscard]] std::vector<std::string> arraysOf(std::span<const Result> results,
                                                  Generation generation) const;

 private:
  [[nodiscard]] std::string freeName(std::string_view wanted, std::string_view prefix) const;

  const Pipeline& pipeline_;
  std::vector<Column> columns_;
};

}  // namespace tidemark
