#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/source/recording.h"
#include "tests/support/scratch.h"

namespace tidemark::test {

// A record as a source gave it.
struct Seen {
  std::string id;
  std::optional<std::int64_t> arrival;  // seconds after kMorning
  std::int64_t line = 0;
  std::string bytes;
  std::string cause;
  std::optional<Time> time;
  std::string key;
  std::string amount;
  std::string partition;

  bool operator==(const Seen&) const = default;
};
void PrintTo(const Seen& seen, std::ostream* out);

inline constexpr Time kMorning = fromMillis(1'772'445'600'000);  // 2026-03-02T10:00:00Z

inline constexpr const char* kHeader = "event_id,event_time,tenant,region,amount\n";

// A JSON line under the default field names. Times are in seconds after kMorning.
[[nodiscard]] std::string order(std::string_view id, std::int64_t time,
                                std::optional<std::int64_t> arrival = std::nullopt);
[[nodiscard]] std::string gzipped(std::string_view text);
[[nodiscard]] std::string replaced(std::string text, char from, std::string_view to);

inline auto onLine(std::int64_t line, const std::string& cause = "") {
  return testing::AllOf(testing::Field(&Seen::line, line), testing::Field(&Seen::cause, cause));
}

[[nodiscard]] std::vector<std::string> idsOf(const std::vector<Seen>& records);
[[nodiscard]] std::vector<std::optional<std::int64_t>> arrivalsOf(const std::vector<Seen>& records);

// Does with a source what the runtime does, and remembers what a store would.
class Reading {
 public:
  explicit Reading(const std::vector<std::string>& settings = {});

  void set(const std::vector<std::string>& settings);
  // One run on a file with this content, which ends like a crash after `most` records.
  std::vector<Seen> run(std::string_view content, std::size_t most = SIZE_MAX);
  // The message with which the check of fields, or else a run, fails; or "".
  [[nodiscard]] std::string refusal(std::string_view content);

  [[nodiscard]] std::unique_ptr<Source> start(Recording& recording);
  // Takes whole batches until there are `most` records, but applies no more than those.
  void apply(Source& source, std::vector<Seen>& into, std::size_t most = SIZE_MAX);

  [[nodiscard]] const Pipeline& pipeline() const { return context_.pipeline->pipeline; }
  [[nodiscard]] const Scratch& scratch() const { return scratch_; }

  bool keepOpen = false;
  std::vector<std::string> notices;
  std::vector<std::size_t> inputEnds;  // how many records a run had given at each

 private:
  void apply(const Delivery& delivery, std::size_t count, std::vector<Seen>& into);
  void remember(const StoredSource& source);

  Scratch scratch_;
  SourceContext context_;
};

}  // namespace tidemark::test
