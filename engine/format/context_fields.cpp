#include "engine/format/context_fields.h"

#include <array>
#include <ranges>

#include "engine/base/text.h"
#include "engine/domain/batch.h"
#include "engine/format/loose_name.h"

namespace tidemark {

namespace {

constexpr std::string_view kKafkaPrefix = "_kafka.";
constexpr std::string_view kHeaderPrefix = "headers.";
constexpr std::string_view kParentPrefix = "_parent.";

FieldValue textOrNull(std::optional<std::string_view> text) {
  return text ? FieldValue{*text, FieldValue::Kind::Text} : FieldValue{{}, FieldValue::Kind::Null};
}

// A document that lacks its list has only the fields that would be around one.
std::string_view parentOf(const RawRecord& raw) {
  return raw.defect == Defect::NoList ? raw.bytes : MessageContext::of(raw.context()).parent;
}

}  // namespace

bool ContextFields::mayHave(std::string_view name) {
  return name.starts_with(kKafkaPrefix) || name.starts_with(kParentPrefix);
}

std::vector<std::string> ContextFields::namesIn(const RawRecord& raw) {
  std::vector<std::string> names;
  const std::string_view parent = parentOf(raw);
  if (parent.empty()) return names;
  std::unique_ptr<FieldReader>& reader = parentReaders_[""];
  if (!reader) reader = makeJsonReader({""});
  for (const std::string& name : reader->namesIn(parent))
    names.push_back(std::string(kParentPrefix) + name);
  return names;
}

FieldValue ContextFields::read(const std::string& name, const RawRecord& raw, TextArena& text) {
  if (name.starts_with(kKafkaPrefix))
    return ofKafka(std::string_view(name).substr(kKafkaPrefix.size()), raw, text);
  std::unique_ptr<FieldReader>& reader = parentReaders_[name];
  if (!reader) reader = makeJsonReader({"", name.substr(kParentPrefix.size())});
  std::array<FieldValue, 2> values;
  const std::string_view parent = parentOf(raw);
  return !parent.empty() && reader->read(parent, values, text).empty() ? values[1] : FieldValue();
}

FieldValue ContextFields::ofKafka(std::string_view name, const RawRecord& raw,
                                  TextArena& text) const {
  const auto number = [&](std::int64_t value) {
    return FieldValue{text.keep(std::to_string(value)), FieldValue::Kind::Literal};
  };
  if (!raw.hasOffset() && !raw.timestamp && raw.contextSize == 0) return {};
  if (name == "key") return textOrNull(MessageContext::of(raw.context()).key);
  if (name == "timestamp" && raw.timestamp) return textOrNull(text.keep(formatIso(*raw.timestamp)));
  if (name.starts_with(kHeaderPrefix)) {
    const std::vector<MessageContext::Header> headers = MessageContext::of(raw.context()).headers;
    const std::string_view wanted = name.substr(kHeaderPrefix.size());
    // As in Kafka's own clients, the last header of a name counts.
    for (const bool loosely : {false, true}) {
      for (const MessageContext::Header& header : std::views::reverse(headers)) {
        if (loosely ? looseName(header.name) == looseName(wanted) : header.name == wanted)
          return textOrNull(header.value);
      }
    }
  }
  if (!raw.hasOffset()) return {};
  if (name == "topic") return textOrNull(text.keep(topics_.topicOf(raw.partition)));
  if (name == "partition") return number(topics_.partitionOf(raw.partition));
  return name == "offset" ? number(raw.offset) : FieldValue();
}

PathThroughText::PathThroughText(const std::string& name, const Dialect& dialect) : name_(name) {
  constexpr std::size_t kMostSplits = 8;
  std::vector<std::string> names{"", name};
  for (std::size_t at = name.find_first_of(".[", 1);
       at < name.size() && splits_.size() < kMostSplits; at = name.find_first_of(".[", at + 1)) {
    splits_.push_back(at);
    names.push_back(name.substr(0, at));
  }
  reader_ = makeFieldReader(names, dialect);
}

FieldValue PathThroughText::read(std::string_view record, TextArena& text) {
  std::vector<FieldValue> values(splits_.size() + 2);
  if (!reader_->read(record, values, text).empty()) return {};
  if (values[1].kind != FieldValue::Kind::Absent) return values[1];
  for (std::size_t at = 0; at < splits_.size(); ++at) {
    const std::string_view json = trimmed(values[at + 2].text);
    if (!json.starts_with('{') && !json.starts_with('[')) continue;
    std::unique_ptr<PathThroughText>& inner = inner_[at];
    if (!inner)
      inner = std::make_unique<PathThroughText>("in" + name_.substr(splits_[at]), Dialect());
    // A reader takes only objects, so the text becomes the one member of one.
    const std::string object = "{\"in\":" + std::string(json) + '}';
    const std::string_view kept = text.keep(object + std::string(Batch::kPadding, '\0'));
    return inner->read(kept.substr(0, object.size()), text);
  }
  return {};
}

}  // namespace tidemark
