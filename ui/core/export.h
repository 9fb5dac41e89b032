#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "engine/output/listing.h"

namespace tidemark::ui {

// Writes rows and returns how many. It runs off the window thread, so it captures values only.
using Export = std::function<std::int64_t(std::ostream&, Format, const Progress&)>;

// `count()` says how many rows to expect, and `read(visit)` gives them.
template <class Row, class Count, class Read>
[[nodiscard]] Export exportOf(const Pipeline& pipeline, const Count& count, const Read& read) {
  return [=](std::ostream& out, Format format, const Progress& progress) {
    constexpr std::int64_t kRowsBetweenReports = 1000;
    const auto expected = static_cast<double>(std::max<std::int64_t>(count(), 1));
    Listing<Row> listing(out, format, pipeline);
    std::int64_t written = 0;
    read([&](const Row& row) {
      if (written++ % kRowsBetweenReports == 0) {
        progress("Writing", static_cast<double>(written) / expected);
      }
      listing.add(row);
    });
    return listing.finish();
  };
}

template <class Row>
[[nodiscard]] Export exportOf(const Pipeline& pipeline,
                              const std::shared_ptr<const std::vector<Row>>& rows) {
  return exportOf<Row>(
      pipeline, [rows] { return std::ssize(*rows); },
      [rows](const Visitor<Row>& visit) {
        for (const Row& row : *rows) visit(row);
      });
}

// JSON lines if the name ends in .json or .jsonl, and otherwise CSV. The file appears only once it
// is whole. Blocks, and throws Error.
std::int64_t writeExport(const Export& rows, const std::filesystem::path& file,
                         const Progress& progress);

}  // namespace tidemark::ui
