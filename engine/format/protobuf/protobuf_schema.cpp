#include "engine/format/protobuf/protobuf_schema.h"

#include <absl/strings/escaping.h>
#include <google/protobuf/compiler/parser.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/base/text.h"
#include "engine/base/whole_file.h"
#include "engine/format/framer.h"
#include "engine/format/schema/value_sink.h"

namespace tidemark {

namespace {

namespace pb = google::protobuf;

// A registry does not list these imports among a schema's references.
bool isBuiltIn(const std::string& import) {
  return import.starts_with("google/protobuf/") || import.starts_with("google/type/") ||
         import.starts_with("confluent/");
}

// The fields of those that have a meaning. The library has Google's own, and others are not read.
std::string_view builtInText(const std::string& import) {
  if (import == "google/type/money.proto")
    return "package google.type; message Money { string currency_code = 1; int64 units = 2; int32 "
           "nanos = 3; }";
  if (import == "google/type/date.proto")
    return "package google.type; message Date { int32 year = 1; int32 month = 2; int32 day = 3; }";
  if (import == "google/type/decimal.proto")
    return "package google.type; message Decimal { string value = 1; }";
  if (import == "confluent/type/decimal.proto" || import == "confluent/types/decimal.proto")
    return "package confluent.type; message Decimal { bytes value = 1; uint32 precision = 2; int32 "
           "scale = 3; }";
  return {};
}

class FirstProtobufError final : public pb::io::ErrorCollector,
                                 public pb::DescriptorPool::ErrorCollector {
 public:
  void AddError(int line, int /*column*/, const std::string& message) override {
    keep(fmt::format("line {}: {}", line + 1, message));
  }
  void AddError(const std::string& /*file*/, const std::string& element,
                const pb::Message* /*descriptor*/, ErrorLocation /*location*/,
                const std::string& message) override {
    keep(element + ": " + message);
  }

  [[noreturn]] void fail() const {
    throw Error("{}", text_.substr(0, text_.find_last_not_of('.') + 1));
  }
  [[nodiscard]] bool isSet() const { return !text_.empty(); }

 private:
  void keep(std::string text) {
    if (text_.empty()) text_ = std::move(text);
  }

  std::string text_;
};

// The library's parser would overflow its stack.
void checkBraces(std::string_view text) {
  pb::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
  FirstProtobufError ignored;
  pb::io::Tokenizer tokens(&stream, &ignored);
  for (int depth = 0; tokens.Next();) {
    if (tokens.current().text == "}" && depth > 0) --depth;
    if (tokens.current().text == "{" && ++depth > WalkLimits::kDeepest)
      throw Error("it is nested too deeply");
  }
}

bool isProtoText(const std::string& text) {
  return text.find_first_of(";{") != std::string::npos;  // neither is in base 64
}

pb::FileDescriptorProto parseProtoFile(const std::string& text) {
  const pb::LogSilencer silencer;
  pb::FileDescriptorProto file;
  if (!isProtoText(text)) {
    std::string bytes;
    if (!absl::Base64Unescape(text, &bytes) || !file.ParseFromString(bytes))
      throw Error("it is neither a .proto nor a descriptor");
    return file;
  }
  checkBraces(text);
  pb::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
  FirstProtobufError error;
  pb::io::Tokenizer tokens(&stream, &error);
  pb::compiler::Parser parser;
  parser.RecordErrorsTo(&error);
  if (!parser.Parse(&tokens, &file) || error.isSet()) error.fail();
  return file;
}

const pb::FileDescriptor& buildProtoFile(pb::DescriptorPool& pool,
                                         const pb::FileDescriptorProto& file) {
  if (const pb::FileDescriptor* built = pool.FindFileByName(file.name())) return *built;
  for (const std::string& import : file.dependency()) {
    if (pool.FindFileByName(import) != nullptr) continue;
    if (!isBuiltIn(import)) throw Error("it imports {}, which is missing", import);
    pb::FileDescriptorProto builtIn;
    if (const std::string_view text = builtInText(import); !text.empty()) {
      builtIn = parseProtoFile("syntax = 'proto3'; " + std::string(text));
    } else if (const pb::FileDescriptor* known =
                   pb::DescriptorPool::generated_pool()->FindFileByName(import)) {
      known->CopyTo(&builtIn);
    }
    builtIn.set_name(import);
    buildProtoFile(pool, builtIn);
  }
  FirstProtobufError error;
  const pb::FileDescriptor* built = pool.BuildFileCollectingErrors(file, &error);
  if (built == nullptr) error.fail();
  return *built;
}

// An import is relative to some folder at or above that of the file which the pipeline names.
void addProtoParts(const std::filesystem::path& folder, const std::string& name, std::string text,
                   std::set<std::string>& seen, std::vector<SchemaText::Part>& parts) {
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  const pb::FileDescriptorProto file = parseProtoFile(text);
  for (const std::string& import : file.dependency()) {
    if (isBuiltIn(import) || !seen.insert(import).second) continue;
    std::filesystem::path root = folder;
    while (!is_regular_file(root / import) && root.has_relative_path()) root = root.parent_path();
    if (is_regular_file(root / import))
      addProtoParts(folder, import, readWholeFile(root / import), seen, parts);
  }
  parts.push_back({name, std::move(text)});
}

}  // namespace

std::vector<SchemaText::Part> protobufPartsOf(const std::filesystem::path& file,
                                              const std::string& content) {
  std::vector<SchemaText::Part> parts;
  const pb::LogSilencer silencer;
  if (pb::FileDescriptorSet set;
      file.extension() != ".proto" && set.ParseFromString(content) && set.file_size() > 0) {
    for (const pb::FileDescriptorProto& one : set.file())
      parts.push_back({one.name(), absl::Base64Escape(one.SerializeAsString())});
    return parts;
  }
  std::set<std::string> seen;
  addProtoParts(absolute(file).parent_path(), "", content, seen, parts);
  return parts;
}

ProtobufSchema::ProtobufSchema(const SchemaText& text)
    : pool_(std::make_unique<pb::DescriptorPool>()), wasText_(isProtoText(text.parts.back().text)) {
  const pb::LogSilencer silencer;
  pool_->AllowUnknownDependencies();  // such as the options of confluent/meta.proto
  for (const SchemaText::Part& part : text.parts) {
    pb::FileDescriptorProto file = parseProtoFile(part.text);
    file.set_name(part.name.empty() ? "(the schema)" : part.name);
    file_ = &buildProtoFile(*pool_, file);
  }
}

ProtobufSchema::~ProtobufSchema() = default;

const pb::Descriptor& ProtobufSchema::messageNamed(const std::string& name) const {
  if (name.empty() && file_->message_type_count() == 1) return *file_->message_type(0);
  for (const std::string& full : {name, file_->package() + '.' + name}) {
    if (const pb::Descriptor* message = pool_->FindMessageTypeByName(full)) return *message;
  }
  std::vector<std::string> names;
  names.reserve(file_->message_type_count());
  for (int at = 0; at < file_->message_type_count(); ++at)
    names.push_back(file_->message_type(at)->full_name());
  if (names.empty()) throw Error("it has no message");
  throw Error("source.message must name one of its messages: {}", someInWords(names));
}

const pb::Descriptor& ProtobufSchema::messageAt(std::span<const std::int64_t> indexes) const {
  const auto isAmong = [](std::int64_t index, std::int64_t count) {
    return index >= 0 && index < count;
  };
  const pb::Descriptor* message = isAmong(indexes[0], file_->message_type_count())
                                      ? file_->message_type(static_cast<int>(indexes[0]))
                                      : nullptr;
  for (const std::int64_t index : indexes.subspan(1)) {
    if (message == nullptr) break;
    // Each map has a hidden type for its entries. Python's serializer counts those, and Java's,
    // which registers only text, does not.
    std::vector<const pb::Descriptor*> declared;
    for (int at = 0; at < message->nested_type_count(); ++at) {
      if (!message->nested_type(at)->options().map_entry())
        declared.push_back(message->nested_type(at));
    }
    const pb::Descriptor* ofAll = isAmong(index, message->nested_type_count())
                                      ? message->nested_type(static_cast<int>(index))
                                      : nullptr;
    if (ofAll != nullptr && ofAll->options().map_entry()) ofAll = nullptr;
    const pb::Descriptor* ofDeclared =
        wasText_ && isAmong(index, std::ssize(declared)) ? declared[index] : nullptr;
    if (ofAll != nullptr && ofDeclared != nullptr && ofAll != ofDeclared)
      throw MalformedRecord(
          "the record may be a {} or a {}, as serializers number those differently", ofAll->name(),
          ofDeclared->name());
    message = ofAll != nullptr ? ofAll : ofDeclared;
  }
  if (message == nullptr)
    throw MalformedRecord("the record names a message that its Protobuf schema lacks");
  return *message;
}

}  // namespace tidemark
