#include "engine/format/avro/avro_schema.h"

#include <absl/strings/numbers.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <map>

#include "engine/base/text.h"

namespace tidemark {

namespace {

using AvroJson = simdjson::simdjson_result<simdjson::dom::element>;

// In the order of AvroType::Kind.
constexpr auto kPrimitives = std::to_array<std::string_view>(
    {"null", "boolean", "int", "long", "float", "double", "bytes", "string"});

std::string_view stringAt(AvroJson value) {
  std::string_view text;
  return value.get(text) == simdjson::SUCCESS ? text : "";
}

// Kafka Connect writes numbers as text.
std::optional<std::int64_t> integerAt(AvroJson value) {
  std::int64_t number = 0;
  const bool isNumber = value.get(number) == simdjson::SUCCESS ||
                        absl::SimpleAtoi(std::string(stringAt(value)), &number);
  return isNumber ? std::optional(number) : std::nullopt;
}

simdjson::dom::array listAt(AvroJson value, std::string_view what) {
  simdjson::dom::array list;
  if (value.get(list) != simdjson::SUCCESS) throw Error("it lacks a list of {}", what);
  return list;
}

Meaning meaningOfAvroType(AvroJson type) {
  Meaning meaning = Meaning::named(stringAt(type["logicalType"]));
  if (meaning.kind == Meaning::Kind::None) meaning = Meaning::named(stringAt(type["connect.name"]));
  meaning.scale =
      integerAt(type["scale"]).value_or(integerAt(type["connect.parameters"]["scale"]).value_or(0));
  return meaning;
}

class AvroSchemaParser {
 public:
  explicit AvroSchemaParser(std::vector<AvroType>& types) : types_(types) {
    for (std::size_t kind = 0; kind < kPrimitives.size(); ++kind)
      named_[std::string(kPrimitives.at(kind))] = add({static_cast<Kind>(kind)});
  }

  std::size_t parse(AvroJson type, const std::string& space) {
    if (type.is_string()) return find(stringAt(type), space);
    if (type.is_array()) {
      AvroType branches{Kind::Union};
      for (const simdjson::dom::element branch : listAt(type, "types")) {
        branches.parts.push_back(parse(simdjson::dom::element(branch), space));
        if (types_[branches.parts.back()].kind == Kind::Union)
          throw Error("it has a union in a union");
      }
      return add(std::move(branches));
    }
    if (!type.is_object()) throw Error("a type is missing");
    const std::string_view kind = stringAt(type["type"]);
    if (kind == "array") return add({.kind = Kind::Array, .parts = {parse(type["items"], space)}});
    if (kind == "map") return add({.kind = Kind::Map, .parts = {parse(type["values"], space)}});
    if (kind == "record" || kind == "error" || kind == "enum" || kind == "fixed")
      return define(type, kind, space);
    const std::size_t inner = parse(type["type"], space);
    return inner < kPrimitives.size() ? add({types_[inner].kind, meaningOfAvroType(type)}) : inner;
  }

 private:
  using Kind = AvroType::Kind;

  std::size_t add(AvroType type) {
    types_.push_back(std::move(type));
    return types_.size() - 1;
  }

  std::size_t find(std::string_view name, const std::string& space) const {
    for (const std::string& full : {space + '.' + std::string(name), std::string(name)}) {
      if (const auto found = named_.find(full); found != named_.end()) return found->second;
    }
    throw Error("it does not define the type {}", printable(name, 80));
  }

  // Its name is known before its fields are read, as they may refer to it.
  std::size_t define(AvroJson json, std::string_view kind, std::string space) {
    if (json["namespace"].is_string()) space = stringAt(json["namespace"]);
    std::string name(stringAt(json["name"]));
    if (name.find('.') == std::string::npos && !space.empty()) name.insert(0, space + '.');
    space = name.substr(0, name.rfind('.') == std::string::npos ? 0 : name.rfind('.'));
    const std::size_t index = named_[name] = add({});
    AvroType type{Kind::Record, meaningOfAvroType(json)};
    if (kind == "fixed") {
      const std::int64_t size = integerAt(json["size"]).value_or(-1);
      if (size < 0) throw Error("the type {} has no size", printable(name, 80));
      type.kind = Kind::Fixed;
      type.size = size;
    } else if (kind == "enum") {
      type.kind = Kind::Enum;
      for (const simdjson::dom::element symbol : listAt(json["symbols"], "symbols"))
        type.names.emplace_back(stringAt(simdjson::dom::element(symbol)));
    } else {
      for (const simdjson::dom::element field : listAt(json["fields"], "fields")) {
        type.names.emplace_back(stringAt(field["name"]));
        type.parts.push_back(parse(field["type"], space));
      }
      type.firstFieldId = std::exchange(fields_, fields_ + type.parts.size());
      const bool isDecimal = (type.meaning.kind == Meaning::Kind::VariableDecimal ||
                              Meaning::named(name).kind == Meaning::Kind::VariableDecimal) &&
                             type.parts.size() == 2 && types_[type.parts[0]].kind == Kind::Int &&
                             types_[type.parts[1]].kind == Kind::Bytes;
      type.meaning = {isDecimal ? Meaning::Kind::VariableDecimal : Meaning::Kind::None};
    }
    types_[index] = std::move(type);
    return index;
  }

  std::vector<AvroType>& types_;
  std::map<std::string, std::size_t> named_;
  std::size_t fields_ = 0;
};

}  // namespace

AvroSchema::AvroSchema(const SchemaText& text) {
  AvroSchemaParser schemas(types);
  for (const SchemaText::Part& part : text.parts) {
    simdjson::dom::parser parser;
    const AvroJson json = parser.parse(part.text);
    if (json.error() != simdjson::SUCCESS) throw Error("it is not valid JSON");
    root = schemas.parse(json, "");
  }
}

}  // namespace tidemark
