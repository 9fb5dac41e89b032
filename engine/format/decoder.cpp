#include "engine/format/decoder.h"

#include <array>

#include "engine/base/text.h"
#include "engine/domain/arrival_time.h"
#include "engine/domain/currency.h"
#include "engine/format/amount_text.h"
#include "engine/format/field_map.h"

namespace tidemark {
namespace {

// Turns the values of the current record into a Record, which names the first fault among them.
class RecordBuilder {
 public:
  RecordBuilder(FieldMap& fields, Record& record, std::string& scratch, TextArena& text)
      : fields_(fields),
        mapping_(fields.mapping()),
        record_(record),
        scratch_(scratch),
        text_(text) {}

  void build() {
    const bool heartbeat = fields_.isHeartbeat(mapping_);
    const bool filtered =
        !heartbeat && mapping_.filter && !fields_.passesFilter(mapping_) && fields_.fault().empty();
    if (!fields_.hasAcceptedVersion()) fail(fields_.versionSlot(), "is not an accepted version");
    record_.arrival = instantIn(mapping_.arrivalTime);
    if (!record_.arrival)
      record_.arrival = mapping_.format.arrivalTime(fields_.timeIn(mapping_.arrivalTime));
    record_.arrivalRepeat = mapping_.format.takeRepeat();
    readEventTime();
    if (filtered) return finishFiltered();
    if (!heartbeat) readEvent();
    readPartition();
    if (!fields_.fault().empty()) fail(kNoField, {});
    if (record_.cause.empty()) record_.kind = heartbeat ? RecordKind::Heartbeat : RecordKind::Event;
  }

 private:
  // Nothing that is wrong with it matters, but its time must not be noted under a wrong partition.
  void finishFiltered() {
    record_.cause = {};
    readPartition();
    if (!record_.cause.empty()) record_.eventTime.reset();
    record_.cause = record_.value = {};
    record_.kind = RecordKind::Filtered;
  }

  void readEvent() {
    readId();
    readKey();
    readAmount();
    readDistinct();
    if (fields_.hasMeasures()) {
      scratch_.clear();
      fields_.appendMeasureInputs(scratch_);
      record_.measures = text_.keep(scratch_);
    }
    if (fields_.currencySlot() != kNoField && !fields_.saysNull(fields_.currencySlot())) {
      record_.currency = trimmed(fields_.value(fields_.currencySlot()).text);
    }
    if (record_.eventId.empty()) return;
    record_.id = HashedId::of(record_.eventId, record_.key, record_.amount.value_or(Decimal()));
  }

  // A short cut: what reading its text would give.
  [[nodiscard]] std::optional<Time> instantIn(Slot slot) const {
    const FieldValue* value = fields_.unspelled(slot, FieldValue::Kind::Instant);
    if (value == nullptr || !mapping_.format.recognisesTimes()) return std::nullopt;
    return Time(Duration(value->number));
  }

  void readEventTime() {
    if (const std::optional<Time> instant = instantIn(mapping_.eventTime)) {
      record_.eventTime = instant;
      return;
    }
    const std::string_view text = fields_.timeIn(mapping_.eventTime);
    if (text.empty() && !hasText(mapping_.eventTime)) return;
    record_.eventTime = mapping_.format.eventTime(text);
    record_.eventRepeat = mapping_.format.takeRepeat();
    if (!record_.eventTime) fail(mapping_.eventTime, mapping_.format.timeFault(text));
  }

  void readPartition() {
    constexpr std::size_t kLongestName = 256;
    const std::string_view name = fields_.value(mapping_.partition).text;
    if (name.size() > kLongestName && fields_.rules() >= ReadingRules::Format2) {
      return fail(mapping_.partition, "is over 256 bytes long");
    }
    // Beside the key, so that the engine's thread need not fetch the raw bytes for it.
    record_.partition = text_.keep(name);
  }

  void readId() {
    for (const Slot slot : mapping_.id) {
      if (!hasText(slot)) return;
      if (fields_.saysNull(slot)) return fail(slot, "is empty");
      if (isRoundedNumber(fields_.value(slot).text) && fields_.rules() >= ReadingRules::Format2) {
        return fail(slot, "has lost digits, as in a spreadsheet, so it cannot serve as fields.id");
      }
    }
    if (mapping_.id.size() == 1) record_.eventId = fields_.value(mapping_.id[0]).text;
    if (mapping_.id.size() <= 1) return;
    scratch_.clear();
    for (const Slot slot : mapping_.id) {
      if (!scratch_.empty()) scratch_ += '/';
      for (const char byte : fields_.value(slot).text) {
        if (byte == '/' || byte == '\\') scratch_ += '\\';
        scratch_ += byte;
      }
    }
    record_.eventId = text_.keep(scratch_);
  }

