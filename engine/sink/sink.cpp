#include "engine/sink/sink.h"

#include <sstream>

#include "engine/base/log.h"
#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"
#include "engine/config/kafka_setting_table.h"
#include "engine/domain/message_context.h"
#include "engine/kafka/topics.h"
#include "engine/output/fields.h"
#include "engine/store/quarantine/entry_table.h"
#include "engine/store/results/revision_table.h"

namespace tidemark {
namespace {

constexpr std::int64_t kRevisionsAtOnce = 10'000;
constexpr std::size_t kDeadLettersAtOnce = 2000;
constexpr std::size_t kDeadLetterBytesAtOnce = std::size_t{16} << 20;
// What a broker takes by default, less room for the headers.
constexpr std::size_t kLargestDeadLetter = 1'000'000;
constexpr Duration kDrainAfterStop = std::chrono::seconds(2);

// Rows in the JSON of the command line.
class JsonRows {
 public:
  explicit JsonRows(const Pipeline& pipeline)
      : writer_(makeJsonWriter(out_)), fields_(*writer_, pipeline) {}

  [[nodiscard]] Fields& fields() { return fields_; }
  [[nodiscard]] std::string take() {
    writer_->endRow();
    std::string row = std::move(out_).str();
    row.pop_back();  // its line end
    return row;
  }

