#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <vector>

#include "engine/api/explanation.h"
#include "engine/config/pipeline.h"
#include "engine/domain/alert.h"

namespace tidemark {

enum class Format : std::uint8_t { Table, Csv, Json, ExactCsv };
template <>
inline constexpr auto kNames<Format> = std::array{"table", "csv", "json", "exact-csv"};

class RowWriter;

// Writes rows as the CLI lists them and the console exports them. listing.cpp names the types that
// Row may be.
template <class Row>
class Listing {
 public:
  Listing(std::ostream& out, Format format, Pipeline pipeline);
  ~Listing();
  Listing(const Listing&) = delete;
  Listing& operator=(const Listing&) = delete;

  void add(const Row& row);
  // Writes what is still held back, and returns the number of rows. Throws if `out` failed.
  std::int64_t finish();

 private:
  Format format_;
  Pipeline pipeline_;
  std::unique_ptr<RowWriter> writer_;
};

template <class Row>
void writeListing(std::ostream& out, Format format, const Pipeline& pipeline,
                  const std::vector<Row>& rows) {
  Listing<Row> listing(out, format, pipeline);
  for (const Row& row : rows) listing.add(row);
  listing.finish();
}

}  // namespace tidemark
