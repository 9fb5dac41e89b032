#include "engine/format/json/message_items.h"

#include <absl/strings/str_split.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/domain/message_context.h"
#include "engine/format/framer.h"
#include "engine/format/json/bracket_scan.h"
#include "engine/format/json/connect_json.h"
#include "engine/format/json/json_members.h"
#include "engine/format/loose_name.h"

namespace tidemark {

namespace {

using Values = std::vector<std::string_view>;

// Each item has its own copy of the context, so a hostile message could take its size squared.
constexpr std::size_t kMostBytesOfItems = std::size_t{64} << 20;
constexpr std::size_t kBytesOfDecodedItem = 256;

std::string_view withoutPrefixes(std::string_view message) {
  if (message.starts_with(kByteOrderMark)) message.remove_prefix(kByteOrderMark.size());
  if (startsWithSchemaPrefix(message)) message.remove_prefix(kSchemaPrefixBytes);
  return trimmed(message);
}

bool mayHoldSeveral(std::string_view text) {
  return text.starts_with('[') || text.find('\n') != std::string_view::npos;
}

std::optional<Values> itemsOf(std::string_view list) {
  Values values;
  JsonItems items(list);
  while (items.advance()) values.push_back(items.value());
  return list.starts_with('[') && items.wasWhole() ? std::optional(values) : std::nullopt;
}

// Nothing unless it is an array, objects one after another, or JSON lines of which some are broken.
std::optional<Values> valuesIn(std::string_view message) {
  if (message.starts_with('[')) return itemsOf(message);
  Values values;
  std::string_view rest = message;
  while (rest.starts_with('{')) {
    BracketScan scan;
    const std::size_t length = scan.feed(rest);
    if (scan.state() != BracketScan::State::Closed) break;
    values.push_back(rest.substr(0, length));
    rest = trimmed(rest.substr(length));
  }
  if (!rest.empty()) {
    values.clear();
    std::size_t objects = 0;
    for (rest = message; !rest.empty();
         rest = trimmed(rest.substr(std::min(rest.find('\n'), rest.size())))) {
      const std::string_view line = values.emplace_back(trimmed(rest.substr(0, rest.find('\n'))));
      objects += line.starts_with('{') && line.ends_with('}') ? 1 : 0;
    }
    if (objects * 2 < values.size() || values.front() == "{") return std::nullopt;
  }
  return values.size() > 1 ? std::optional(values) : std::nullopt;
}

// A document taken apart at its list.
struct Document {
  std::optional<Values> items;
  std::string members;  // all the others, as JSON, each followed by a comma
};

// The members beside the list come first, as the first value of a name is the one that is read.
Document documentOf(std::string_view object, std::span<const std::string> path) {
  Document found;
  std::string nearer;
  JsonMembers members(object);
  while (members.advance()) {
    std::string_view value = members.value();
    std::string inner;
    if (!found.items && looseName(members.key()) == looseName(path.front())) {
      Document below =
          path.size() == 1 ? Document{itemsOf(value)} : documentOf(value, path.subspan(1));
      found.items = std::move(below.items);
      if (below.members.empty()) continue;
      nearer = below.members;
      below.members.back() = '}';
      value = inner = '{' + below.members;
    }
    found.members.append(1, '"').append(members.key()).append("\":").append(value) += ',';
  }
  if (!members.wasWhole()) return {};
  found.members.insert(0, nearer);
  return found;
}

class ItemSplitter {
 public:
  ItemSplitter(const std::string& path, BinaryReader* binary) : binary_(binary) {
    constexpr int kMostSteps = 8;
    if (!path.empty()) path_ = absl::StrSplit(path, absl::MaxSplits('.', kMostSteps));
  }

  void add(const RawRecord& message) {
    const std::size_t firstItem = raw_.size();
    const std::size_t firstByte = bytes_.size();
    const std::optional<std::string_view> json = jsonToSplit(message);
    if (!json) return append(message, message.context());
    const std::string_view text = *json;
    const std::optional<Values> values = mayHoldSeveral(text) ? valuesIn(text) : std::nullopt;
    if (!values && path_.empty()) return append(message, message.context());

    const auto hasRoom = [&] {
      return bytes_.size() - firstByte + (raw_.size() - firstItem) * kBytesOfDecodedItem <=
             kMostBytesOfItems;
    };
    const auto addItem = [&](std::string_view bytes, std::string_view context, Defect defect) {
      if (!hasRoom()) return;
      RawRecord item = message;
      item.bytes = bytes;
      item.defect = defect;
      item.continuesMessage = message.hasOffset() && raw_.size() > firstItem;
      if (!message.hasOffset()) item.offset += bytes.data() - message.bytes.data();
      append(item, context);
    };
    for (const std::string_view value : values.value_or(Values{text})) {
      Document document = path_.empty() ? Document() : documentOf(value, path_);
      if (!document.items) {
        addItem(value, message.context(), path_.empty() ? Defect::None : Defect::NoList);
        continue;
      }
      if (!document.members.empty()) document.members.pop_back();
      const std::string parent = '{' + document.members + '}';
      MessageContext context = MessageContext::of(message.context());
      context.parent = parent;
      const std::string packed = context.toPacked();
      for (const std::string_view item : *document.items) addItem(item, packed, Defect::None);
    }
    if (hasRoom()) return;
    raw_.resize(firstItem);
    bytes_.resize(firstByte);
    append(message, message.context());
    raw_.back().defect = Defect::TooManyItems;
  }

  void moveInto(Batch& batch) {
    batch.bytes = std::move(bytes_.append(Batch::kPadding, '\0'));
    batch.raw = std::move(raw_);
    for (const char* at = batch.bytes.data(); RawRecord & raw : batch.raw) {
      raw.pointAt(at);
      at += raw.whole().size();
    }
  }

 private:
  std::optional<std::string_view> jsonToSplit(const RawRecord& message) {
    if (message.defect != Defect::None) return std::nullopt;
    if (binary_ != nullptr && binary_->load(message)) {
      converted_ = path_.empty() ? std::nullopt : binary_->asJson();
      return converted_;
    }
    const std::string_view text = withoutPrefixes(message.bytes);
    const bool isInPayload = message.hasOffset() && !path_.empty() && path_.front() != "payload";
    return isInPayload ? connect_.payloadOf(text).value_or(text) : text;
  }

  void append(const RawRecord& raw, std::string_view context) {
    bytes_.append(context).append(raw.bytes);
    raw_.emplace_back(raw).contextSize = context.size();
  }

  BinaryReader* binary_;
  ConnectJson connect_;
  std::optional<std::string> converted_;
  std::vector<std::string> path_;
  std::vector<RawRecord> raw_;
  std::string bytes_;
};

}  // namespace

void splitIntoItems(Batch& batch, const std::string& path, BinaryReader* binary) {
  const auto isOneRecord = [&](const RawRecord& raw) {
    return !mayHoldSeveral(withoutPrefixes(raw.bytes)) || (binary != nullptr && binary->load(raw));
  };
  if (path.empty() && std::ranges::all_of(batch.raw, isOneRecord)) return;
  ItemSplitter splitter(path, binary);
  for (const RawRecord& raw : batch.raw) splitter.add(raw);
  splitter.moveInto(batch);
}

}  // namespace tidemark
