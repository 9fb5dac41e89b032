#include "engine/format/schema/schema_reference.h"

#include "engine/domain/message_context.h"
#include "engine/format/schema/typed_values.h"

namespace tidemark {

namespace {

constexpr std::string_view kHeader = "__value_schema_id";

std::string_view idAtStart(std::string_view bytes) {
  const std::size_t length = bytes.starts_with('\0') ? 5 : 17;
  const bool isId = bytes.size() >= length && (bytes[0] == '\0' || bytes[0] == '\1');
  return isId ? bytes.substr(0, length) : std::string_view();
}

}  // namespace

SchemaReference SchemaReference::of(const RawRecord& raw) {
  if (raw.contextSize > kHeader.size() && raw.context().find(kHeader) != std::string_view::npos) {
    for (const auto& [name, value] : MessageContext::of(raw.context()).headers) {
      const std::string_view id = name == kHeader && value ? idAtStart(*value) : "";
      if (!id.empty()) return {id, {raw.bytes, value->substr(id.size()), true}};
    }
  }
  const std::string_view id = raw.hasOffset() ? idAtStart(raw.bytes) : "";
  return {id, {raw.bytes.substr(id.size()), std::nullopt, !id.empty()}};
}

std::string SchemaReference::pathOf(std::string_view id) {
  ValueSpeller speller;
  return id.starts_with('\0')
             ? "/schemas/ids/" + std::string(speller.decimal(id, 0).text)
             : "/schemas/guids/" +
                   std::string(speller.bytes(id.substr(1), {Meaning::Kind::Uuid}).text);
}

}  // namespace tidemark
