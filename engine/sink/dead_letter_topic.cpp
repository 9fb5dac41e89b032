#include "engine/sink/dead_letter_topic.h"

#include "engine/config/kafka_setting_table.h"
#include "engine/sink/messages.h"
#include "engine/sink/topic_writer.h"
#include "engine/store/quarantine/entry_table.h"

namespace tidemark {

namespace {

class DeadLetterTopic final : public Output {
 public:
  explicit DeadLetterTopic(const Pipeline& pipeline)
      : pipeline_(pipeline), writer_(sinkClusterOf(pipeline), pipeline.sink.deadLetterTopic) {}

  std::string describe() const override { return "the topic " + writer_.topic(); }
  bool holdsResults() const override { return false; }

  // An empty topic is not filled again: its letters have been dealt with, or have expired.
  Inspection inspect(Publishing& /*publishing*/, const SinkPosition& position,
                     const InspectionRequest& /*request*/) override {
    Inspection found{.position = position};
    found.position.place = writer_.observer().clusterId();
    if (position.place.empty() || position.place == found.position.place) return found;
    run_ = {};
    found.finding = Inspection::Finding::NeedsHistory;
    found.evidence = fmt::format("The topic {} is on another cluster.", writer_.topic());
    return found;
  }

  void publish(Publishing& publishing, SinkPosition& position) override {
    if (run_.items().empty()) {
      run_ = publishing.store().read([&](Database& db) {
        MessageRun run;
        const EntryId last = lastEntryId(db);
        for (EntryId id = position.published + 1; id <= last && !run.isFull(); ++id)
          run.add(deadLetterOf(entryById(db, id), pipeline_), id);
        return run;
      });
    }
    writer_.write(run_, publishing, "Entry");
    position.published = std::exchange(run_, {}).items().back().id;
  }

 private:
  const Pipeline pipeline_;
  MessageRun run_;
  TopicWriter writer_;
};

}  // namespace

std::unique_ptr<Output> makeDeadLetterTopic(const Pipeline& pipeline) {
  return std::make_unique<DeadLetterTopic>(pipeline);
}

}  // namespace tidemark
