#pragma once

#include <string>

#include "engine/base/text.h"
#include "engine/domain/record.h"
#include "engine/format/schema/typed_values.h"
#include "engine/format/schema/value_sink.h"

namespace tidemark {

// Writes one record as JSON. Throws MalformedRecord once that is longer than a record may be.
class JsonPrinter final : public ValueSink {
 public:
  [[nodiscard]] std::string finish() { return std::move(json_); }

  Place field(Place object, std::size_t /*id*/, std::string_view name) override {
    return key(object, name);
  }
  Place key(Place map, std::string_view key) override {
    const Place place = item(map, 0);
    appendJsonString(json_, key);
    json_ += ':';
    return place;
  }
  Place item(Place /*list*/, std::size_t /*index*/) override {
    if (json_.size() > kMaxRecordBytes)
      throw MalformedRecord("the record is longer than 8 MiB as JSON");
    if (!json_.ends_with('{') && !json_.ends_with('[')) json_ += ',';
    return kRecord;
  }

  void open(Place /*place*/, char bracket) override { json_ += bracket; }
  void close(char bracket) override { json_ += bracket; }

  void put(Place /*place*/, const FieldValue& given) override {
    const FieldValue value = speller_.spelled(given);
    if (value.kind == FieldValue::Kind::Text) return appendJsonString(json_, value.text);
    json_ += value.kind == FieldValue::Kind::Null ? "null" : value.text;
  }

 private:
  ValueSpeller speller_;
  std::string json_;
};

}  // namespace tidemark
