#pragma once

#include <deque>
#include <string>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/domain/batch.h"

namespace tidemark {

// A CSV file in memory, in any form that a recording may have.
class TableFile {
 public:
  struct Row {
    std::int64_t line = 0;
    std::vector<std::string> cells;  // one for each column
  };

  // The header is the row with the most of `likelyNames`. Throws UsageError for a row that does not
  // fit it.
  TableFile(const std::string& path, const std::vector<std::string>& likelyNames);

  [[nodiscard]] const std::vector<std::string>& columns() const { return dialect_.columns; }
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  // How the times and the amounts of `fields` are written: as they show, or else as `usual` says.
  // Throws UsageError if that leaves a doubt.
  [[nodiscard]] Conventions conventionsOf(const FieldSettings& fields, Conventions usual) const;

 private:
  std::string path_;
  Dialect dialect_;
  std::deque<Batch> batches_;
  std::vector<Row> rows_;
};

}  // namespace tidemark
