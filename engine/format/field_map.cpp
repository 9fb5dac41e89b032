#include "engine/format/field_map.h"

#include <algorithm>

#include "engine/config/pipeline_file.h"
#include "engine/format/framer.h"

namespace tidemark {
namespace {

constexpr std::string_view kTombstoneCause = "the record is a tombstone: it has no payload";

}  // namespace

FieldMap::FieldMap(const Pipeline& pipeline, const Dialect& dialect)
    : rules_(pipeline.rules),
      conventions_(dialect.conventions),
      envelope_(dialect.envelope),
      version_(slotFor(pipeline.schemaVersionField)),
      plain_(makeMapping("fields", pipeline.fields)),
      acceptedVersions_(pipeline.acceptedVersions),
      isCsv_(dialect.syntax == Dialect::Syntax::Csv) {
  for (const auto& [version, overrides] : pipeline.versionOverrides) {
    byVersion_.emplace(version,
                       makeMapping("fields.v" + version, fieldsOfVersion(pipeline, version)));
  }
  Dialect underRules = dialect;
  underRules.rules = rules_;
  reader_ = makeFieldReader(names_, underRules);
  values_.resize(names_.size());
}

std::string_view FieldMap::load(const RawRecord& raw, TextArena& text) {
  labels_.reset();
  if (raw.defect == Defect::Tombstone) return kTombstoneCause;
  if (raw.defect == Defect::UnclosedQuote) return kUnclosedQuoteCause;
  if (raw.defect == Defect::Oversize || raw.bytes.size() > kMaxRecordBytes) {
    return "the record is longer than 8 MiB";
  }
  payload_ = raw.bytes;
  if (raw.hasOffset() || envelope_ != Dialect::Envelope::None) {
    if (const std::string_view cause = unwrap(raw); !cause.empty()) return cause;
  }
  for (FieldValue& value : values_) value.set(FieldValue::Kind::Absent);
  const std::string_view cause = reader_->read(payload_, values_, text);
  return cause.empty() && raw.defect == Defect::NoList && !isHeartbeat(mapping()) ? kNoListCause
                                                                                  : cause;
}

std::string_view FieldMap::listIn(Slot slot) const {
  constexpr std::size_t kLongestTime = 200;
  const std::string_view rest =
      payload_.substr(value(slot).text.data() - payload_.data(), kLongestTime);
  const std::size_t end = rest.find_first_not_of("0123456789, \t\r\n", 1);
  const bool isNumbers = rest[0] == '[' && end < rest.size() && rest[end] == ']';
  return isNumbers && rules_ >= ReadingRules::Format2 ? rest.substr(0, end + 1) : "";
}

std::string_view FieldMap::unwrap(const RawRecord& raw) {
  if (envelope_ == Dialect::Envelope::ConsumerWithoutOffsets) {
    labels_ = takeConsumerLabels(payload_, rules_);
    if (labels_->tombstone) return kTombstoneCause;
  } else if (!raw.hasOffset()) {
    return "the dump has no readable partition and offset here";
  }
  if (rules_ >= ReadingRules::Format2 && payload_.starts_with(kByteOrderMark))
    payload_.remove_prefix(kByteOrderMark.size());
  const std::optional<std::string_view> json = withoutSchemaPrefix(payload_);
  if (!json) return "the record is Avro or Protobuf from a Schema Registry, and only JSON is read";
  payload_ = *json;
  return {};
}

const Mapping& FieldMap::mapping() const {
  if (byVersion_.empty()) return plain_;
  const auto found = byVersion_.find(value(version_).text);
  return found == byVersion_.end() ? plain_ : found->second;
}

bool FieldMap::isHeartbeat(const Mapping& mapping) const {
  const std::string_view text = value(mapping.heartbeat).text;
  return text == "true" || text == "True" || text == "TRUE" || (isCsv_ && text == "1");
}

bool FieldMap::hasAcceptedVersion() const {
  if (acceptedVersions_.empty()) return true;
  const FieldValue& version = value(version_);
  if (version.text.empty()) return version.kind != FieldValue::Kind::Compound;
  return std::ranges::find(acceptedVersions_, version.text) != acceptedVersions_.end();
}

bool FieldMap::hasPlainArrivals() const {
  return envelope_ == Dialect::Envelope::None &&
         std::ranges::all_of(byVersion_, [this](const auto& entry) {
           return entry.second.arrivalTime == plain_.arrivalTime &&
                  entry.second.format.readsTimesLike(plain_.format);
         });
}

Slot FieldMap::slotFor(const std::string& name) {
  const Slot slot = std::ranges::find(names_, name) - names_.begin();
  if (slot == names_.size()) names_.push_back(name);
  return slot;
}

Mapping FieldMap::makeMapping(std::string table, const FieldSettings& fields) {
  const auto slotsFor = [this](const std::vector<std::string>& names) {
    std::vector<Slot> slots;
    for (const std::string& name : names) {
      if (!name.empty()) slots.push_back(slotFor(name));
    }
    return slots;
  };
  return {.table = std::move(table),
          .id = slotsFor(fields.id),
          .eventTime = slotFor(fields.eventTime),
          .keys = slotsFor(fields.keys),
          .amount = slotFor(fields.amount),
          .distinct = slotFor(fields.distinct),
          .arrivalTime = slotFor(fields.arrivalTime),
          .partition = slotFor(fields.partition),
          .heartbeat = slotFor(fields.heartbeat),
          .format = ValueFormat(fields, conventions_, rules_)};
}

}  // namespace tidemark
