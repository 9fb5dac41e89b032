#include "engine/format/field_map.h"

#include <algorithm>

#include "engine/config/pipeline_file.h"
#include "engine/format/amount_text.h"
#include "engine/format/framer.h"
#include "engine/format/schema/schema_reference.h"

namespace tidemark {
namespace {

constexpr std::string_view kTombstoneCause = "the record is a tombstone: it has no payload";

}  // namespace

FieldMap::FieldMap(const Pipeline& pipeline, const Dialect& dialect,
                   const std::vector<std::string>& probes)
    : rules_(pipeline.rules),
      conventions_(dialect.conventions),
      envelope_(dialect.envelope),
      computed_(pipeline.computed),
      version_(slotFor(pipeline.schemaVersionField)),
      plain_(makeMapping("fields", pipeline.fields)),
      acceptedVersions_(pipeline.acceptedVersions),
      context_(dialect.topics),
      isCsv_(dialect.syntax == Dialect::Syntax::Csv) {
  for (const auto& [version, overrides] : pipeline.versionOverrides) {
    byVersion_.emplace(version,
                       makeMapping("fields.v" + version, fieldsOfVersion(pipeline, version)));
  }
  for (const Measure& measure : pipeline.measures) {
    measures_.emplace_back("measures." + measure.name,
                           parseAggregation(measure.text, binderFor("")));
  }
  for (const std::string& text : probes) probes_.push_back(parseExpression(text, binderFor("")));
  if (pipeline.hasAmounts() && !pipeline.addsAllCurrencies() && rules_ >= ReadingRules::Format2) {
    currency_ = slotFor(conventions_.currencyField);
  }
  Dialect underRules = dialect;
  underRules.rules = rules_;
  std::vector<std::string> toRead = names_;
  for (Slot slot = kNoField + 1; slot < names_.size(); ++slot) {
    Origin& origin = origins_[slot];
    const bool ofContext = ContextFields::mayHave(names_[slot]);
    if (origin.expression) toRead[slot].clear();
    if (origin.inExpression && !ofContext &&
        names_[slot].find_first_of(".[") != std::string::npos) {
      origin.throughText = std::make_unique<PathThroughText>(names_[slot], underRules);
    }
    if (origin.expression || origin.throughText || ofContext) lateSlots_.push_back(slot);
  }
  reader_ = makeFieldReader(toRead, underRules);
  const bool readsSchemas = rules_ >= ReadingRules::Format2 && !isCsv_;
  if (readsSchemas && dialect.schemas.exists()) binary_.emplace(dialect.schemas, toRead);
  const auto isInPayload = [](const std::string& name) { return name.starts_with("payload."); };
  if (readsSchemas && std::ranges::none_of(names_, isInPayload)) connect_.emplace();
  values_.resize(names_.size());
  for (const Origin& origin : origins_)
    results_.push_back(origin.expression ? &origin.result : nullptr);
}

std::string_view FieldMap::load(const RawRecord& raw, TextArena& text) {
  labels_.reset();
  text_ = &text;
  fault_ = {};
  writtenCurrency_ = 0;
  if (raw.defect == Defect::TooManyItems) return "the items of the message would take over 64 MiB";
  if (raw.defect == Defect::Tombstone) return kTombstoneCause;
  if (raw.defect == Defect::UnknownSchema) return kUnknownSchemaCause;
  if (raw.defect == Defect::DamagedBlock) return "a block of the Avro file is damaged or too large";
  if (raw.defect == Defect::UnclosedQuote) return kUnclosedQuoteCause;
  if (raw.defect == Defect::Oversize || raw.bytes.size() > kMaxRecordBytes) {
    return "the record is longer than 8 MiB";
  }
  payload_ = raw.bytes;
  isBinary_ = binary_ && binary_->load(raw);
  if (!isBinary_ && (raw.hasOffset() || envelope_ != Dialect::Envelope::None)) {
    if (const std::string_view cause = unwrap(raw); !cause.empty()) return cause;
  }
  if (connect_ && !isBinary_ && ConnectJson::mayBe(payload_)) [[unlikely]] {
    if (const std::optional<std::string_view> json = connect_->payloadOf(payload_))
      payload_ = keepPadded(*json);
  }
  for (FieldValue& value : values_) value.set(FieldValue::Kind::Absent);
  const std::string_view cause =
      isBinary_ ? binary_->read(values_, text) : reader_->read(payload_, values_, text);
  if (!lateSlots_.empty() || raw.contextSize > 0 || raw_.contextSize > 0) [[unlikely]]
    deferLateSlots(raw);
  if (!cause.empty() || raw.defect != Defect::NoList || isHeartbeat(mapping())) return cause;
  return passesFilter(mapping()) || !fault_.empty() ? kNoListCause : "";
}

std::string_view FieldMap::keepPadded(std::string_view json) {
  char* const copy = text_->take(json.size() + Batch::kPadding);
  std::fill_n(copy + json.copy(copy, json.size()), Batch::kPadding, '\0');
  return {copy, json.size()};
}

std::string_view FieldMap::payload() {
  if (std::exchange(isBinary_, false)) payload_ = keepPadded(binary_->asJson().value_or(""));
  return payload_;
}

std::optional<std::string> FieldMap::asJson(const RawRecord& raw) {
  if (binary_ && binary_->load(raw)) return binary_->asJson();
  if (!connect_ || raw.defect != Defect::None) return std::nullopt;
  return std::optional<std::string>(
      connect_->payloadOf(withoutSchemaPrefix(raw.bytes).value_or("")));
}

void FieldMap::deferLateSlots(const RawRecord& raw) {
  raw_ = raw;
  if (labels_) {
    const std::string_view context = text_->keep(labels_->context);
    raw_ = {.bytes = context.substr(context.size()),
            .timestamp = labels_->timestamp,
            .contextSize = context.size()};
  }
  for (const Slot slot : lateSlots_) {
    if (isComputed(slot) || values_[slot].kind == FieldValue::Kind::Absent)
      values_[slot].set(FieldValue::Kind::Pending);
  }
}

std::vector<std::string> FieldMap::namesInRecord() {
  std::vector<std::string> names = reader_->namesIn(payload());
  for (std::string& name : context_.namesIn(raw_)) names.push_back(std::move(name));
  return names;
}

std::string_view FieldMap::listIn(Slot slot) {
  const char* const bracket = value(slot).text.data();
  if (std::less()(bracket, payload_.data()) ||
      !std::less()(bracket, payload_.data() + payload_.size()))
    return "";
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
  if (!json) return rules_ >= ReadingRules::Format2 ? kNoRegistryCause : kNoSchemasInFormat1Cause;
  payload_ = *json;
  return {};
}

const Mapping& FieldMap::mapping() {
  if (byVersion_.empty()) return plain_;
  const auto found = byVersion_.find(value(version_).text);
  return found == byVersion_.end() ? plain_ : found->second;
}

bool FieldMap::isHeartbeat(const Mapping& mapping) {
  const std::string_view text = value(mapping.heartbeat).text;
  return text == "true" || text == "True" || text == "TRUE" || (isCsv_ && text == "1");
}

bool FieldMap::hasAcceptedVersion() {
  if (acceptedVersions_.empty()) return true;
  const FieldValue& version = value(version_);
  if (version.text.empty()) return version.kind != FieldValue::Kind::Compound;
  return std::ranges::find(acceptedVersions_, version.text) != acceptedVersions_.end();
}

bool FieldMap::hasPlainArrivals() const {
  return envelope_ == Dialect::Envelope::None && !binary_ &&
         std::ranges::count(lateSlots_, plain_.arrivalTime) == 0 &&
         std::ranges::all_of(byVersion_, [this](const auto& entry) {
           return entry.second.arrivalTime == plain_.arrivalTime &&
                  entry.second.format.readsTimesLike(plain_.format);
         });
}

Slot FieldMap::slotFor(const std::string& name, std::string_view user) {
  const auto computed = name == user ? computed_.end() : computed_.find(name);
  const bool isToCompute = computed != computed_.end();
  for (Slot slot = 0; slot < names_.size(); ++slot) {
    if (names_[slot] == name && isComputed(slot) == isToCompute) return slot;
  }
  const Slot slot = names_.size();
  names_.push_back(name);
  Origin& origin = origins_.emplace_back();
  if (isToCompute) {
    origin.expression.emplace();  // so that it is told from the field that it hides
    origin.expression = parseExpression(computed->second, binderFor(name));
  }
  return slot;
}

FieldBinder FieldMap::binderFor(const std::string& user) {
  return [this, user](const std::string& name) {
    const Slot slot = slotFor(name, user);
    origins_[slot].inExpression = !isComputed(slot);
    return slot;
  };
}

std::vector<Slot> FieldMap::slotsOfExpressions() const {
  std::vector<Slot> slots;
  for (Slot slot = 0; slot < origins_.size(); ++slot) {
    if (origins_[slot].inExpression) slots.push_back(slot);
  }
  return slots;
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
          .format = ValueFormat(fields, conventions_, rules_),
          .filter = fields.filter.empty()
                        ? std::nullopt
                        : std::optional(parseExpression(fields.filter, binderFor("")))};
}

}  // namespace tidemark
