#include "engine/format/protobuf/protobuf_walker.h"

#include <absl/container/inlined_vector.h>
#include <protozero/pbf_reader.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "engine/format/json/json_text.h"
#include "engine/format/protobuf/protobuf_cursor.h"
#include "engine/format/protobuf/protobuf_plan.h"
#include "engine/format/protobuf/protobuf_schema.h"
#include "engine/format/schema/field_picker.h"
#include "engine/format/schema/typed_values.h"

namespace tidemark {

namespace {

[[noreturn]] void failAsNotProtobuf() {
  throw MalformedRecord("the record is cut off, or is not Protobuf of its schema");
}

std::uint64_t takeVarint(std::string_view& bytes) {
  const char* next = bytes.data();
  const std::uint64_t value = protozero::decode_varint(&next, bytes.data() + bytes.size());
  bytes.remove_prefix(next - bytes.data());
  return value;
}

// One occurrence of a field. A field may occur anywhere and many times, so a message is listed
// before it is read.
struct Written {
  int field = 0;
  protozero::pbf_wire_type wire = protozero::pbf_wire_type::length_delimited;
  std::uint64_t number = 0;
  std::string_view bytes;
};

constexpr Written kUnwritten;

class ProtobufWalker final : public SchemaWalker {
 public:
  explicit ProtobufWalker(const SchemaText& text) : schema_(text) {
    if (text.id.empty()) plan_ = &plans_.of(schema_.messageNamed(text.message));
  }

  void walk(const EncodedRecord& record, ValueSink& sink) override try {
    const std::string_view body = begin(record, sink);
    values_.push_back({.bytes = body});
    visitMessage(*plan_, {0, 1}, ValueSink::kRecord, 1);
  } catch (const protozero::exception&) {
    failAsNotProtobuf();
  }

  void pick(const EncodedRecord& record, FieldPicker& picker) override try {
    const std::string_view body = begin(record, picker);
    if (plan_->isPlain && pickInOrder(*plan_, body, picker, ValueSink::kRecord, 1)) return;
    picker.beginAgain();
    walk(record, picker);
  } catch (const protozero::exception&) {
    failAsNotProtobuf();
  }

 private:
  using Place = ValueSink::Place;
  using Field = MessagePlan::Field;
  using Wire = protozero::pbf_wire_type;
  using Type = google::protobuf::FieldDescriptor;

  // Indexes into values_.
  struct Range {
    std::size_t from = 0;
    std::size_t to = 0;

    [[nodiscard]] bool empty() const { return from == to; }
  };

  // The last values of the fields 1 to 3, which are all that a type with a meaning has.
  struct Numbered {
    std::array<std::uint64_t, 4> numbers{};
    std::string_view firstBytes;
  };

  // Returns the bytes of the message.
  std::string_view begin(const EncodedRecord& record, ValueSink& sink) {
    std::string_view body = record.body;
    if (std::string_view header = record.afterIdInHeader.value_or(""); record.namesSchema)
      takeIndexes(record.afterIdInHeader ? header : body);
    sink_ = &sink;
    limits_ = WalkLimits(body.size());
    values_.clear();
    return body;
  }

  // Serializers write each field once, in order of number, and such a message needs no listing.
  // False if it turns out to be another kind.
  bool pickInOrder(const MessagePlan& plan, std::string_view bytes, FieldPicker& picker,
                   Place place, int depth) {
    if (depth == WalkLimits::kDeepest) return false;
    if (place != ValueSink::kUnwanted) picker.open(place, '{');
    ProtobufCursor cursor(bytes);
    for (const Field& field : plan.fields) {
      if (cursor.takeTag(field.tag)) {
        if (!pickByShortcut(field, cursor, picker, place)) return false;
      } else if (const auto rest = pickOther(plan, field, cursor.rest(), picker, place, depth)) {
        cursor = ProtobufCursor(*rest);
      } else {
        return false;
      }
    }
    for (protozero::pbf_reader rest(cursor.rest().data(), cursor.rest().size()); rest.next();
         rest.skip()) {
      if (plan.indexOf(rest.tag()) >= 0) return false;
    }
    return true;
  }

