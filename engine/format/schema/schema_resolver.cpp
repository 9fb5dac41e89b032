#include "engine/format/schema/schema_resolver.h"

#include <thread>

#include "engine/base/text.h"
#include "engine/base/whole_file.h"
#include "engine/config/secrets.h"
#include "engine/format/framer.h"
#include "engine/format/json/message_items.h"
#include "engine/format/protobuf/protobuf_schema.h"
#include "engine/format/schema/schema_reference.h"

namespace tidemark {

namespace {

// A replica of the registry may learn of a new schema a moment after the producer has used it.
constexpr std::chrono::seconds kAskAgainAfter(5);
constexpr std::size_t kMostUnknownIds = 10'000;

SchemaText readSchemaFile(const SourceSettings& settings) {
  const std::filesystem::path file = withEnvironment(settings.schema, "source.schema");
  std::string text = readWholeFile(file);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  const bool isAvro = settings.format.empty()
                          ? file.extension() == ".avsc" || file.extension() == ".json"
                          : settings.format == "avro";
  try {
    SchemaText schema{.format = isAvro ? SchemaText::Format::Avro : SchemaText::Format::Protobuf,
                      .message = settings.message};
    schema.parts = isAvro ? std::vector<SchemaText::Part>{{"", text}} : protobufPartsOf(file, text);
    std::ignore = makeWalker(schema);
    return schema;
  } catch (const Error& error) {
    throw UsageError("source.schema names {}, which cannot be used as {} schema: {}.",
                     printable(file.string()), isAvro ? "an Avro" : "a Protobuf",
                     printable(error.what()));
  }
}

SchemaSet firstSchemas(const SourceSettings& settings) {
  SchemaSet schemas = SchemaSet::make();
  if (!settings.schema.empty() && settings.format != "json") schemas.add(readSchemaFile(settings));
  return schemas;
}

}  // namespace

SchemaResolver::SchemaResolver(const SourceSettings& settings) : schemas_(firstSchemas(settings)) {
  if (!settings.registry.url.empty() && settings.format != "json")
    registry_.emplace(settings.registry);
}

void SchemaResolver::add(const SchemaText& schema) {
  if (!schemas_.add(schema))
    throw Error(
        "The recording has two schemas for one id. Keep recordings from different registries "
        "apart.");
}

const SchemaText* SchemaResolver::resolve(RawRecord& message, const StopFlag& stop) {
  if (!registry_ || message.defect != Defect::None) return nullptr;
  const std::string_view id = SchemaReference::of(message).id;
  if (id.empty()) return nullptr;
  if (last_ != nullptr && last_->id == id) return last_;
  last_ = schemas_.find(id);
  if (last_ != nullptr) return last_;
  const auto unknown = unknownSince_.find(id);
  if (unknown == unknownSince_.end() || Steady::now() - unknown->second > kAskAgainAfter) {
    if (std::optional<SchemaText> schema = fetch(id, stop)) {
      schemas_.add(std::move(*schema));
      return last_ = schemas_.find(id);
    }
    if (unknownSince_.size() == kMostUnknownIds) unknownSince_.clear();
    unknownSince_[std::string(id)] = Steady::now();
  }
  // An Avro record that names no schema may begin as an id does.
  if (schemas_.find("") == nullptr) message.defect = Defect::UnknownSchema;
  return nullptr;
}

std::optional<SchemaText> SchemaResolver::fetch(std::string_view id, const StopFlag& stop) {
  constexpr Duration kStep(50);
  constexpr int kStepsBetweenAttempts = 20;
  for (std::string problem;;) {
    try {
      std::optional<SchemaText> schema = registry_->fetch(id, [&] { return stop.load(); });
      if (!problem.empty()) tell_("");
      return schema;
    } catch (const Error& error) {
      if (!tell_ || error.code() == ErrorCode::Cancelled) throw;
      if (std::exchange(problem, error.what()) != error.what()) tell_(problem);
    }
    for (int step = 0; step < kStepsBetweenAttempts; ++step) {
      throwIfStopped(stop);
      std::this_thread::sleep_for(kStep);
    }
  }
}

void SchemaResolver::resolveAndSplit(Batch& messages, const std::string& path,
                                     const StopFlag& stop) {
  for (RawRecord& message : messages.raw) resolve(message, stop);
  splitIntoItems(messages, path, &reader_);
}

std::string describeRegistryWait(const std::string& problem) {
  return problem.empty() ? "The schema registry answers again."
                         : problem + " Reading waits for it, and quarantines nothing.";
}

}  // namespace tidemark
