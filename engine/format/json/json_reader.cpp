#include <simdjson.h>

#include <algorithm>
#include <new>

#include "engine/base/text.h"
#include "engine/domain/batch.h"
#include "engine/format/field_reader.h"
#include "engine/format/json/json_shape.h"
#include "engine/format/json/json_text.h"
#include "engine/format/path_tree.h"

namespace tidemark {
namespace {

namespace json = simdjson::ondemand;

static_assert(Batch::kPadding >= simdjson::SIMDJSON_PADDING);

constexpr std::string_view kNotJson = "the record is not valid JSON";

// One pass over a record that visits every value, because On-Demand checks only what it visits.
// Each function returns false if the record is not JSON.
class JsonWalk {
 public:
  JsonWalk(std::string_view record, std::span<FieldValue> values, TextArena& text,
           std::vector<JsonShapes::Scalar>* scalars)
      : end_(record.data() + record.size()),
        hasEscapes_(record.find('\\') != std::string_view::npos),
        values_(values),
        text_(text),
        scalars_(scalars) {}

  [[nodiscard]] std::string_view cause() const { return cause_; }
  [[nodiscard]] bool listedScalars() const { return scalars_ != nullptr; }

  bool visitObject(json::object object, const PathSteps* steps, PathMatch where) {
    for (auto member : object) {
      if (member.error() != simdjson::SUCCESS) return false;
      json::field& field = member.value_unsafe();
      const std::string_view token = field.value().raw_json_token();
      std::string_view key = keyBefore(field.key().raw(), token);
      if (hasEscapes_ && key.find('\\') != std::string_view::npos &&
          field.unescaped_key().get(key) != simdjson::SUCCESS) {
        return false;
      }
      if (!visit(field.value(), token, findStep(steps, key, where))) return false;
    }
    return true;
  }

 private:
  // simdjson 3.0 tells where a key starts, but its length only by copying it.
  static std::string_view keyBefore(const char* key, std::string_view value) {
    const char* end = value.data() - 1;
    while (*end != '"') --end;
    return {key, end};
  }

  void noteToken(std::string_view token, Slot slot) {
    constexpr std::size_t kMostScalars = 1000;
    const bool compound = token[0] == '{' || token[0] == '[';
    if (scalars_ == nullptr) return;
    if (!compound) scalars_->push_back({token, slot});
    if ((compound && slot != kNoField) || scalars_->size() > kMostScalars) scalars_ = nullptr;
  }

  bool visit(json::value& value, std::string_view token, PathMatch where) {
    // In a record that is cut off, On-Demand takes the byte after it for more tokens.
    if (token.data() >= end_) return false;
    const Slot slot = where.slotToSet(values_);
    FieldValue& place = slot == kNoField ? unwanted_ : values_[slot];
    place.distance = where.distance();
    const char next = *(token.data() + token.size());
    token = trimmed(token);
    noteToken(token, slot);
    switch (token[0]) {
      // When it skips a string that a colon follows, On-Demand takes it for a key.
      case '"': return next != ':' && readString(value, token, place);
      case '{':
      case '[':
        place.set(FieldValue::Kind::Compound, token.substr(0, 0));
        return visitCompound(value, token[0], {where.step, where.depth + 1, where.respelled});
      case 'n': place.set(FieldValue::Kind::Null); return token == "null";
      default:
        place.set(FieldValue::Kind::Literal, token);
        return isJsonNumber(token) || token == "true" || token == "false";
    }
  }

  bool readString(json::value& value, std::string_view token, FieldValue& place) {
    std::string_view text(token.data() + 1, token.size() - 2);
    place.set(FieldValue::Kind::Text, text);
    if (!hasEscapes_ || text.find('\\') == std::string_view::npos) return true;
    if (&place == &unwanted_) return hasValidEscapes(text);
    std::string_view unescaped;
    if (value.get_string().get(unescaped) != simdjson::SUCCESS) return false;
    place.text = text_.keep(unescaped);
    return true;
  }

