#include "engine/format/json/connect_json.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <simdjson.h>

#include "engine/base/text.h"
#include "engine/format/json/json_members.h"

namespace tidemark {

namespace {

using ConnectSchema = simdjson::simdjson_result<simdjson::dom::element>;

std::string connectText(ConnectSchema value) {
  std::string_view text;
  return value.get(text) == simdjson::SUCCESS ? std::string(text) : "";
}

std::unique_ptr<ConnectJson::Type> connectTypeOf(ConnectSchema schema) {
  if (!schema.is_object()) return nullptr;
  auto type = std::make_unique<ConnectJson::Type>();
  // Avro's names, such as "date", may be those of anything here.
  if (const std::string name = connectText(schema["name"]); name.find('.') != std::string::npos)
    type->meaning = Meaning::named(name);
  if (type->meaning.kind == Meaning::Kind::Decimal &&
      !absl::SimpleAtoi(connectText(schema["parameters"]["scale"]), &type->meaning.scale) &&
      schema["parameters"]["scale"].get(type->meaning.scale) != simdjson::SUCCESS)
    type->meaning.scale = INT32_MAX;  // so that no value passes for a number
  if (type->meaning.kind != Meaning::Kind::None) return type;
  const auto addPart = [&](const std::string& name, ConnectSchema part) {
    if (std::unique_ptr<ConnectJson::Type> inner = connectTypeOf(part))
      type->parts[name] = std::move(inner);
  };
  addPart("", schema["items"]);
  addPart("", schema["values"]);
  if (simdjson::dom::array fields; schema["fields"].get(fields) == simdjson::SUCCESS) {
    type->isStruct = true;
    for (const simdjson::dom::element field : fields)
      addPart(connectText(field["field"]), simdjson::dom::element(field));
  }
  return type->parts.empty() ? nullptr : std::move(type);
}

std::optional<std::string> bytesInBase64(std::string_view json) {
  std::string text;
  std::string bytes;
  const bool isBase64 =
      json.starts_with('"') && appendUnescaped(text, json) && absl::Base64Unescape(text, &bytes);
  return isBase64 ? std::optional(bytes) : std::nullopt;
}

}  // namespace

std::optional<std::string_view> ConnectJson::payloadOf(std::string_view record) {
  constexpr std::size_t kMostSchemasKept = 64;
  if (!mayBe(record)) return std::nullopt;
  std::string_view schema;
  std::string_view payload;
  JsonMembers members(record);
  while (members.advance()) {
    if (members.key() != "schema" && members.key() != "payload") return std::nullopt;
    (members.key() == "schema" ? schema : payload) = members.value();
  }
  if (!members.wasWhole() || !payload.starts_with('{') ||
      (!schema.starts_with('{') && schema != "null"))
    return std::nullopt;
  auto known = schemas_.find(schema);
  if (known == schemas_.end()) {
    simdjson::dom::parser parser;
    const ConnectSchema parsed = parser.parse(schema.data(), schema.size());
    if (parsed.error() != simdjson::SUCCESS) return std::nullopt;
    if (schemas_.size() == kMostSchemasKept) schemas_.clear();
    known = schemas_.emplace(schema, connectTypeOf(parsed)).first;
  }
  converted_.clear();
  isWellFormed_ = true;
  convert(known->second.get(), payload);
  return isWellFormed_ ? std::optional<std::string_view>(converted_) : std::nullopt;
}

void ConnectJson::convert(const Type* type, std::string_view json) {
  const auto partOf = [&](std::string_view name) {
    const auto part = type->parts.find(type->isStruct ? name : "");
    return part == type->parts.end() ? nullptr : part->second.get();
  };
  const auto separate = [&] {
    if (!converted_.ends_with('{') && !converted_.ends_with('[')) converted_ += ',';
  };
  if (const std::optional<FieldValue> value =
          type == nullptr ? std::nullopt : spell(type->meaning, json)) {
    if (value->kind == FieldValue::Kind::Text) return appendJsonString(converted_, value->text);
    converted_ += value->text;
  } else if (type != nullptr && json.starts_with('{')) {
    converted_ += '{';
    JsonMembers members(json);
    while (members.advance()) {
      separate();
      converted_.append("\"").append(members.key()).append("\":");
      convert(partOf(members.key()), members.value());
    }
    isWellFormed_ &= members.wasWhole();
    converted_ += '}';
  } else if (type != nullptr && json.starts_with('[')) {
    converted_ += '[';
    JsonItems items(json);
    while (items.advance()) {
      separate();
      convert(partOf(""), items.value());
    }
    isWellFormed_ &= items.wasWhole();
    converted_ += ']';
  } else {
    converted_ += json;
  }
}

// Nothing if the value is not in the form that has the meaning: a decimal may be a plain number.
std::optional<FieldValue> ConnectJson::spell(const Meaning& meaning, std::string_view json) {
  using enum Meaning::Kind;
  if (meaning.kind == None) return std::nullopt;
  if (meaning.kind != Decimal && meaning.kind != VariableDecimal) {
    std::int64_t number = 0;
    return absl::SimpleAtoi(std::string(json), &number)
               ? std::optional(speller_.spelled(speller_.integer(number, meaning)))
               : std::nullopt;
  }
  std::int64_t scale = meaning.kind == Decimal ? meaning.scale : INT32_MAX;
  std::optional<std::string> unscaled = bytesInBase64(json);
  for (JsonMembers members(json); members.advance();) {
    if (members.key() == "value") unscaled = bytesInBase64(members.value());
    if (members.key() == "scale" && !absl::SimpleAtoi(std::string(members.value()), &scale))
      return std::nullopt;
  }
  return unscaled ? std::optional(speller_.spelled(speller_.decimal(*unscaled, scale)))
                  : std::nullopt;
}

}  // namespace tidemark
