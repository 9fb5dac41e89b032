#include <absl/strings/escaping.h>

#include "engine/base/packing.h"
#include "engine/base/text.h"
#include "engine/flink/message_text.h"

namespace tidemark {
namespace {

// One JSON object. A member without a value is left out.
class JsonObject {
 public:
  JsonObject() = default;
  explicit JsonObject(std::string_view type) { number("v", kJobMessageVersion).text("type", type); }

  JsonObject& json(std::string_view name, std::string_view value) {
    appendJsonString(text_ += text_.empty() ? '{' : ',', name);
    (text_ += ':') += value;
    return *this;
  }
  JsonObject& text(std::string_view name, std::string_view value) {
    appendJsonString(json(name, "").text_, value);
    return *this;
  }
  JsonObject& number(std::string_view name, std::int64_t value) {
    return json(name, std::to_string(value));
  }
  JsonObject& time(std::string_view name, std::optional<Time> value) {
    return value ? number(name, toMillis(*value)) : *this;
  }
  JsonObject& bytes(std::string_view name, std::string_view value) {
    return value.empty() ? *this : text(name, absl::Base64Escape(std::string(value)));
  }
  JsonObject& partition(const TopicList& topics, PartitionId partition) {
    return text("topic", topics.topicOf(partition))
        .number("partition", topics.partitionOf(partition));
  }
  JsonObject& windowKey(const WindowKey& windowKey) {
    return time("window_start", windowKey.window.from)
        .time("window_end", windowKey.window.to)
        .json("key", windowKey.key);
  }
  [[nodiscard]] std::string done() const { return text_.empty() ? "{}" : text_ + '}'; }

 private:
  std::string text_;
};

std::string jsonList(const auto& items, const auto& spell) {
  std::string list = "[";
  for (const auto& item : items) (list += list.size() > 1 ? "," : "") += spell(item);
  return list + ']';
}

struct BodyWriter {
  const TopicList& topics;
  const std::vector<Measure>& measures;
  std::int32_t subtask;

  [[nodiscard]] JsonObject begin(std::string_view type) const {
    JsonObject object(type);
    object.number("subtask", subtask);
    return object;
  }

  std::string operator()(const UnreadableMessage& /*message*/) const { return {}; }

  std::string operator()(const JobStart& start) const {
    return begin("start")
        .text("job", start.job)
        .number("parallelism", start.parallelism)
        .number("partitions", start.partitions)
        .number("after", start.after)
        .number("checkpoint_every", start.checkpointEvery.count())
        .time("at", start.at)
        .text("pipeline", start.pipeline)
        .bytes("conventions", pack(start.conventions))
        .done();
  }

  std::string operator()(const JobTotal& total) const {
    JsonObject object = begin("total");
    object.windowKey(total.windowKey)
        .time("clock", total.clock)
        .number("count", total.totals.count)
        .text("sum", total.totals.sum.toString());
    if (measures.empty()) return object.done();
    JsonObject byName;
    for (std::size_t at = 0; const Measure& measure : measures) {
      const Accumulator state = total.totals.measure(at++);
      JsonObject one;
      one.number("count", state.count);
      if (!isCount(measure.function) && state.count > 0) one.text("value", state.value.toString());
      byName.json(measure.name, one.done());
    }
    return object.json("measures", byName.done()).done();
  }

  // The bytes follow as they are, so that a record which fits the source's topic fits this one.
  std::string operator()(const JobHeld& held) const {
    const RawRecord& raw = held.raw;
    JsonObject object = begin("held");
    object.text("reason", nameOf(held.reason))
        .time("arrival", held.arrival)
        .partition(topics, raw.partition)
        .number("offset", raw.offset)
        .time("timestamp", raw.timestamp)
        .bytes("context", raw.context());
    if (!held.cause.empty()) object.text("cause", held.cause);
    if (raw.marks() != 0) object.number("marks", raw.marks());
    return (object.done() + '\n').append(raw.bytes);
  }

  std::string operator()(const JobProgress& progress) const {
    JsonObject object = begin("progress");
    object.number("after", progress.after)
        .number("checkpoint", progress.checkpoint)
        .time("at", progress.at)
        .time("watermark", progress.watermark)
        .time("closed", progress.closed);
    if (!progress.clock) return object.done();
    const auto spellBucket = [](const auto& bucket) {
      return fmt::format("[{},{}]", bucket.first.count(), bucket.second);
    };
    const auto spellPartition = [this](const PartitionProgress& one) {
      return JsonObject()
          .partition(topics, one.partition)
          .number("first", one.first)
          .number("next", one.next)
          .number("records", one.records)
          .time("reached", one.reached)
          .done();
    };
    JsonObject counts;
    counts.time("clock", progress.clock)
        .number("on_time", progress.fates.onTime)
        .number("late", progress.fates.late)
        .number("duplicate", progress.fates.duplicate)
        .number("heartbeat", progress.fates.heartbeat)
        .number("filtered", progress.fates.filtered)
        .json("lateness", jsonList(progress.lateness.buckets(), spellBucket))
        .json("partitions", jsonList(progress.partitions, spellPartition));
    return object.json("counts", counts.done()).done();
  }

  std::string operator()(const JobAnswer& answer) const {
    return begin("answer")
        .text("request", answer.request)
        .number("entry", answer.entry)
        .text("answer", nameOf(answer.answer))
        .done();
  }
};

}  // namespace

std::string JobMessageText::format(const JobMessage& message) const {
  return std::visit(BodyWriter{topics_, measures_, message.subtask}, message.body);
}

std::string JobMessageText::format(const IdCheck& check) {
  JsonObject object("check");
  object.text("request", check.request)
      .number("entry", check.entry)
      .text("owner", fmt::format("{:016x}", check.owner))
      .text("event_id", check.eventId)
      .time("event_time", check.eventTime)
      .windowKey(check.windowKey)
      .bytes("id_hash", pack(check.id));
  if (check.amount) object.text("amount", check.amount->toString());
  return object.done();
}

std::string JobMessageText::formatPipelines(std::span<const std::string> pipelines) {
  const auto quoted = [](const std::string& toml) {
    std::string json;
    appendJsonString(json, toml);
    return json;
  };
  return JsonObject("store").json("pipelines", jsonList(pipelines, quoted)).done();
}

}  // namespace tidemark
