#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <simdjson.h>

#include "engine/base/error.h"
#include "engine/base/packing.h"
#include "engine/base/text.h"
#include "engine/domain/batch.h"
#include "engine/domain/message_context.h"
#include "engine/flink/message_text.h"

namespace tidemark {
namespace {

// So that no message can take much memory, or make a sum overflow.
constexpr std::int64_t kMostSubtasks = 32'768;
constexpr std::int64_t kMostPartitions = 100'000;
constexpr std::int64_t kMostCounted = std::int64_t{1} << 48;
constexpr std::int64_t kLatestMillis = std::int64_t{1} << 48;

struct Malformed : Error {
  using Error::Error;
};

// The members of one JSON object. Each reader throws Malformed, naming the member.
class Members {
 public:
  explicit Members(simdjson::simdjson_result<simdjson::dom::element> element) {
    if (element.get(object_) != simdjson::SUCCESS) throw Malformed("it is not a JSON object");
  }

  [[nodiscard]] bool has(std::string_view name) const {
    const auto member = object_[name];
    return member.error() == simdjson::SUCCESS && !member.is_null();
  }
  template <class T>
  [[nodiscard]] T get(std::string_view name) const {
    T value{};
    if (object_[name].get(value) != simdjson::SUCCESS) fail(name);
    return value;
  }
  [[nodiscard]] Members object(std::string_view name) const {
    if (!object_[name].is_object()) fail(name);
    return Members(object_[name]);
  }
  [[nodiscard]] std::string text(std::string_view name) const {
    return std::string(get<std::string_view>(name));
  }
  template <class Integer = std::int64_t>
  [[nodiscard]] Integer number(std::string_view name, std::int64_t least = 0,
                               std::int64_t most = INT64_MAX) const {
    const auto value = get<std::int64_t>(name);
    if (value < least || value > most) fail(name);
    return static_cast<Integer>(value);
  }
  [[nodiscard]] std::int64_t count(std::string_view name) const {
    return has(name) ? number(name, 0, kMostCounted) : 0;
  }
  [[nodiscard]] Time time(std::string_view name) const {
    return fromMillis(number(name, -kLatestMillis, kLatestMillis));
  }
  [[nodiscard]] std::optional<Time> timeIfThere(std::string_view name) const {
    return has(name) ? std::optional(time(name)) : std::nullopt;
  }
  [[nodiscard]] Decimal decimal(std::string_view name) const {
    const std::optional<Decimal> value = Decimal::parse(get<std::string_view>(name));
    if (!value) fail(name);
    return *value;
  }
  template <class Enum>
  [[nodiscard]] Enum choice(std::string_view name) const {
    const std::optional<Enum> value = named<Enum>(get<std::string_view>(name));
    if (!value) fail(name);
    return *value;
  }
  // In base 64, and as pack() makes it of a T.
  template <class T>
  [[nodiscard]] std::string packed(std::string_view name) const try {
    std::string bytes;
    if (!absl::Base64Unescape(text(name), &bytes)) fail(name);
    std::ignore = unpack<T>(bytes);
    return bytes;
  } catch (const Error&) {
    fail(name);
  }
  [[nodiscard]] std::vector<std::string> texts(std::string_view name) const {
    std::vector<std::string> all;
    for (const simdjson::dom::element item : get<simdjson::dom::array>(name)) {
      if (!item.is_string()) fail(name);
      all.emplace_back(item.get_string().value_unsafe());
    }
    return all;
  }
  [[nodiscard]] WindowKey windowKey() const {
    return {{time("window_start"), time("window_end")}, makeKey(texts("key"))};
  }
  [[nodiscard]] PartitionId partition(const TopicList& topics) const {
    const std::optional<PartitionId> topic = topics.indexOf(get<std::string_view>("topic"));
    if (!topic) fail("topic");
    return topics.numberOf(*topic, number<PartitionId>("partition", 0, kMostPartitions));
  }

  [[noreturn]] static void fail(std::string_view name) {
    throw Malformed(R"(its "{}" is missing or wrong)", printable(name));
  }

