#pragma once

#include <absl/functional/function_ref.h>

#include <string>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/domain/sink_report.h"
#include "engine/store/reader_pool.h"

namespace tidemark {

// What a Publisher offers to its output.
class Publishing {
 public:
  virtual ~Publishing() = default;

  [[nodiscard]] virtual ReaderPool& store() = 0;
  // An output calls one of these at least every 100 ms while it waits for its server. They throw
  // Cancelled once the publisher is stopped.
  virtual void noteProgress() = 0;
  virtual void noteSilence(absl::FunctionRef<std::string()> explain) = 0;
  // `what` was left out, as the output can never take it.
  virtual void noteSkipped(const std::string& what, const std::string& because) = 0;
};

struct InspectionRequest {
  std::vector<std::string> metrics;
  bool isFirstOfRun = false;
  bool takesOver = false;
};

struct Inspection {
  enum class Finding : std::uint8_t {
    Own,           // publishing goes on from the position
    NeedsHistory,  // it holds nothing foreign, but lacks what was published
    Foreign        // it holds results of these metrics that this store did not write
  };

  Finding finding = Finding::Own;
  SinkPosition position;   // as it now is; not used if the output is foreign, and is not taken over
  Generation highest = 0;  // of those that it met
  std::string evidence;    // a sentence, unless the finding is Own
};

// The output is not as it was last found, and nothing was written.
class OutputChanged : public Error {
 public:
  OutputChanged() : Error("The sink changed while it was being written.") {}
};

// A topic or a table that a Publisher writes to. One thread calls it. Each call connects if it has
// to, throws Error if it fails, and may then be made again.
class Output {
 public:
  virtual ~Output() = default;

  // "the topic totals"
  [[nodiscard]] virtual std::string describe() const = 0;
  // Otherwise it holds entries, which have no generations.
  [[nodiscard]] virtual bool holdsResults() const { return true; }

  [[nodiscard]] virtual Inspection inspect(Publishing& publishing, const SinkPosition& position,
                                           const InspectionRequest& request) = 0;
  // Writes a few thousand of the rows after the position, and moves it.
  virtual void publish(Publishing& publishing, SinkPosition& position) = 0;

  // These two are called only when all is published.
  // Final results that end by `cutoff` have become settled, which writes no revision.
  virtual void settle(Publishing& /*publishing*/, const SinkPosition& /*position*/,
                      Time /*cutoff*/) {}
  // Retracts the strays that start in the range, and moves SinkPosition::nextStray past it.
  virtual void retractStrays(Publishing& /*publishing*/, SinkPosition& /*position*/,
                             TimeRange /*starts*/) {}
};

}  // namespace tidemark
