#pragma once

#include <memory>

#include "engine/runtime/drain_meter.h"
#include "engine/runtime/pacer.h"
#include "engine/runtime/run.h"
#include "engine/runtime/writer.h"
#include "engine/sink/sink.h"

namespace tidemark {

// The engine's thread: takes batches from the source, commits, and serves decisions in between.
class RunLoop {
 public:
  // `sink` is null in a trial.
  RunLoop(Writer& writer, Source& source, Sink* sink, const RunControl& control,
          const RunObserver& observer);

  // Whether the input ended, as opposed to the run being stopped. The caller makes the last commit.
  [[nodiscard]] bool run();

 private:
  using Wall = Pacer::Wall;

  // Whether a batch came.
  bool fetch(Duration timeout);
  // False if the pace keeps some of the batch waiting.
  bool ingestDue();
  bool ingestDueRecords();
  void finishDelivery();

  void decodeAgainIfStale();
  [[nodiscard]] Batch& batch() const { return *delivery_->batch; }
  void checkStateSize();
  [[noreturn]] void stopAtLimit(const Error& error);
  void saveFailure(const Error& error);
  void commitIfDue(bool busy);
  void doChores(bool busy);
  // In the middle of a decision, without waiting.
  void ingestWhatIsThere();
  [[nodiscard]] Duration longestSilence() const;
  void updateReport();
  void tellOfConnection(const TopicReport& now) const;
  [[nodiscard]] double shareRead() const;
  void tellObserver();
  void logProgress() const;
  void serve(const Request& request);

  Writer& writer_;
  Source& source_;
  Sink* sink_;
  const RunControl& control_;
  const RunObserver& observer_;
  const std::filesystem::path spool_;
  const RecordNumber recordsAtStart_;
  Pacer pacer_;
  DrainMeter drain_;
  std::optional<Delivery> delivery_;
  std::size_t taken_ = 0;  // of its records
  double doneBeforeBatch_ = 0;
  double doneAfterBatch_ = 0;
  Wall::time_point lastCommit_ = Wall::now();
  RecordNumber recordsAtCommit_ = recordsAtStart_;
  Wall::time_point lastChores_;
  Wall::time_point lastLogged_ = Wall::now();
};

}  // namespace tidemark
