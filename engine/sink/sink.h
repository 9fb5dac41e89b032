#pragma once

#include <array>
#include <deque>
#include <optional>

#include "engine/config/pipeline.h"
#include "engine/sink/publisher.h"

namespace tidemark {

// Publishes a store's revisions and quarantine entries to the outputs that [sink] names. It reads
// them back from the store, so it sends only what is committed, and an outage costs the engine
// nothing. The thread that writes the store calls it.
class Sink {
 public:
  // Throws UsageError for a wrong property or URL. Nothing is sent yet.
  explicit Sink(Pipeline pipeline);

  // Begins to inspect each output, from where `earlier` left it. Nothing is published until the
  // first update().
  void start(const std::filesystem::path& store, const std::optional<SinkReport>& earlier,
             bool takesOver);
  // Whether each output has been inspected, or is down.
  [[nodiscard]] bool isInspected() const;
  // Throws ForeignSink if an output has turned out to be another store's.
  void checkNotTaken() const;

  // After a decision: takes up the outputs that it changed.
  void follow(const SinkSettings& before, const SinkSettings& now);
  [[nodiscard]] bool isOn() const { return pipeline_.sink.isOn(); }
  // Finds how far it has come with what `db` has. The caller commits report(), and audits the notes
  // in the same transaction.
  [[nodiscard]] std::vector<SinkNote> update(Database& db);
  [[nodiscard]] const SinkReport& report() const { return report_; }

  // No more rows will come. With `inputEnded`, the store has all the results that it will make.
  void finish(bool inputEnded);
  // Whether each output has everything since then, or cannot be written.
  [[nodiscard]] bool isDrained() const;

 private:
  struct Lane {
    SinkPosition SinkReport::* position = nullptr;
    std::string SinkSettings::* name = nullptr;
    std::unique_ptr<Output> (*make)(const Pipeline&) = nullptr;
    std::unique_ptr<Publisher> publisher;
    std::string failure;  // of the settings that a decision gave it
    // When each id was first seen in the store, for those that are not published yet.
    std::deque<std::pair<std::int64_t, Time>> committed;
  };

  void connect(Lane& lane) const;
  void begin(Lane& lane, bool takesOver);
  void update(Lane& lane, Database& db, const SinkReport& before, std::vector<SinkNote>& notes);
  // Dead letters have no generations, so they wait until the revisions' topic is known to be ours.
  [[nodiscard]] bool mayPublish(const Lane& lane) const;

  Pipeline pipeline_;  // the run's, which alone may have the secrets
  SinkReport report_;
  std::optional<ReaderPool> readers_;
  std::array<Lane, 3> lanes_;
};

// "revisions to the topic totals", for each output.
[[nodiscard]] std::vector<std::string> describeOutputs(const Pipeline& pipeline);

// Reaches the sink's cluster and database, or throws Error. Returns a warning if something there
// would keep it from publishing. Blocks, and creates nothing.
[[nodiscard]] std::string testSink(const Pipeline& pipeline);

}  // namespace tidemark
