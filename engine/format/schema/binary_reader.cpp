#include "engine/format/schema/binary_reader.h"

#include "engine/domain/message_context.h"
#include "engine/format/avro/avro_walker.h"
#include "engine/format/protobuf/protobuf_walker.h"
#include "engine/format/schema/json_printer.h"
#include "engine/format/schema/schema_reference.h"

namespace tidemark {

std::unique_ptr<SchemaWalker> makeWalker(const SchemaText& schema) {
  if (schema.parts.empty()) throw Error("it is empty");
  return schema.format == SchemaText::Format::Avro ? makeAvroWalker(schema)
                                                   : makeProtobufWalker(schema);
}

bool BinaryReader::find(const RawRecord& raw) {
  if (raw.defect != Defect::None) return false;
  const SchemaReference reference = SchemaReference::of(raw);
  record_ = reference.record;
  Plan* plan = reference.id.empty() ? nullptr : planFor(reference.id);
  if (plan == nullptr && hasOwnSchema_) {
    plan = planFor("");
    record_ = {raw.bytes};
  }
  if (plan == nullptr) return false;
  plan_ = plan;
  // The items of a list under source.records were cut out of their message as JSON.
  const bool isItem =
      raw.context().ends_with('}') && !MessageContext::of(raw.context()).parent.empty();
  return plan->schema.format != SchemaText::Format::Json && !isItem;
}

BinaryReader::Plan* BinaryReader::planFor(std::string_view id) {
  if (plan_ != nullptr && plan_->schema.id == id) return plan_;
  if (const auto known = plans_.find(id); known != plans_.end()) return &known->second;
  const SchemaText* schema = schemas_.find(id);
  return schema == nullptr
             ? nullptr
             : &plans_.emplace(id, Plan{*schema, FieldPicker(paths_.root())}).first->second;
}

SchemaWalker& BinaryReader::walker() {
  if (!plan_->walker && plan_->fault.empty()) {
    try {
      plan_->walker = makeWalker(plan_->schema);
    } catch (const Error& error) {
      plan_->fault = error.what();
    }
  }
  if (!plan_->walker)
    throw MalformedRecord("the record's schema cannot be used: {}", printable(plan_->fault, 200));
  return *plan_->walker;
}

std::string_view BinaryReader::read(std::span<FieldValue> values, TextArena& text) try {
  plan_->picker.begin(record_.body, values, text);
  walker().pick(record_, plan_->picker);
  return {};
} catch (const MalformedRecord& malformed) {
  return text.keep(malformed.what());
}

std::optional<std::string> BinaryReader::asJson() try {
  JsonPrinter printer;
  walker().walk(record_, printer);
  return printer.finish();
} catch (const MalformedRecord&) {
  return std::nullopt;
}

}  // namespace tidemark
