#include "engine/format/avro/avro_walker.h"

#include <cstring>

#include "engine/format/avro/avro_cursor.h"
#include "engine/format/schema/field_picker.h"

namespace tidemark {

namespace {

// One pass over the bytes. Without a sink, it only finds where each record ends.
template <class Sink>
class AvroPass {
 public:
  using Place = ValueSink::Place;

  AvroPass(const AvroSchema& schema, std::string_view bytes, WalkLimits limits, Sink* sink,
           ValueSpeller& speller)
      : types_(schema.types), cursor_(bytes), limits_(limits), sink_(sink), speller_(speller) {}

  [[nodiscard]] std::string_view rest() const { return cursor_.rest(); }

  // Only records and lists cost a call.
  [[gnu::always_inline]] void visit(std::size_t index, Place place, int depth) {
    using enum AvroType::Kind;
    const AvroType* chosen = &types_[index];
    for (limits_.countValue(); chosen->kind == Union; limits_.countValue())
      chosen = &types_[chosen->parts[takeIndex(chosen->parts.size())]];
    const AvroType& type = *chosen;
    switch (type.kind) {
      case Null: return put(place, [] { return FieldValue{{}, FieldValue::Kind::Null}; });
      case Boolean: return visitFlag(place);
      case Int:
      case Long:
        return put(place,
                   [&, value = cursor_.number()] { return speller_.integer(value, type.meaning); });
      case Float: return visitReal<float>(place);
      case Double: return visitReal<double>(place);
      case Bytes:
        return put(place,
                   [&, value = cursor_.bytes()] { return speller_.bytes(value, type.meaning); });
      case Fixed:
        return put(place, [&, value = cursor_.take(type.size)] {
          return speller_.bytes(value, type.meaning);
        });
      case String:
        return put(place,
                   [value = takeText()] { return FieldValue{value, FieldValue::Kind::Text}; });
      case Enum:
        return put(place, [&, symbol = takeIndex(type.names.size())] {
          return FieldValue{type.names[symbol], FieldValue::Kind::Text};
        });
      case Union:  // passed through above
      case Record: return visitRecord(type, place, depth + 1);
      case Array:
      case Map: return visitItems(type, place, depth + 1);
    }
  }

 private:
  void put(Place place, const auto& spell) {
    if (place != ValueSink::kUnwanted) sink_->put(place, spell());
  }

  std::string_view takeText() {
    const std::string_view text = cursor_.bytes();
    return sink_ == nullptr ? text : ValueSpeller::text(text).text;
  }

  std::size_t takeIndex(std::size_t count) {
    const auto index = static_cast<std::size_t>(cursor_.number());
    if (index >= count) AvroCursor::failAsNotAvro();
    return index;
  }

  void visitFlag(Place place) {
    const auto byte = static_cast<std::uint8_t>(cursor_.take(1)[0]);
    if (byte > 1) AvroCursor::failAsNotAvro();
    put(place, [&] { return ValueSpeller::flag(byte == 1); });
  }

  template <class Real>
  void visitReal(Place place) {
    Real value{};
    std::memcpy(&value, cursor_.take(sizeof value).data(), sizeof value);
    put(place, [&] { return speller_.real(value); });
  }

  [[gnu::noinline]] void visitRecord(const AvroType& type, Place place, int depth) {
    WalkLimits::checkDepth(depth);
    if (type.meaning.kind == Meaning::Kind::VariableDecimal) {
      const std::int64_t scale = cursor_.number();
      return put(place, [&, value = cursor_.bytes()] { return speller_.decimal(value, scale); });
    }
    const bool isWanted = place != ValueSink::kUnwanted;
    if (isWanted) sink_->open(place, '{');
    for (std::size_t at = 0; at < type.parts.size(); ++at)
      visit(type.parts[at],
            isWanted ? sink_->field(place, type.firstFieldId + at, type.names[at]) : place, depth);
    if (isWanted) sink_->close('}');
  }

  [[gnu::noinline]] void visitItems(const AvroType& type, Place place, int depth) {
    WalkLimits::checkDepth(depth);
    const bool isMap = type.kind == AvroType::Kind::Map;
    const bool isWanted = place != ValueSink::kUnwanted;
    if (isWanted) sink_->open(place, isMap ? '{' : '[');
    std::size_t index = 0;
    for (std::uint64_t left = cursor_.blockCount(); left > 0;
         left = left == 1 ? cursor_.blockCount() : left - 1) {
      const std::string_view key = isMap ? takeText() : "";
      Place inner = place;
      if (isWanted) inner = isMap ? sink_->key(place, key) : sink_->item(place, index++);
      visit(type.parts[0], inner, depth);
    }
    if (isWanted) sink_->close(isMap ? '}' : ']');
  }

  const std::vector<AvroType>& types_;
  AvroCursor cursor_;
  WalkLimits limits_;
  Sink* sink_;
  ValueSpeller& speller_;
};

class AvroWalker final : public SchemaWalker {
 public:
  explicit AvroWalker(const SchemaText& text) : schema_(text) {}

  void walk(const EncodedRecord& record, ValueSink& sink) override { read(record, sink); }
  void pick(const EncodedRecord& record, FieldPicker& picker) override { read(record, picker); }

 private:
  void read(const EncodedRecord& record, auto& sink) {
    AvroPass pass(schema_, record.body, WalkLimits(record.body.size()), &sink, speller_);
    pass.visit(schema_.root, ValueSink::kRecord, 0);
    if (!pass.rest().empty())
      throw MalformedRecord("the record has more bytes than its Avro schema describes");
  }

  AvroSchema schema_;
  ValueSpeller speller_;
};

}  // namespace

std::unique_ptr<SchemaWalker> makeAvroWalker(const SchemaText& schema) {
  return std::make_unique<AvroWalker>(schema);
}

std::vector<std::string_view> splitAvroBlock(const AvroSchema& schema, std::string_view block,
                                             std::int64_t count) {
  ValueSpeller unused;
  AvroPass<ValueSink> pass(schema, block, WalkLimits(block.size(), SIZE_MAX), nullptr, unused);
  std::vector<std::string_view> records;
  for (; count > 0; --count) {
    const std::string_view before = pass.rest();
    pass.visit(schema.root, ValueSink::kUnwanted, 0);
    if (before.size() == pass.rest().size()) throw MalformedRecord("a record is empty");
    records.push_back(before.substr(0, before.size() - pass.rest().size()));
  }
  if (!pass.rest().empty()) throw MalformedRecord("it has more bytes than its records");
  return records;
}

}  // namespace tidemark
