#include "engine/format/protobuf/protobuf_plan.h"

#include <algorithm>
#include <utility>

#include "engine/format/protobuf/protobuf_cursor.h"

namespace tidemark {

namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

MessagePlan::Meaning meaningOfMessage(const Descriptor& type) {
  using enum MessagePlan::Meaning;
  const std::string& name = type.full_name();
  if (name == "google.protobuf.Timestamp") return Timestamp;
  if (name == "google.type.Money") return Money;
  if (name == "google.type.Date") return Date;
  if (name == "google.type.Decimal") return DecimalText;
  if (name == "confluent.type.Decimal") return DecimalBytes;
  if (name == "google.protobuf.Value") return AnyValue;
  const bool wraps = name == "google.protobuf.Struct" ||
                     (name.starts_with("google.protobuf.") && name.ends_with("Value"));
  return wraps && type.field_count() == 1 ? Wrapper : None;
}

protozero::pbf_wire_type wireTypeOf(FieldDescriptor::Type type) {
  using enum protozero::pbf_wire_type;
  switch (type) {
    case FieldDescriptor::TYPE_DOUBLE:
    case FieldDescriptor::TYPE_FIXED64:
    case FieldDescriptor::TYPE_SFIXED64: return fixed64;
    case FieldDescriptor::TYPE_FLOAT:
    case FieldDescriptor::TYPE_FIXED32:
    case FieldDescriptor::TYPE_SFIXED32: return fixed32;
    case FieldDescriptor::TYPE_STRING:
    case FieldDescriptor::TYPE_BYTES:
    case FieldDescriptor::TYPE_GROUP:
    case FieldDescriptor::TYPE_MESSAGE: return length_delimited;
    default: return varint;
  }
}

MessagePlan::Shortcut shortcutOf(const MessagePlan::Field& field) {
  using enum MessagePlan::Shortcut;
  if (field.isRepeated) return None;
  if (field.type == FieldDescriptor::TYPE_STRING) return Text;
  if (field.wire == protozero::pbf_wire_type::varint) return Varint;
  if (field.message == nullptr) return None;
  if (field.message->meaning == MessagePlan::Meaning::Timestamp) return Timestamp;
  return field.message->meaning == MessagePlan::Meaning::Money ? Money : None;
}

}  // namespace

// Without recursion, as types may refer to one another in a chain of any length.
const MessagePlan& MessagePlans::of(const Descriptor& type) {
  const MessagePlan& plan = placeFor(type);
  while (!unfilled_.empty()) {
    const Descriptor* next = unfilled_.back();
    unfilled_.pop_back();
    fill(*byType_.at(next), *next);
  }
  return plan;
}

MessagePlan& MessagePlans::placeFor(const Descriptor& type) {
  MessagePlan*& plan = byType_[&type];
  if (plan == nullptr) {
    plan = &plans_.emplace_back(MessagePlan{meaningOfMessage(type)});
    unfilled_.push_back(&type);
  }
  return *plan;
}

void MessagePlans::fill(MessagePlan& plan, const Descriptor& type) {
  plan.oneofs = type.real_oneof_decl_count();
  for (int at = 0; at < type.field_count(); ++at) {
    const FieldDescriptor& field = *type.field(at);
    const Descriptor* inner = field.message_type();
    if (inner != nullptr && inner->file()->name().ends_with(".placeholder.proto")) continue;
    plan.byNumber[field.number()] = static_cast<int>(plan.fields.size());
    MessagePlan::Field& planned = plan.fields.emplace_back(MessagePlan::Field{
        .descriptor = &field,
        .number = static_cast<std::uint32_t>(field.number()),
        .name = field.name(),
        .type = field.type(),
        .wire = wireTypeOf(field.type()),
        .message = inner == nullptr ? nullptr : &placeFor(*inner),
        .id = std::exchange(fieldIds_, fieldIds_ + 2),
        .oneof =
            field.real_containing_oneof() == nullptr ? -1 : field.real_containing_oneof()->index(),
        .isRepeated = field.is_repeated(),
        .isMap = field.is_map(),
        .hasPresence = field.has_presence()});
    planned.shortcut = shortcutOf(planned);
    if (planned.shortcut != MessagePlan::Shortcut::None)
      planned.tag = ProtobufCursor::tagOf(planned.number, planned.wire);
    if (planned.shortcut == MessagePlan::Shortcut::Money)
      planned.currencyName = field.name() + ".currency_code";
  }
  plan.isPlain = plan.meaning == MessagePlan::Meaning::None && plan.oneofs == 0 &&
                 std::ranges::is_sorted(plan.fields, {}, &MessagePlan::Field::number);
}

}  // namespace tidemark
