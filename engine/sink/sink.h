#pragma once

#include <atomic>
#include <optional>

#include "engine/config/pipeline.h"
#include "engine/domain/entry.h"
#include "engine/domain/topic_report.h"
#include "engine/sink/publisher.h"
#include "engine/store/reader_pool.h"

namespace tidemark {

// Publishes a store's revisions and quarantine entries. It reads them back from the store, so it
// sends only what is committed, and an outage costs the engine nothing.
class Sink {
 public:
  // Throws UsageError for a wrong property. Nothing is sent yet.
  explicit Sink(Pipeline pipeline);

  // Goes on from `earlier`, for each topic that is still the same.
  void start(const std::filesystem::path& store, const std::optional<SinkReport>& earlier);

  // After a decision: takes up the brokers and the topics of the sink, where it changed those.
  void follow(const SinkSettings& before, const SinkSettings& now,
              const std::optional<SinkReport>& reported);
  [[nodiscard]] bool isOn() const { return pipeline_.sink.isOn(); }
  // Finds how far it has come with what `db` has. Returns a sentence for each message that it has
  // skipped since the last call: the caller commits those, in the audit log, together with
  // report().
  [[nodiscard]] std::vector<std::string> update(Database& db);
  [[nodiscard]] const SinkReport& report() const { return report_; }
  // Waits until all that `db` has is published, or the sink is down. After `stop`, only for a
  // moment.
  void drain(Database& db, const std::atomic<bool>& stop) const;

 private:
  void connect();

  Pipeline pipeline_;  // the run's, which alone may have the secrets
  std::filesystem::path store_;
  SinkReport report_;
  std::string failure_;  // of the settings that a decision gave it
  std::optional<ReaderPool> readers_;
  std::optional<Publisher> revisions_;
  std::optional<Publisher> deadLetters_;
};

// Reaches the sink's cluster, or throws Error. Returns a warning if that lacks one of its topics.
// Blocks, and creates nothing.
[[nodiscard]] std::string testSink(const Pipeline& pipeline);

}  // namespace tidemark