  static Place placeOf(FieldPicker& picker, Place outer, std::size_t id, std::string_view name) {
    return outer == ValueSink::kUnwanted ? outer : picker.field(outer, id, name);
  }

  [[gnu::always_inline]] bool pickByShortcut(const Field& field, ProtobufCursor& cursor,
                                             FieldPicker& picker, Place outer) {
    using enum MessagePlan::Shortcut;
    const Place own = placeOf(picker, outer, field.id, field.name);
    const bool isWanted = own != ValueSink::kUnwanted;
    if (field.shortcut == Varint) {
      const Written value{.number = cursor.varint()};
      if (isWanted) picker.put(own, spell(field, value));
      return true;
    }
    if (field.shortcut == Text) {
      const FieldValue text = ValueSpeller::text(cursor.bytes());
      if (isWanted) picker.put(own, text);
      return true;
    }
    ProtobufCursor inner(cursor.bytes());
    if (field.shortcut == Timestamp) {
      const auto seconds = static_cast<std::int64_t>(inner.varintOf(1));
      const auto nanos = static_cast<std::int32_t>(inner.varintOf(2));
      if (isWanted) picker.put(own, speller_.time(seconds, nanos));
      return inner.atEnd();
    }
    const FieldValue currency = ValueSpeller::text(inner.bytesOf(1));
    const auto units = static_cast<std::int64_t>(inner.varintOf(2));
    const auto nanos = static_cast<std::int32_t>(inner.varintOf(3));
    if (isWanted) picker.put(own, speller_.money(units, nanos));
    if (const Place beside = placeOf(picker, outer, field.id + 1, field.currencyName);
        beside != ValueSink::kUnwanted)
      picker.put(beside, currency);
    return inner.atEnd();
  }

  // Takes the field from the start of `bytes`, if it is there, and returns the rest.
  [[gnu::noinline]] std::optional<std::string_view> pickOther(const MessagePlan& plan,
                                                              const Field& field,
                                                              std::string_view bytes,
                                                              FieldPicker& picker, Place outer,
                                                              int depth) {
    const std::size_t first = values_.size();
    for (protozero::pbf_reader reader(bytes.data(), bytes.size());
         reader.next() && reader.tag() <= field.number;
         bytes = {reader.data().data(), reader.length()}) {
      limits_.countValue();
      const int index = plan.indexOf(reader.tag());
      if (index >= 0 && reader.tag() < field.number) return std::nullopt;
      index < 0 ? reader.skip() : values_.push_back(readField(plan, index, reader));
    }
    const Range own{first, values_.size()};
    if (own.to == first + 1 && !field.isRepeated && field.message != nullptr &&
        field.message->isPlain) {
      const Place place = placeOf(picker, outer, field.id, field.name);
      if (!pickInOrder(*field.message, values_[first].bytes, picker, place, depth + 1))
        return std::nullopt;
    } else {
      visitMember(field, own, outer, depth);
    }
    values_.resize(first);
    return bytes;
  }

  // How many there are, and then each. None stands for the first message.
  void takeIndexes(std::string_view& bytes) {
    const std::int64_t count = protozero::decode_zigzag64(takeVarint(bytes));
    if (count < 0 || count > WalkLimits::kDeepest) failAsNotProtobuf();
    Indexes indexes(std::max<std::int64_t>(count, 1));
    for (std::int64_t at = 0; at < count; ++at)
      indexes[at] = protozero::decode_zigzag64(takeVarint(bytes));
    if (indexes == indexes_) return;
    plan_ = &plans_.of(schema_.messageAt(indexes));
    indexes_ = std::move(indexes);
  }