 private:
  std::ostringstream out_;
  std::unique_ptr<RowWriter> writer_;
  Fields fields_;
};

std::vector<Message> revisionMessages(Database& db, const Pipeline& pipeline, RevisionId after) {
  std::vector<Message> messages;
  JsonRows rows(pipeline);
  visitRevisionsFrom(db, after + 1, kRevisionsAtOnce, [&](const Revision& revision) {
    Message& message = messages.emplace_back();
    Fields& fields = rows.fields();
    fields.text("metric", revision.metric);
    fields.time("window_start", revision.windowKey.window.from);
    fields.time("window_end", revision.windowKey.window.to);
    fields.key(revision.windowKey.key);
    message.key = rows.take();
    fields.put(revision);
    message.value = rows.take();
  });
  return messages;
}

Message deadLetterOf(Entry entry, const Pipeline& pipeline) {
  Message message{.key = fmt::format("{}/{}", pipeline.name, entry.id),
                  .headers = {{"tidemark.reason", std::string(nameOf(entry.reason))},
                              {"tidemark.detail", entry.detail},
                              {"tidemark.entry", std::to_string(entry.id)},
                              {"tidemark.origin", entry.origin}}};
  const MessageContext context = MessageContext::of(entry.context);
  if (context.key) message.headers.emplace_back("tidemark.key", *context.key);
  if (!context.parent.empty()) message.headers.emplace_back("tidemark.parent", context.parent);
  for (const auto& [name, value] : context.headers)
    message.headers.emplace_back(name, value.value_or(""));
  // Its start is of more use than no message at all.
  if (entry.payload.size() > kLargestDeadLetter) {
    message.headers.emplace_back("tidemark.cut_from", std::to_string(entry.payload.size()));
    entry.payload.resize(kLargestDeadLetter);
  }
  message.value = std::move(entry.payload);
  return message;
}

std::vector<Message> deadLetters(Database& db, const Pipeline& pipeline, EntryId after) {
  std::vector<Message> messages;
  std::size_t bytes = 0;
  for (const EntryId last = lastEntryId(db); after < last;) {
    bytes += messages.emplace_back(deadLetterOf(entryById(db, ++after), pipeline)).value->size();
    if (messages.size() == kDeadLettersAtOnce || bytes > kDeadLetterBytesAtOnce) break;
  }
  return messages;
}

}  // namespace

Sink::Sink(Pipeline pipeline) : pipeline_(std::move(pipeline)) {
  connect();
}

void Sink::connect() {
  if (!isOn()) return;
  const SinkSettings& sink = pipeline_.sink;
  const Cluster cluster = sinkClusterOf(pipeline_);
  report_ = {
      .brokers = cluster.brokers, .revisions = {sink.topic}, .deadLetters = {sink.deadLetterTopic}};
  if (!sink.topic.empty()) revisions_.emplace(cluster, sink.topic);
  if (!sink.deadLetterTopic.empty()) deadLetters_.emplace(cluster, sink.deadLetterTopic);
}

void Sink::start(const std::filesystem::path& store, const std::optional<SinkReport>& earlier) {
  store_ = store;
  if (!isOn()) return;
  readers_.emplace(store);
  const auto begin = [&](std::optional<Publisher>& publisher, SinkTopic SinkReport::* which,
                         auto messagesAfter) {
    if (!publisher) return;
    const bool same = earlier && ((*earlier).*which).name == (report_.*which).name;
    if (same) {
      report_.*which = (*earlier).*which;
      report_.lastSkippedAt = earlier->lastSkippedAt;
    }
    publisher->start((report_.*which).published, [this, messagesAfter](auto after) {
      return readers_->read([&](Database& db) { return messagesAfter(db, pipeline_, after); });
    });
  };
  begin(revisions_, &SinkReport::revisions, revisionMessages);
  begin(deadLetters_, &SinkReport::deadLetters, deadLetters);
}

void Sink::follow(const SinkSettings& before, const SinkSettings& now,
                  const std::optional<SinkReport>& reported) {
  const auto placeOf = [](auto& sink) {
    return std::tie(sink.cluster.brokers, sink.topic, sink.deadLetterTopic);
  };
  if (placeOf(now) == placeOf(before)) return;
  revisions_.reset();
  deadLetters_.reset();
  placeOf(pipeline_.sink) = placeOf(now);
  failure_.clear();
  try {
    connect();
    start(store_, reported);
  } catch (const UsageError& error) {  // a wrong sink must not stop the reading
    failure_ = error.what();
  }
}

std::vector<std::string> Sink::update(Database& db) {
  const bool wasDown = report_.downSince.has_value();
  std::vector<std::string> notes;
  report_.downSince =
      failure_.empty() ? std::nullopt : std::optional(report_.downSince.value_or(wallClockNow()));
  report_.problem = failure_;
  const auto reportOn = [&](std::optional<Publisher>& publisher, SinkTopic& topic,
                            std::int64_t last, std::string_view row) {
    if (!publisher) return;
    Publisher::State state = publisher->takeState();
    topic.published = state.published;
    topic.waiting = last - state.published;
    for (const auto& [id, bytes] : state.skipped) {
      ++topic.skipped;
      report_.lastSkippedAt = wallClockNow();
      notes.push_back(fmt::format(
          "{} {} was not published: its {} are more than the topic {} takes. The store has it.",
          row, id, describeBytes(static_cast<std::int64_t>(bytes)), topic.name));
    }
    if (!state.downSince || report_.downSince) return;
    report_.downSince = state.downSince;
    report_.problem = std::move(state.problem);
  };
  reportOn(revisions_, report_.revisions, newestRevisionId(db), "The revision with id");
  reportOn(deadLetters_, report_.deadLetters, lastEntryId(db), "Entry");
  if (report_.downSince && !wasDown)
    writeLog(LogLevel::Warning, "The output is failing. {}", report_.problem);
  if (!report_.downSince && wasDown) writeLog(LogLevel::Info, "The output works again.");
  return notes;
}

void Sink::drain(Database& db, const std::atomic<bool>& stop) const {
  const RevisionId lastRevision = newestRevisionId(db);
  const EntryId lastEntry = lastEntryId(db);
  const auto isBusy = [](const std::optional<Publisher>& publisher, std::int64_t last) {
    if (!publisher) return false;
    const Publisher::State state = publisher->state();
    return state.published < last && !state.downSince;
  };
  constexpr Duration kStep(10);
  for (Duration sinceStop{}; sinceStop < kDrainAfterStop; sinceStop += stop ? kStep : Duration()) {
    if (!isBusy(revisions_, lastRevision) && !isBusy(deadLetters_, lastEntry)) break;
    std::this_thread::sleep_for(kStep);
  }
}

std::string testSink(const Pipeline& pipeline) {
  const std::vector<TopicSummary> topics = listTopics(sinkClusterOf(pipeline));
  std::vector<std::string> missing;
  for (const std::string& name : {pipeline.sink.topic, pipeline.sink.deadLetterTopic}) {
    if (!name.empty() && std::ranges::count(topics, name, &TopicSummary::name) == 0)
      missing.push_back(printable(name));
  }
  if (missing.empty()) return {};
  return fmt::format(
      "The sink's cluster has no topic {}. Check the name: unless the cluster makes topics on "
      "first use, nothing can be published.",
      inWords(missing, "or"));
}

}  // namespace tidemark