  bool visitCompound(json::value& value, char bracket, PathMatch where) {
    if (where.depth >= kDeepestNesting) {
      cause_ = "the record is nested more than 256 levels deep";
      return false;
    }
    if (bracket == '{') {
      json::object object;
      return value.get_object().get(object) == simdjson::SUCCESS &&
             visitObject(object, where.step != nullptr ? where.step->inside : nullptr, where);
    }
    json::array array;
    if (value.get_array().get(array) != simdjson::SUCCESS) return false;
    const PathSteps* steps = where.step != nullptr ? where.step->inside : nullptr;
    for (int index = 0; auto item : array) {
      if (item.error() != simdjson::SUCCESS) return false;
      json::value& element = item.value_unsafe();
      const std::string step = steps != nullptr ? '[' + std::to_string(index++) + ']' : "";
      if (!visit(element, element.raw_json_token(), findStep(steps, step, where))) return false;
    }
    return true;
  }

  const char* end_;
  bool hasEscapes_;
  std::span<FieldValue> values_;
  FieldValue unwanted_;
  TextArena& text_;
  std::vector<JsonShapes::Scalar>* scalars_;  // null if its shape is of no use
  std::string_view cause_ = kNotJson;
};

void collectNames(json::object object, const std::string& path, std::vector<std::string>& names) {
  for (auto member : object) {
    std::string_view key;
    if (member.unescaped_key().get(key) != simdjson::SUCCESS) return;
    const std::string name = path + std::string(key);
    json::object inner;
    if (member.value().get_object().get(inner) == simdjson::SUCCESS) {
      collectNames(inner, name + '.', names);
    } else {
      names.push_back(name);
    }
  }
}

class JsonReader final : public FieldReader {
 public:
  explicit JsonReader(const std::vector<std::string>& names)
      : paths_(names), root_(paths_.root()), searches_(names.begin(), names.end()) {}

  std::string_view read(std::string_view record, std::span<FieldValue> values,
                        TextArena& text) override {
    if (shapes_.read(record, values)) return "";
    if (!trimmed(record).starts_with('{')) return "the record is not a JSON object";
    if (!trimmed(record).ends_with('}')) return kNotJson;
    json::document document;
    json::object object;
    const simdjson::error_code error = open(record, document, object);
    if (error == simdjson::UTF8_ERROR) return "the record is not UTF-8 text";
    if (error != simdjson::SUCCESS) return kNotJson;
    scalars_.clear();
    JsonWalk walk(record, values, text, shapes_.wantsToLearn() ? &scalars_ : nullptr);
    if (!walk.visitObject(object, root_, {})) return walk.cause();
    if (document.current_location().error() != simdjson::OUT_OF_BOUNDS) return kNotJson;
    if (walk.listedScalars()) shapes_.learn(record, scalars_);
    return "";
  }

  std::string_view glance(std::string_view record, Slot slot) override {
    return searches_[slot].glance(record);
  }

  bool mayHold(std::string_view records, Slot slot) override {
    return searches_[slot].mayHold(records);
  }

  std::vector<std::string> namesIn(std::string_view record) override {
    std::vector<std::string> names;
    json::document document;
    json::object object;
    if (open(record, document, object) == simdjson::SUCCESS) collectNames(object, "", names);
    return names;
  }

 private:
  simdjson::error_code open(std::string_view record, json::document& document,
                            json::object& object) {
    const simdjson::error_code error =
        parser_.iterate(record.data(), record.size(), record.size() + Batch::kPadding)
            .get(document);
    // A record's fate must not depend on the memory that happens to be free.
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    return error != simdjson::SUCCESS ? error : document.get_object().get(object);
  }

  PathTree paths_;
  const PathSteps* root_;
  std::vector<JsonFieldSearch> searches_;
  json::parser parser_;
  JsonShapes shapes_;
  std::vector<JsonShapes::Scalar> scalars_;
};

}  // namespace

std::unique_ptr<FieldReader> makeJsonReader(const std::vector<std::string>& names) {
  return std::make_unique<JsonReader>(names);
}

}  // namespace tidemark
