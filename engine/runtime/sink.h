#pragma once

#include <atomic>
#include <optional>

#include "engine/config/pipeline.h"
#include "engine/domain/entry.h"
#include "engine/domain/topic_report.h"
#include "engine/runtime/writer.h"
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
  void follow(const Pipeline& before, Writer& writer);
  [[nodiscard]] bool isOn() const { return pipeline_.sink.isOn(); }
  // Puts how far it has come into the writer's report, and audits what it has skipped on the way,
  // so that one commit has both. Returns the lines of that audit.
  std::vector<std::string> reportTo(Writer& writer);
  // Waits until all that the writer has is published, or the sink is down. After `stop`, only for a
  // moment.
  void drain(Writer& writer, const std::atomic<bool>& stop) const;

 private:
  void connect();

  Pipeline pipeline_;  // the run's, which alone may have the secrets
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
