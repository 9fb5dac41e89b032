#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

namespace tidemark {

// The schema that wrote some records, with all that it refers to. Stores hold these.
struct SchemaText {
  enum class Format : std::uint8_t { Json, Avro, Protobuf };
  struct Part {
    std::string name;  // by which another part imports it
    std::string text;  // of Protobuf, also a FileDescriptorProto in base 64

    bool operator==(const Part&) const = default;
    static auto packed(auto& self) { return std::tie(self.name, self.text); }
  };

  // The bytes by which a message names it: see SchemaReference. Empty for the schema of messages
  // that name none.
  std::string id;
  Format format = Format::Json;
  std::vector<Part> parts;  // each after those that it refers to, so the schema itself is last
  std::string message;      // of Protobuf, for messages that name no schema

  bool operator==(const SchemaText&) const = default;
  static auto packed(auto& self) {
    return std::tie(self.id, self.format, self.parts, self.message);
  }
};

// The schemas of one source. It only grows. Its copies are the same set, and any thread may use it.
class SchemaSet {
 public:
  // One that is default-constructed is empty for good.
  [[nodiscard]] static SchemaSet make();

  [[nodiscard]] bool exists() const { return shared_ != nullptr; }
  // It keeps the first schema of an id. False if that differs from this one.
  bool add(SchemaText schema) const;
  // Null if it has none. The schema lasts as long as the set.
  [[nodiscard]] const SchemaText* find(std::string_view id) const;
  [[nodiscard]] std::vector<const SchemaText*> all() const;

  [[nodiscard]] std::string toBytes() const;
  [[nodiscard]] static SchemaSet fromBytes(std::string_view bytes);

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace tidemark
