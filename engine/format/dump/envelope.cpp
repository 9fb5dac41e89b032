#include "engine/format/dump/envelope.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <charconv>
#include <list>

#include "engine/base/packing.h"
#include "engine/base/text.h"
#include "engine/domain/message_context.h"
#include "engine/format/framer.h"
#include "engine/format/json/json_members.h"
#include "engine/format/loose_name.h"

namespace tidemark {
namespace {

std::string_view unquoted(std::string_view value) {
  return value.starts_with('"') ? value.substr(1, value.size() - 2) : value;
}

// Far enough below the limit of its type to be counted on from.
template <class Number>
std::optional<Number> countIn(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool fits = number >= 0 && number < std::numeric_limits<Number>::max() / 2;
  return error == std::errc() && end == text.data() + text.size() && fits ? std::optional(number)
                                                                          : std::nullopt;
}

// Kafka gives -1 for none.
std::optional<Time> timestampIn(std::string_view text) {
  const std::optional<std::int64_t> millis = countIn<std::int64_t>(text);
  return millis ? ifReadable(fromMillis(*millis)) : parseIso(text);
}

bool appendBase64(std::string& out, std::string_view quoted) {
  std::string encoded;
  std::string bytes;
  if (!quoted.starts_with('"') || !appendUnescaped(encoded, quoted)) return false;
  if (!absl::Base64Unescape(encoded, &bytes)) return false;
  out += bytes;
  return true;
}

// The key and the headers of one message of a dump.
class ContextReader {
 public:
  void readKey(std::string_view json) { context_.key = textOf(json); }

  // kcat writes ["name", "value"] or {"name": "value"}, and rpk [{"key": "name", "value":
  // "value"}].
  void readHeaders(std::string_view json) {
    for (JsonMembers members(json); members.advance();)
      context_.headers.push_back({members.key(), textOf(members.value())});
    for (JsonItems items(json); items.advance();) {
      MessageContext::Header& header = context_.headers.emplace_back();
      if (!items.value().starts_with('{')) {
        header.name = textOf(items.value()).value_or("");
        if (items.advance()) header.value = textOf(items.value());
        continue;
      }
      for (JsonMembers members(items.value()); members.advance();) {
        if (members.key() == "key") header.name = textOf(members.value()).value_or("");
        if (members.key() == "value") header.value = textOf(members.value());
      }
    }
  }

  [[nodiscard]] std::string packed() const { return context_.toPacked(); }

 private:
  std::optional<std::string_view> textOf(std::string_view json) {
    if (json == "null") return std::nullopt;
    if (!json.starts_with('"') || json.find('\\') == std::string_view::npos) return unquoted(json);
    std::string& text = unescaped_.emplace_back();
    return appendUnescaped(text, json) ? text : json;
  }