  // Most keys are short and need no escapes.
  bool readPlainKey() {
    static constexpr auto kNeedsCare = [] {
      std::array<std::uint8_t, 256> table{};
      for (int byte = 0; byte < 256; ++byte) {
        table.at(byte) = byte < ' ' || byte >= 0x7F || byte == '"' || byte == '\\' ? 1 : 0;
      }
      return table;
    }();
    std::size_t size = 1;
    unsigned needsCare = 0;
    for (const Slot slot : mapping_.keys) {
      const std::string_view part = fields_.value(slot).text;
      if (part.empty()) return false;
      for (const char byte : part) needsCare |= kNeedsCare[static_cast<std::uint8_t>(byte)];
      size += part.size() + 3;
    }
    if (needsCare != 0 || mapping_.keys.empty()) return false;
    char* const key = text_.take(size);
    char* next = key;
    for (const Slot slot : mapping_.keys) {
      *next++ = ',';
      *next++ = '"';
      next = std::ranges::copy(fields_.value(slot).text, next).out;
      *next++ = '"';
    }
    *key = '[';
    *next = ']';
    record_.key = {key, size};
    return true;
  }

  void readKey() {
    if (readPlainKey()) return;
    scratch_.clear();
    scratch_ += '[';
    for (const Slot slot : mapping_.keys) {
      if (!hasOneValue(slot)) return;
      const std::string_view part = fields_.value(slot).text;
      // The JSON parser has checked this already.
      if (fields_.isCsv() && !isUtf8(part)) return fail(slot, "is not UTF-8 text");
      if (scratch_.size() > 1) scratch_ += ',';
      appendJsonString(scratch_, part);
    }
    scratch_ += ']';
    record_.key = text_.keep(scratch_);
  }

  void readAmount() {
    if (mapping_.amount == kNoField) return;
    if (const std::optional<Number> computed = fields_.computedNumber(mapping_.amount)) {
      record_.amount = computed->toAmount();
      record_.writtenCurrency = fields_.currencyInExpressions();
      if (record_.amount) return;
    }
    // With a place or more, 64 bits stay below the limit of an amount.
    if (const FieldValue* scaled = fields_.unspelled(mapping_.amount, FieldValue::Kind::Scaled)) {
      static constexpr std::array<std::int64_t, 10> kBillionthsPerUnit{
          1'000'000'000, 100'000'000, 10'000'000, 1'000'000, 100'000, 10'000, 1000, 100, 10, 1};
      record_.amount =
          Decimal::fromBillionths(Int128{scaled->number} * kBillionthsPerUnit.at(scaled->scale));
      return;
    }
    if (!hasText(mapping_.amount)) return;
    const FieldValue& value = fields_.value(mapping_.amount);
    record_.amount = value.kind == FieldValue::Kind::Literal ? Decimal::parseAmount(value.text)
                                                             : mapping_.format.amount(value.text);
    if (value.kind == FieldValue::Kind::Text)
      record_.writtenCurrency = currencyWrittenIn(value.text);
    if (!record_.amount) fail(mapping_.amount, mapping_.format.amountFault(value.text));
  }

  void readDistinct() {
    const FieldValue& value = fields_.value(mapping_.distinct);
    if (value.kind != FieldValue::Kind::Absent && hasOneValue(mapping_.distinct) &&
        !fields_.saysNull(mapping_.distinct)) {
      record_.distinct = value.text;
    }
  }

  bool hasOneValue(Slot slot) {
    const FieldValue::Kind kind = fields_.value(slot).kind;
    if (kind != FieldValue::Kind::Absent && kind != FieldValue::Kind::Compound) return true;
    fail(slot, kind == FieldValue::Kind::Absent ? "is missing" : "is an object or a list");
    return false;
  }

  bool hasText(Slot slot) {
    if (!fields_.value(slot).text.empty()) return true;
    if (hasOneValue(slot)) fail(slot, "is empty");
    return false;
  }

  void fail(Slot slot, std::string_view fault) {
    if (!record_.cause.empty()) return;
    if (!fields_.fault().empty()) {
      record_.cause = fields_.fault();
      record_.value = fields_.faultyText();
      return;
    }
    scratch_.assign("field \"").append(fields_.name(slot)).append("\" ").append(fault);
    record_.cause = text_.keep(scratch_);
    record_.value = fields_.value(slot).text;
  }

  FieldMap& fields_;
  const Mapping& mapping_;
  Record& record_;
  std::string& scratch_;
  TextArena& text_;
};

// What is wrong with a record's currency by itself. The engine compares it with earlier records'.
class CurrencyRule {
 public:
  explicit CurrencyRule(const Pipeline& pipeline)
      : wanted_(pipeline.currency),
        units_(pipeline),
        isOff_(pipeline.addsAllCurrencies() || pipeline.rules == ReadingRules::Format1) {}