  // The fields of a message that was written in these parts, in the order of the plan.
  Range list(const MessagePlan& plan, Range parts) {
    const std::size_t first = values_.size();
    bool isSorted = true;
    forEachWritten(plan, parts, [&, last = 0](std::uint32_t, const Written& value) mutable {
      isSorted &= std::exchange(last, value.field) <= value.field;
      values_.push_back(value);
    });
    const auto start = values_.begin() + static_cast<std::ptrdiff_t>(first);
    if (plan.oneofs > 0) {
      absl::InlinedVector<int, 8> chosen(plan.oneofs);
      const auto oneofOf = [&](const Written& value) { return plan.fields[value.field].oneof; };
      for (const Written& value : std::span(start, values_.end())) {
        if (oneofOf(value) >= 0) chosen[oneofOf(value)] = value.field;
      }
      values_.erase(std::remove_if(start, values_.end(),
                                   [&](const Written& value) {
                                     return oneofOf(value) >= 0 &&
                                            chosen[oneofOf(value)] != value.field;
                                   }),
                    values_.end());
    }
    if (!isSorted) std::ranges::stable_sort(std::span(values_).subspan(first), {}, &Written::field);
    return {first, values_.size()};
  }

  Numbered numbered(const MessagePlan& plan, Range parts) {
    Numbered last;
    forEachWritten(plan, parts, [&](std::uint32_t number, const Written& value) {
      if (number < last.numbers.size()) last.numbers[number] = value.number;
      if (number == 1) last.firstBytes = value.bytes;
    });
    return last;
  }

  void forEachWritten(const MessagePlan& plan, Range parts, auto use) {
    for (std::size_t part = parts.from; part < parts.to; ++part) {
      for (protozero::pbf_reader reader(values_[part].bytes.data(), values_[part].bytes.size());
           reader.next();) {
        limits_.countValue();
        const std::uint32_t number = reader.tag();
        const int field = plan.indexOf(number);
        field < 0 ? reader.skip() : use(number, readField(plan, field, reader));
      }
    }
  }

  static Written readField(const MessagePlan& plan, int index, protozero::pbf_reader& reader) {
    Written value{index, reader.wire_type()};
    // Protobuf would pass over it, and an amount would be 0 in silence.
    const Field& field = plan.fields[index];
    if (value.wire != field.wire && (!field.isRepeated || value.wire != Wire::length_delimited))
      failAsNotProtobuf();
    if (value.wire == Wire::varint) {
      value.number = reader.get_uint64();
    } else if (value.wire == Wire::length_delimited) {
      const protozero::data_view view = reader.get_view();
      value.bytes = {view.data(), view.size()};
    } else {
      value.number = value.wire == Wire::fixed64 ? reader.get_fixed64() : reader.get_fixed32();
    }
    return value;
  }

  // Removes the occurrences of the field from the start of `rest`.
  Range takeField(Range& rest, int field) const {
    const std::size_t from = rest.from;
    while (!rest.empty() && values_[rest.from].field == field) ++rest.from;
    return {from, rest.from};
  }

  void put(Place place, const FieldValue& value) {
    if (place != ValueSink::kUnwanted) sink_->put(place, value);
  }

  void visitMessage(const MessagePlan& plan, Range parts, Place place, int depth) {
    using enum MessagePlan::Meaning;
    WalkLimits::checkDepth(depth);
    if (plan.meaning != None && plan.meaning != Wrapper && plan.meaning != AnyValue)
      return put(place, spellMeaning(plan, numbered(plan, parts)));
    const Range listed = list(plan, parts);
    if (plan.meaning == None) {
      visitFields(plan, listed, place, depth);

    } else if (plan.fields.empty() || (plan.meaning == AnyValue && listed.empty())) {
      put(place, {{}, FieldValue::Kind::Null});
    } else {
      Range rest = listed;
      const int field = listed.empty() ? 0 : values_[listed.from].field;
      visitField(plan.fields[field], takeField(rest, field), place, depth);
    }
    values_.resize(listed.from);
  }