  MessageContext context_;
  std::list<std::string> unescaped_;
};

// kafka-console-consumer prints the headers and then the key, each only if it was asked for. One
// field alone may be either, so it serves as both.
std::string contextOfConsumerFields(std::string_view fields) {
  fields = trimmed(fields);
  if (fields.empty()) return {};
  MessageContext context;
  const std::size_t tab = fields.find('\t');
  const std::string_view key = fields.substr(tab + 1);
  if (key != "null" && key != "NO_HEADERS") context.key = key;
  for (const absl::string_view pair :
       absl::StrSplit(absl::string_view(fields.data(), std::min(tab, fields.size())), ',')) {
    const std::string_view header(pair.data(), pair.size());
    const std::size_t colon = header.find(':');
    if (colon < header.size() && !fields.starts_with('{'))
      context.headers.push_back({header.substr(0, colon), header.substr(colon + 1)});
  }
  return context.toPacked();
}

// False if the value cannot be used.
bool readJournalMember(std::string_view key, std::string_view value, Envelope& envelope) try {
  if (key == "arrival") envelope.arrival = parseEpoch(value, EpochUnit::Millis);
  if (key == "line") envelope.line = countIn<std::int64_t>(value).value_or(0);
  if (key == "endofinput") envelope.endsInput = value == "true";
  if (key == "defect") envelope.marks = static_cast<std::uint8_t>(countIn<int>(value).value_or(0));
  if (key == "tidemarkcontext") {
    if (!appendBase64(envelope.context, value)) return false;
    std::ignore = MessageContext::of(envelope.context);
  }
  if (key == "tidemarkschema") {
    std::string packed;
    if (!appendBase64(packed, value)) return false;
    envelope.schema = std::make_shared<SchemaText>(unpack<SchemaText>(packed));
  }
  if (key != "source" && key != "dialect") return true;
  SourceInfo& source = envelope.source ? *envelope.source : envelope.source.emplace();
  if (key == "source") return !value.starts_with('"') || appendUnescaped(source.name, value);
  std::string packed;
  if (!appendBase64(packed, value)) return false;
  source.dialect = unpack<Dialect>(packed);
  return true;
} catch (const Error&) {
  return false;
}

bool takeLabel(std::string_view& text, std::string_view label, std::string_view& value) {
  if (!text.starts_with(label)) return false;
  text.remove_prefix(label.size());
  value = text.substr(0, text.find_first_not_of("-0123456789"));
  text.remove_prefix(value.size());
  // key.separator is a tab unless it is set. Text copied from a terminal has spaces.
  text.remove_prefix(std::min(text.find_first_not_of("\t |,;:"), text.size()));
  return true;
}

// Of the key's and the value's. The bytes of a schema's id may be tabs and line ends.
std::size_t lastSchemaPrefixIn(std::string_view text) {
  std::size_t last = std::string_view::npos;
  for (std::size_t at = text.find('\0'); at < text.size(); at = text.find('\0', at + 1)) {
    if ((at > 0 && text[at - 1] != '\t') || !startsWithSchemaPrefix(text.substr(at))) continue;
    last = at;
    at += kSchemaPrefixBytes;
  }
  return last;
}

std::size_t membersOf(std::string_view object) {
  std::size_t count = 0;
  for (JsonMembers members(object); members.advance();) ++count;
  return count;
}

struct EnvelopeSigns {
  bool placed = false;      // it has a partition and an offset
  bool convincing = false;  // and a topic, or a payload that is JSON
};

EnvelopeSigns signsOf(std::string_view record, const std::string& eventTime) {
  std::string payload;
  const std::optional<Envelope> envelope = openJsonEnvelope(record, payload);
  if (!envelope || !envelope->hasOffset()) return {};
  // A record may note its own offset.
  for (JsonMembers members(record); members.advance();) {
    if (looseName(members.key()) == eventTime && eventTime != "ts" && eventTime != "timestamp") {
      return {};
    }
  }
  const bool isJson =
      trimmed(withoutSchemaPrefix(std::string_view(payload).substr(envelope->context.size()))
                  .value_or(""))
          .starts_with('{');
  return {true, isJson || (!envelope->topic.empty() && !envelope->tombstone)};
}

}  // namespace

RawRecord Envelope::recordOf(std::string_view whole) const {
  const std::string_view payload = whole.substr(context.size());
  RawRecord raw{.bytes = payload, .line = line, .contextSize = context.size()};
  raw.setMarks(marks);
  if (tombstone) raw.defect = Defect::Tombstone;
  if (payload.size() > kMaxRecordBytes) {
    raw.bytes = payload.substr(0, kKeptOfOversize);
    raw.defect = Defect::Oversize;
  }
  if (hasOffset()) {
    raw.partition = *partition;
    raw.offset = *offset;
    raw.timestamp = timestamp;
  }
  return raw;
}

std::optional<Envelope> openJsonEnvelope(std::string_view text, std::string& payloads) {
  Envelope envelope;
  std::string_view payload = "null";  // rpk leaves out the value of a tombstone
  bool isBase64 = false;
  ContextReader context;
  JsonMembers members(text);
  while (members.advance()) {
    const std::string key = looseName(members.key());
    const std::string_view value = members.value();
    if (key == "payload" || key == "value" || key == "payloadbase64") {
      payload = value;
      isBase64 = key == "payloadbase64";
    } else if (key == "key") {
      context.readKey(value);
    } else if (key == "headers") {
      context.readHeaders(value);
    } else if (key == "topic") {
      envelope.topic = unquoted(value);
    } else if (key == "partition") {
      envelope.partition = countIn<PartitionId>(unquoted(value));
    } else if (key == "offset") {
      envelope.offset = countIn<std::int64_t>(unquoted(value));
    } else if (key == "ts" || key == "timestamp") {
      envelope.timestamp = timestampIn(unquoted(value));
    } else if (!readJournalMember(key, value, envelope)) {
      return std::nullopt;
    }
  }
  if (!members.wasWhole()) return std::nullopt;
  envelope.tombstone = payload == "null";
  if (envelope.context.empty()) envelope.context = context.packed();
  const std::size_t before = payloads.size();
  payloads += envelope.context;
  if (envelope.tombstone) return envelope;
  if (!payload.starts_with('"')) {
    payloads += payload;
  } else if (!(isBase64 ? appendBase64(payloads, payload) : appendUnescaped(payloads, payload))) {
    payloads.resize(before);
    return std::nullopt;
  }
  return envelope;
}

Envelope takeConsumerLabels(std::string_view& text, ReadingRules rules) {
  Envelope envelope;
  std::string_view value;
  if (takeLabel(text, "CreateTime:", value) || takeLabel(text, "LogAppendTime:", value) ||
      takeLabel(text, "NO_TIMESTAMP", value)) {
    envelope.timestamp = timestampIn(value);
  }
  if (takeLabel(text, "Partition:", value)) envelope.partition = countIn<PartitionId>(value);
  if (takeLabel(text, "Offset:", value)) envelope.offset = countIn<std::int64_t>(value);
  // Headers and the key come next, if they were asked for. JSON on one line has no tab in it.
  const std::string_view line = trimmed(text.substr(0, text.find('\n')));
  const char* const fields = text.data();
  if (const std::size_t prefix = lastSchemaPrefixIn(text);
      prefix < text.size() && rules >= ReadingRules::Format2) {
    text.remove_prefix(prefix);
  } else if (const std::size_t tab = line.rfind('\t'); tab != std::string_view::npos) {
    text.remove_prefix(&line[tab] + 1 - text.data());
  } else if (const std::size_t brace = line.find(" {");
             !line.starts_with('{') && brace < line.size()) {
    text.remove_prefix(&line[brace] + 1 - text.data());
  }
  envelope.context = contextOfConsumerFields({fields, text.data()});
  envelope.tombstone = trimmed(text) == "null";
  if (envelope.tombstone) text = text.substr(0, 0);
  return envelope;
}

Dialect::Envelope jsonEnvelopeOf(const std::vector<std::string_view>& records,
                                 const FieldSettings& fields) {
  if (!records.empty() && records[0].starts_with(R"({"tidemark_journal":1)")) {
    return Dialect::Envelope::Journal;
  }
  // A pipeline may reach into the envelope itself.
  if (fields.eventTime.starts_with("value.") || fields.eventTime.starts_with("payload.")) {
    return Dialect::Envelope::None;
  }
  std::size_t placed = 0;
  bool convincing = false;
  for (const std::string_view record : records) {
    const EnvelopeSigns signs = signsOf(record, looseName(fields.eventTime));
    placed += signs.placed ? 1 : 0;
    convincing |= signs.convincing;
  }
  return convincing && placed * 2 >= records.size() ? Dialect::Envelope::Json
                                                    : Dialect::Envelope::None;
}

Dialect::Envelope consumerEnvelopeOf(const std::vector<std::string_view>& lines) {
  std::size_t keyed = 0;
  std::size_t others = 0;
  for (const std::string_view whole : lines) {
    std::string_view line = whole;
    const bool labelled = hasConsumerLabel(line);
    const Envelope envelope = takeConsumerLabels(line);
    if (labelled && envelope.hasOffset()) return Dialect::Envelope::Consumer;
    if (labelled && line.starts_with('{')) return Dialect::Envelope::ConsumerWithoutOffsets;
    if (startsWithSchemaPrefix(line)) return Dialect::Envelope::ConsumerWithoutOffsets;
    if (envelope.tombstone || isToolTalk(whole)) continue;
    // Two records may stand on a line, too. A key has fewer fields than its value.
    const std::string_view key = trimmed(whole.substr(0, line.data() - whole.data()));
    const bool hasKey =
        !key.empty() && !key.starts_with('[') &&
        (!key.starts_with('{') || (key.ends_with('}') && membersOf(key) < membersOf(line)));
    ++(hasKey && line.starts_with("{\"") && line.ends_with('}') ? keyed : others);
  }
  return keyed > 0 && others == 0 ? Dialect::Envelope::ConsumerWithoutOffsets
                                  : Dialect::Envelope::None;
}

std::optional<std::string_view> withoutSchemaPrefix(std::string_view payload) {
  constexpr std::string_view kReplacement = "\uFFFD";
  if (payload.size() < 5 || payload[0] != '\0') return payload;
  // Some tools have replaced the bytes of the schema's id that are not UTF-8.
  for (int byte = 0; byte < 5 && !payload.empty(); ++byte) {
    payload.remove_prefix(payload.starts_with(kReplacement) ? kReplacement.size() : 1);
  }
  return trimmed(payload).starts_with('{') ? std::optional(payload) : std::nullopt;
}

}  // namespace tidemark
