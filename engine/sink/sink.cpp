#include "engine/sink/sink.h"

#include "engine/base/log.h"
#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"
#include "engine/config/kafka_setting_table.h"
#include "engine/kafka/topics.h"
#include "engine/sink/dead_letter_topic.h"
#include "engine/sink/result_table.h"
#include "engine/sink/revision_topic.h"

namespace tidemark {

namespace {

std::string testTopics(const Pipeline& pipeline) {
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

}  // namespace

Sink::Sink(Pipeline pipeline)
    : pipeline_(std::move(pipeline)),
      lanes_{{{&SinkReport::revisions, &SinkSettings::topic, makeRevisionTopic},
              {&SinkReport::table, &SinkSettings::table, makeResultTable},
              {&SinkReport::deadLetters, &SinkSettings::deadLetterTopic, makeDeadLetterTopic}}} {
  for (Lane& lane : lanes_) connect(lane);
}

void Sink::connect(Lane& lane) const {
  lane.publisher.reset();
  lane.failure.clear();
  lane.committed.clear();
  if (!(pipeline_.sink.*lane.name).empty())
    lane.publisher = std::make_unique<Publisher>(lane.make(pipeline_), lane.position);
}

void Sink::start(const std::filesystem::path& store, const std::optional<SinkReport>& earlier,
                 bool takesOver) {
  readers_.emplace(store);
  report_ = earlier.value_or(SinkReport());
  report_.downSince = report_.takenSince = std::nullopt;
  for (Lane& lane : lanes_) begin(lane, takesOver);
}

void Sink::begin(Lane& lane, bool takesOver) {
  if (!lane.publisher) return;
  SinkPosition& position = report_.*lane.position;
  const std::string& name = pipeline_.sink.*lane.name;
  if (position.name != name) position = {.name = name, .generations = position.generations};
  lane.publisher->start(*readers_, position, takesOver);
}

bool Sink::isInspected() const {
  return std::ranges::all_of(lanes_, [](const Lane& lane) {
    if (!lane.publisher) return true;
    const Publisher::State state = lane.publisher->state();
    return state.isOwn || state.downSince || !state.takenBecause.empty();
  });
}

void Sink::checkNotTaken() const {
  for (const Lane& lane : lanes_) {
    const std::string because = lane.publisher ? lane.publisher->state().takenBecause : "";
    if (because.empty()) continue;
    throw ForeignSink(
        "{} This may be a rebuilt store, a restored backup, or a test with the production "
        "settings. "
        "To replace what the sink has with this store's results, run again with --take-over-sink. "
        "To publish nothing, use --trial.",
        because);
  }
}

void Sink::follow(const SinkSettings& before, const SinkSettings& now) {
  // Only what it changed, as the stored settings lack this run's secrets.
  const auto takeUp = [&](auto member) {
    const bool differs = std::invoke(member, before) != std::invoke(member, now);
    if (differs) std::invoke(member, pipeline_.sink) = std::invoke(member, now);
    return differs;
  };
  const bool movesCluster = takeUp([](auto& sink) -> auto& { return sink.cluster.brokers; });
  const bool movesDatabase = takeUp(&SinkSettings::databaseUrl);
  for (Lane& lane : lanes_) {
    if (!takeUp(lane.name) && !(lane.name == &SinkSettings::table ? movesDatabase : movesCluster))
      continue;
    try {
      connect(lane);
      begin(lane, false);
    } catch (const UsageError& error) {  // a wrong sink must not stop the reading
      lane.failure = error.what();
    }
  }
}

bool Sink::mayPublish(const Lane& lane) const {
  const std::unique_ptr<Publisher>& revisions = lanes_.front().publisher;
  return lane.name != &SinkSettings::deadLetterTopic || !revisions || revisions->state().isOwn;
}

std::vector<SinkNote> Sink::update(Database& db) {
  const SinkReport before = report_;
  report_.brokers = pipeline_.sink.usesKafka() ? sinkClusterOf(pipeline_).brokers : "";
  report_.downSince = report_.takenSince = std::nullopt;
  report_.problem = report_.takenBecause = "";
  std::vector<SinkNote> notes;
  for (Lane& lane : lanes_) update(lane, db, before, notes);
  if (report_.downSince && !before.downSince)
    writeLog(LogLevel::Warning, "The output is failing. {}", report_.problem);
  if (!report_.downSince && before.downSince) writeLog(LogLevel::Info, "The output works again.");
  return notes;
}

void Sink::update(Lane& lane, Database& db, const SinkReport& before,
                  std::vector<SinkNote>& notes) {
  const Time now = wallClockNow();
  const auto noteProblem = [&](Time since, const std::string& problem) {
    report_.downSince = std::min(since, report_.downSince.value_or(since));
    if (report_.problem.find(problem) == std::string::npos)
      report_.problem += (report_.problem.empty() ? "" : " ") + problem;
  };
  SinkPosition& position = report_.*lane.position;
  position.waiting = 0;
  position.waitingSince.reset();
  if (!lane.failure.empty()) noteProblem(before.downSince.value_or(now), lane.failure);
  if (!lane.publisher) return;

  lane.publisher->allow(mayPublish(lane));
  Publisher::State state = lane.publisher->takeState();
  position = std::move(state.position);
  for (SinkNote& note : state.notes) {
    if (note.action == Action::OutputSkipped) report_.lastSkippedAt = now;
    notes.push_back(std::move(note));
  }
  if (state.downSince) noteProblem(*state.downSince, state.problem);
  if (!state.takenBecause.empty() && !report_.takenSince) {
    report_.takenSince = before.takenSince.value_or(now);
    report_.takenBecause = state.takenBecause;
    if (!before.takenSince)
      notes.push_back(
          {{}, state.takenBecause + " Publishing there has stopped, and reading goes on."});
  }

  const std::int64_t last = lane.publisher->lastId(db);
  if (lane.committed.empty() || now - lane.committed.back().second >= std::chrono::seconds(1))
    lane.committed.emplace_back(last, now);
  while (!lane.committed.empty() && lane.committed.front().first <= position.published)
    lane.committed.pop_front();
  position.waiting = last - position.published;
  position.waitingSince =
      lane.committed.empty() ? std::nullopt : std::optional(lane.committed.front().second);
}

void Sink::finish(bool inputEnded) {
  for (const Lane& lane : lanes_) {
    if (lane.publisher) lane.publisher->finish(inputEnded);
  }
}

bool Sink::isDrained() const {
  // The revisions' lane is drained first, so dead letters that still may not go never will.
  return std::ranges::all_of(lanes_, [this](const Lane& lane) {
    if (!lane.publisher || !mayPublish(lane)) return true;
    const Publisher::State state = lane.publisher->state();
    return state.isDrained || !state.takenBecause.empty();
  });
}

std::vector<std::string> describeOutputs(const Pipeline& pipeline) {
  const SinkSettings& sink = pipeline.sink;
  const std::string cluster = printable(sinkClusterOf(pipeline).brokers);
  std::vector<std::string> outputs;
  if (!sink.topic.empty())
    outputs.push_back(fmt::format("revisions to the topic {} at {}", sink.topic, cluster));
  if (!sink.deadLetterTopic.empty())
    outputs.push_back(
        fmt::format("quarantined records to the topic {} at {}", sink.deadLetterTopic, cluster));
  if (!sink.table.empty())
    outputs.push_back("results to the PostgreSQL table " + printable(sink.table));
  return outputs;
}

std::string testSink(const Pipeline& pipeline) {
  const std::string ofTopics = pipeline.sink.usesKafka() ? testTopics(pipeline) : "";
  const std::string ofTable = pipeline.sink.table.empty() ? "" : testResultTable(pipeline);
  return std::string(trimmed(ofTopics + ' ' + ofTable));
}

}  // namespace tidemark