  void visitFields(const MessagePlan& plan, Range rest, Place place, int depth) {
    if (place == ValueSink::kUnwanted) {
      while (!rest.empty()) {
        const int field = values_[rest.from].field;
        visitField(plan.fields[field], takeField(rest, field), place, depth);
      }
      return;
    }
    sink_->open(place, '{');
    for (int index = 0; const Field& field : plan.fields)
      visitMember(field, takeField(rest, index++), place, depth);
    sink_->close('}');
  }

  void visitMember(const Field& field, Range own, Place outer, int depth) {
    if (own.empty() && field.hasPresence) return;
    if (outer == ValueSink::kUnwanted) return visitField(field, own, outer, depth);
    visitField(field, own, sink_->field(outer, field.id, field.name), depth);
    if (field.currencyName.empty()) return;
    // Money is its amount, so its currency stands beside it.
    if (const Place beside = sink_->field(outer, field.id + 1, field.currencyName);
        beside != ValueSink::kUnwanted)
      sink_->put(beside, ValueSpeller::text(numbered(*field.message, own).firstBytes));
  }

  void visitField(const Field& field, Range own, Place place, int depth) {
    field.isRepeated ? visitRepeated(field, own, place, depth)
                     : visitValue(field, own, place, depth);
  }

  [[gnu::noinline]] void visitRepeated(const Field& field, Range own, Place place, int depth) {
    const bool isWanted = place != ValueSink::kUnwanted;
    if (isWanted) sink_->open(place, field.isMap ? '{' : '[');
    field.isMap ? visitMap(*field.message, own, place, depth) : visitList(field, own, place, depth);
    if (isWanted) sink_->close(field.isMap ? '}' : ']');
  }

  // The last value wins, and the parts of a message add up.
  void visitValue(const Field& field, Range own, Place place, int depth) {
    if (field.message != nullptr) return visitMessage(*field.message, own, place, depth + 1);
    const Written& last = own.empty() ? kUnwritten : values_[own.to - 1];
    if (field.type == Type::TYPE_STRING) return put(place, ValueSpeller::text(last.bytes));
    if (place != ValueSink::kUnwanted) sink_->put(place, spell(field, last));
  }

  void visitList(const Field& field, Range own, Place place, int depth) {
    std::size_t index = 0;
    const auto nextPlace = [&] {
      return place == ValueSink::kUnwanted ? place : sink_->item(place, index++);
    };
    for (std::size_t at = own.from; at < own.to; ++at) {
      if (values_[at].wire == field.wire) {
        visitValue(field, {at, at + 1}, nextPlace(), depth);
        continue;
      }
      for (std::string_view packed = values_[at].bytes; !packed.empty();) {
        limits_.countValue();
        const Written value{.number = takePackedNumber(field.wire, packed)};
        if (const Place item = nextPlace(); item != ValueSink::kUnwanted)
          sink_->put(item, spell(field, value));
      }
    }
  }

  static std::uint64_t takePackedNumber(Wire wire, std::string_view& packed) {
    if (wire == Wire::varint) return takeVarint(packed);
    const std::size_t size = wire == Wire::fixed32 ? sizeof(std::uint32_t) : sizeof(std::uint64_t);
    if (packed.size() < size) failAsNotProtobuf();
    std::uint64_t number = 0;
    std::memcpy(&number, packed.data(), size);
    packed.remove_prefix(size);
    return number;
  }

  // Backwards, as Protobuf keeps the last value of a key and a pipeline reads the first.
  void visitMap(const MessagePlan& entry, Range own, Place place, int depth) {
    if (entry.fields.size() != 2) return;
    for (std::size_t at = own.to; at > own.from; --at) {
      const Range listed = list(entry, {at - 1, at});
      Range value = listed;
      const Range key = takeField(value, 0);
      const FieldValue name =
          spell(entry.fields[0], key.empty() ? kUnwritten : values_[key.to - 1]);
      visitValue(entry.fields[1], value,
                 place == ValueSink::kUnwanted ? place : sink_->key(place, name.text), depth);
      values_.resize(listed.from);
    }
  }

