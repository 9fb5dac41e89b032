#include "engine/sink/messages.h"

#include <simdjson.h>

#include "engine/base/hash.h"
#include "engine/base/time_text.h"
#include "engine/domain/message_context.h"

namespace tidemark {

Message RevisionMessages::of(const Revision& revision, Generation generation) {
  Message message;
  fields_.text("metric", revision.metric);
  fields_.time("window_start", revision.windowKey.window.from);
  fields_.time("window_end", revision.windowKey.window.to);
  fields_.key(revision.windowKey.key);
  message.key = takeRow();
  fields_.put(revision);
  fields_.number("generation", generation);
  message.value = takeRow();
  return message;
}

std::string RevisionMessages::takeRow() {
  writer_->endRow();
  std::string row = std::move(out_).str();
  row.pop_back();  // its line end
  return row;
}

struct RevisionReader::Parsed {
  template <class T>
  [[nodiscard]] T get(std::string_view name) const {
    T value{};
    return object[name].get(value) == simdjson::SUCCESS ? value : T{};
  }

  simdjson::dom::parser parser;
  simdjson::dom::object object;
};

RevisionReader::RevisionReader() : parsed_(std::make_unique<Parsed>()) {}
RevisionReader::~RevisionReader() = default;

bool RevisionReader::read(std::string_view message) {
  return !message.empty() &&
         parsed_->parser.parse(message.data(), message.size()).get(parsed_->object) ==
             simdjson::SUCCESS &&
         parsed_->object["metric"].is_string();
}

std::string_view RevisionReader::metric() const {
  return parsed_->get<std::string_view>("metric");
}

Generation RevisionReader::generation() const {
  // A consumer in JavaScript could not compare greater ones, and one more must still fit.
  constexpr Generation kGreatest = Generation{1} << 52;
  return std::clamp<Generation>(parsed_->get<std::int64_t>("generation"), 0, kGreatest);
}

std::int64_t RevisionReader::revision() const {
  return parsed_->get<std::int64_t>("revision");
}

bool RevisionReader::isRetraction() const {
  return parsed_->get<std::string_view>("kind") == nameOf(RevisionKind::Retraction);
}

std::optional<Window> RevisionReader::window() const {
  const std::optional<Time> from = parseIso(parsed_->get<std::string_view>("window_start"));
  const std::optional<Time> to = parseIso(parsed_->get<std::string_view>("window_end"));
  return from && to ? std::optional(Window{*from, *to}) : std::nullopt;
}

SeriesName RevisionReader::series() const {
  SeriesName name{std::string(metric())};
  simdjson::dom::object key;
  if (parsed_->object["key"].get(key) != simdjson::SUCCESS) return name;
  for (const auto [field, value] : key) {
    name.keyFields.emplace_back(field);
    name.keyValues.emplace_back(value.is_string() ? value.get_string().value_unsafe() : "");
  }
  return name;
}

std::uint64_t RevisionReader::fingerprint() const {
  std::uint64_t hash = 0;
  for (const char* name : {"metric", "window_start", "window_end", "key", "revision", "kind",
                           "count", "sum", "distinct", "measures", "emitted_at"}) {
    simdjson::dom::element value;
    if (parsed_->object[name].get(value) == simdjson::SUCCESS)
      hash = hash64(simdjson::minify(value), hash);
  }
  return hash;
}

Message deadLetterOf(Entry entry, const Pipeline& pipeline) {
  // What a broker takes by default, less room for the headers.
  constexpr std::size_t kLargestDeadLetter = 1'000'000;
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
  if (entry.received) entry.payload = std::move(*entry.received);
  // Its start is of more use than no message at all.
  if (entry.payload.size() > kLargestDeadLetter) {
    message.headers.emplace_back("tidemark.cut_from", std::to_string(entry.payload.size()));
    entry.payload.resize(kLargestDeadLetter);
  }
  message.value = std::move(entry.payload);
  return message;
}

}  // namespace tidemark