  void apply(Record& record, TextArena& text) const {
    const std::string_view written = spellingOf(record.writtenCurrency);
    const std::string unit = written.empty() ? "" : units_.of(record.key);
    std::string_view expected;
    for (const std::string_view named : {std::string_view(unit), record.currency}) {
      if (!currenciesAgree(named, written) && isCurrencySpelling(named)) expected = named;
    }
    if (!currenciesAgree(wanted_, written) || !currenciesAgree(wanted_, record.currency))
      expected = wanted_;
    if (!expected.empty() && !isOff_) {
      // Without its amount, it is in no sum of entries either.
      record.amount.reset();
      record.kind = RecordKind::Invalid;
      record.cause = text.keep(describeOtherCurrency(expected));
      record.value = currenciesAgree(expected, written) ? record.currency : written;
    }
    if (isOff_ || !wanted_.empty()) {
      record.writtenCurrency = 0;
      record.currency = {};
    }
  }

 private:
  std::string wanted_;
  Units units_;
  bool isOff_;
};

}  // namespace

struct Decoder::Parts {
  Parts(const Pipeline& pipeline, const Dialect& dialect)
      : fields(pipeline, dialect),
        currencies(pipeline),
        canGlance(fields.hasPlainArrivals()),
        maxFuture(pipeline.watermark.maxFuture) {}

  FieldMap fields;
  CurrencyRule currencies;
  bool canGlance;
  Duration maxFuture;
  std::string scratch;
};

Decoder::Decoder(const Pipeline& pipeline, const Dialect& dialect)
    : parts_(std::make_unique<Parts>(pipeline, dialect)) {}

Decoder::~Decoder() = default;

Record Decoder::decode(const RawRecord& raw, TextArena& text) {
  Record record;
  decodeInto(record, raw, text);
  return record;
}

void Decoder::decode(Batch& batch) {
  static const Record blank;  // copying it is quicker than clearing each
  batch.records.reserve(batch.raw.capacity());
  for (const RawRecord& raw : batch.raw) {
    decodeInto(batch.records.emplace_back(blank), raw, batch.text);
  }
}

void Decoder::decodeInto(Record& record, const RawRecord& raw, TextArena& text) {
  record.cause = parts_->fields.load(raw, text);
  if (record.cause.empty()) RecordBuilder(parts_->fields, record, parts_->scratch, text).build();
  if (record.showsCurrency()) [[unlikely]]
    parts_->currencies.apply(record, text);
  if (raw.hasOffset()) record.partition = text.keep(parts_->fields.topics().nameOf(raw.partition));
  if (const std::optional<Envelope>& labels = parts_->fields.labels()) {
    if (!record.arrival) record.arrival = labels->timestamp;
    if (labels->partition) record.partition = text.keep(std::to_string(*labels->partition));
  }
  if (record.arrival && isUnsetArrival(*record.arrival, record.eventTime)) record.arrival.reset();
  if (record.eventRepeat == Recurrence()) return;
  // Without an arrival that is sure, the source decides, and notes that in the raw record.
  const bool byArrival = record.arrival && record.arrivalRepeat == Recurrence();
  if (raw.secondOccurrence ||
      (byArrival && isSecondByArrival(record, *record.arrival, parts_->maxFuture))) {
    *record.eventTime += record.eventRepeat;
  }
  if (raw.secondOccurrence || byArrival) record.eventRepeat = {};
}

std::optional<std::string> Decoder::asJson(const RawRecord& raw) {
  return parts_->fields.asJson(raw);
}

std::optional<Time> Decoder::glanceAtArrival(const RawRecord& raw) {
  const Mapping& mapping = parts_->fields.plainMapping();
  if (!parts_->canGlance || mapping.arrivalTime == kNoField) return std::nullopt;
  if (parts_->fields.readsConnectJson() && ConnectJson::mayBe(raw.bytes)) return std::nullopt;
  const std::optional<Time> arrival =
      mapping.format.arrivalTime(parts_->fields.reader().glance(raw.bytes, mapping.arrivalTime));
  const bool isSure = mapping.format.takeRepeat() == Recurrence() && arrival &&
                      !isUnsetArrival(*arrival, kDistantFuture);
  return isSure ? arrival : std::nullopt;
}

bool Decoder::mayHaveArrivals(const Batch& batch) {
  if (!parts_->canGlance) return true;
  const Slot slot = parts_->fields.plainMapping().arrivalTime;
  return slot != kNoField && parts_->fields.reader().mayHold(batch.bytes, slot);
}

void BatchDecoder::decode(Batch& batch, std::shared_ptr<const VersionedPipeline> pipeline) {
  if (pipeline != pipeline_) {
    decoder_ = std::make_unique<Decoder>(pipeline->pipeline, dialect_);
    pipeline_ = std::move(pipeline);
  }
  batch.pipelineVersion = pipeline_->version;
  decoder_->decode(batch);
}

}  // namespace tidemark