  FieldValue spell(const Field& field, const Written& value) {
    const auto low = static_cast<std::uint32_t>(value.number);
    switch (field.type) {
      case Type::TYPE_STRING: return ValueSpeller::text(value.bytes);
      case Type::TYPE_BYTES: return speller_.bytes(value.bytes);
      case Type::TYPE_BOOL: return ValueSpeller::flag(value.number != 0);
      case Type::TYPE_DOUBLE: return speller_.real(std::bit_cast<double>(value.number));
      case Type::TYPE_FLOAT: return speller_.real(std::bit_cast<float>(low));
      case Type::TYPE_UINT64:
      case Type::TYPE_FIXED64: return speller_.unsignedInteger(value.number);
      case Type::TYPE_UINT32:
      case Type::TYPE_FIXED32: return speller_.unsignedInteger(low);
      case Type::TYPE_INT32:
      case Type::TYPE_SFIXED32: return speller_.integer(static_cast<std::int32_t>(low));
      case Type::TYPE_SINT32: return speller_.integer(protozero::decode_zigzag32(low));
      case Type::TYPE_SINT64: return speller_.integer(protozero::decode_zigzag64(value.number));
      case Type::TYPE_ENUM:
        return spellEnum(*field.descriptor->enum_type(), static_cast<std::int32_t>(low));
      default: return speller_.integer(static_cast<std::int64_t>(value.number));
    }
  }

  FieldValue spellEnum(const google::protobuf::EnumDescriptor& type, std::int32_t number) {
    if (type.full_name() == "google.protobuf.NullValue") return {{}, FieldValue::Kind::Null};
    const google::protobuf::EnumValueDescriptor* symbol = type.FindValueByNumber(number);
    return symbol == nullptr ? speller_.integer(number)
                             : FieldValue{symbol->name(), FieldValue::Kind::Text};
  }

  FieldValue spellMeaning(const MessagePlan& plan, const Numbered& last) {
    using enum MessagePlan::Meaning;
    const auto wide = [&](std::uint32_t number) {
      return static_cast<std::int64_t>(last.numbers[number]);
    };
    const auto narrow = [&](std::uint32_t number) {
      return static_cast<std::int32_t>(wide(number));
    };
    if (plan.meaning == Timestamp) return speller_.time(wide(1), narrow(2));
    if (plan.meaning == DecimalBytes) return speller_.decimal(last.firstBytes, narrow(3));
    if (plan.meaning == Date) {
      date_ = fmt::format("{:04}-{:02}-{:02}", narrow(1), narrow(2), narrow(3));
      return {date_, FieldValue::Kind::Text};
    }
    const FieldValue text = ValueSpeller::text(last.firstBytes);
    if (plan.meaning == Money) return speller_.money(wide(2), narrow(3));
    return {text.text,
            isJsonNumber(text.text) ? FieldValue::Kind::Literal : FieldValue::Kind::Text};
  }

  using Indexes = absl::InlinedVector<std::int64_t, 4>;

  ProtobufSchema schema_;
  MessagePlans plans_;
  Indexes indexes_;
  const MessagePlan* plan_ = nullptr;  // of those

  // Of the current record.
  ValueSink* sink_ = nullptr;
  WalkLimits limits_{0};
  std::vector<Written> values_;  // of each message that is being read, the outermost first
  ValueSpeller speller_;
  std::string date_;
};

}  // namespace

std::unique_ptr<SchemaWalker> makeProtobufWalker(const SchemaText& schema) {
  return std::make_unique<ProtobufWalker>(schema);
}

}  // namespace tidemark