 private:
  simdjson::dom::object object_;
};

JobStart readStart(const Members& json) {
  JobStart start{.job = json.text("job"),
                 .parallelism = json.number<std::int32_t>("parallelism", 1, kMostSubtasks),
                 .partitions = json.number<PartitionId>("partitions", 1, kMostPartitions),
                 .after = json.number("after"),
                 .checkpointEvery = Duration(json.number("checkpoint_every", 0, kLatestMillis)),
                 .at = json.time("at"),
                 .pipeline = json.text("pipeline")};
  if (json.has("conventions"))
    start.conventions = unpack<Conventions>(json.packed<Conventions>("conventions"));
  return start;
}

JobTotal readTotal(const Members& json, std::size_t keyFields,
                   const std::vector<Measure>& measures) {
  if (json.get<simdjson::dom::array>("key").size() != keyFields) Members::fail("key");
  JobTotal total{json.windowKey(),
                 {json.number("count", 1, kMostCounted), json.decimal("sum")},
                 json.time("clock")};
  for (const Measure& measure : measures) {
    const Members one = json.object("measures").object(measure.name);
    Accumulator& state = total.totals.measures.emplace_back();
    if (one.count("count") == 0) continue;
    state = {measure.function, one.count("count")};
    if (!isCount(measure.function)) state.value = one.decimal("value");
    if (state.isExtreme()) state.ofRecords = state.value;
  }
  return total;
}

JobHeld readHeld(const Members& json, const TopicList& topics, std::string_view bytes,
                 TextArena& kept) {
  const std::string context = json.has("context") ? json.packed<MessageContext>("context") : "";
  JobHeld held{.reason = json.choice<Reason>("reason"),
               .arrival = json.time("arrival"),
               .raw = {.bytes = bytes,
                       .offset = json.number("offset"),
                       .partition = json.partition(topics),
                       .timestamp = json.timeIfThere("timestamp"),
                       .contextSize = context.size()}};
  if (held.reason == Reason::PastCutoff) held.reason = Reason::TooLate;  // the store tells which
  if (json.has("cause")) held.cause = kept.keep(json.get<std::string_view>("cause"));
  if (json.has("marks")) held.raw.setMarks(json.number<std::uint8_t>("marks", 0, UINT8_MAX));
  char* const whole = kept.take(context.size() + bytes.size() + Batch::kPadding);
  std::fill_n(std::ranges::copy(bytes, std::ranges::copy(context, whole).out).out, Batch::kPadding,
              0);
  held.raw.pointAt(whole);
  return held;
}

JobProgress readProgress(const Members& json, const TopicList& topics) {
  JobProgress progress{.after = json.number("after"),
                       .checkpoint = json.number("checkpoint"),
                       .at = json.time("at"),
                       .watermark = json.timeIfThere("watermark"),
                       .closed = json.timeIfThere("closed")};
  if (progress.checkpoint <= progress.after) Members::fail("checkpoint");
  if (!json.has("counts")) return progress;
  const Members counts = json.object("counts");
  progress.clock = counts.time("clock");
  progress.fates = {.onTime = counts.count("on_time"),
                    .late = counts.count("late"),
                    .duplicate = counts.count("duplicate"),
                    .heartbeat = counts.count("heartbeat"),
                    .filtered = counts.count("filtered")};
  for (const simdjson::dom::element bucket : counts.get<simdjson::dom::array>("lateness")) {
    std::int64_t millis = 0;
    std::int64_t records = 0;
    if (bucket.at(0).get(millis) != simdjson::SUCCESS ||
        bucket.at(1).get(records) != simdjson::SUCCESS || records < 0 || records > kMostCounted)
      Members::fail("lateness");
    progress.lateness.add(Duration(millis), records);
  }
  for (simdjson::dom::element item : counts.get<simdjson::dom::array>("partitions")) {
    const Members one(simdjson::dom::element{item});
    progress.partitions.push_back({one.partition(topics), one.number("first"), one.number("next"),
                                   one.count("records"), one.timeIfThere("reached")});
  }
  return progress;
}

}  // namespace

struct JobMessageText::Parser {
  simdjson::dom::parser json;

  Members parse(std::string_view line) {
    const Members members(json.parse(line.data(), line.size()));
    if (const std::int64_t version = members.number("v", 1); version > kJobMessageVersion) {
      throw Error(
          "A message between the Flink job and its store has version {}, and this Tidemark reads "
          "up to {}. Use a newer one.",
          version, kJobMessageVersion);
    }
    return members;
  }
};

JobMessageText::JobMessageText(const Pipeline& pipeline)
    : topics_(pipeline.source.topic),
      keyFields_(pipeline.fields.keys.size()),
      measures_(pipeline.measures),
      parser_(std::make_unique<Parser>()) {}

JobMessageText::~JobMessageText() = default;

JobMessage JobMessageText::parse(std::string_view text, TextArena& kept) try {
  const std::size_t lineEnd = std::min(text.find('\n'), text.size());
  const Members json = parser_->parse(text.substr(0, lineEnd));
  const auto subtask = json.number<std::int32_t>("subtask", 0, kMostSubtasks - 1);
  const auto type = json.get<std::string_view>("type");
  if (type == "total") return {subtask, readTotal(json, keyFields_, measures_)};
  if (type == "held")
    return {subtask,
            readHeld(json, topics_, text.substr(std::min(lineEnd + 1, text.size())), kept)};
  if (type == "progress") return {subtask, readProgress(json, topics_)};
  if (type == "start") return {subtask, readStart(json)};
  if (type != "answer") Members::fail("type");
  return {subtask,
          JobAnswer{json.text("request"), json.number("entry"), json.choice<IdAnswer>("answer")}};
} catch (const Malformed& fault) {
  return {.body = UnreadableMessage{fault.what()}};
}

std::optional<IdCheck> JobMessageText::parseCheck(std::string_view text) try {
  const Members json = parser_->parse(text);
  if (json.text("type") != "check") return std::nullopt;
  IdCheck check{.request = json.text("request"),
                .entry = json.number("entry"),
                .id = unpack<HashedId>(json.packed<HashedId>("id_hash")),
                .eventId = json.text("event_id"),
                .windowKey = json.windowKey(),
                .eventTime = json.time("event_time")};
  if (!absl::SimpleHexAtoi(json.text("owner"), &check.owner)) return std::nullopt;
  if (json.has("amount")) check.amount = json.decimal("amount");
  return check;
} catch (const Malformed&) {
  return std::nullopt;
}

std::optional<std::vector<std::string>> JobMessageText::parsePipelines(std::string_view text) try {
  const Members json = parser_->parse(text);
  return json.text("type") == "store" ? std::optional(json.texts("pipelines")) : std::nullopt;
} catch (const Malformed&) {
  return std::nullopt;
}

}  // namespace tidemark
