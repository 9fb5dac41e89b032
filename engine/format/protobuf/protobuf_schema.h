#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "engine/domain/schema_set.h"

namespace google::protobuf {
class Descriptor;
class DescriptorPool;
class FileDescriptor;
}  // namespace google::protobuf

namespace tidemark {

// A .proto with the files that it imports, or the files of a descriptor set. Throws Error with a
// clause.
[[nodiscard]] std::vector<SchemaText::Part> protobufPartsOf(const std::filesystem::path& file,
                                                            const std::string& content);

// The message types of a schema.
class ProtobufSchema {
 public:
  // Throws Error with what is wrong, as a clause.
  explicit ProtobufSchema(const SchemaText& text);
  ~ProtobufSchema();
  ProtobufSchema(const ProtobufSchema&) = delete;
  ProtobufSchema& operator=(const ProtobufSchema&) = delete;

  // The one that source.message names, or else the only one. Throws Error with a clause.
  [[nodiscard]] const google::protobuf::Descriptor& messageNamed(const std::string& name) const;
  // The one that a registry's serializer means by a path through nested types. Throws
  // MalformedRecord.
  [[nodiscard]] const google::protobuf::Descriptor& messageAt(
      std::span<const std::int64_t> indexes) const;

 private:
  std::unique_ptr<google::protobuf::DescriptorPool> pool_;
  const google::protobuf::FileDescriptor* file_ = nullptr;
  bool wasText_ = false;
};

}  // namespace tidemark
