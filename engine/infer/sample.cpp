#include "engine/infer/sample.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/format/conventions.h"
#include "engine/format/decoder.h"
#include "engine/format/json/bracket_scan.h"
#include "engine/format/json/message_items.h"
#include "engine/format/record_reader.h"
#include "engine/format/schema/schema_reference.h"
#include "engine/infer/guess.h"
#include "engine/infer/preview.h"

namespace tidemark {

namespace {

std::string describeMessages(const SchemaSet& schemas) {
  for (const SchemaText* schema : schemas.all()) {
    if (schema->format == SchemaText::Format::Avro) return "Avro messages";
    if (schema->format == SchemaText::Format::Protobuf) return "Protobuf messages";
  }
  return "JSON messages";
}

Batch batchOf(const std::vector<SampleMessage>& messages) {
  Batch batch;
  for (const SampleMessage& message : messages) {
    RawRecord& raw = batch.raw.emplace_back(RawRecord{.bytes = message.payload,
                                                      .offset = message.offset,
                                                      .partition = message.partition,
                                                      .timestamp = message.timestamp,
                                                      .contextSize = message.context.size()});
    raw.pointAt(batch.text.keep(message.context + message.payload).data());
  }
  gatherBytes(batch);
  return batch;
}

SchemaSet schemasOf(const std::string& topic, const std::vector<SampleMessage>& messages,
                    const SourceSettings& source) {
  const StopFlag never = false;
  SchemaResolver resolver(source);
  Batch batch = batchOf(messages);
  for (RawRecord& raw : batch.raw) {
    resolver.resolve(raw, never);
    const SchemaReference reference = SchemaReference::of(raw);
    if (source.registry.url.empty() && source.schema.empty() && !reference.id.empty() &&
        !trimmed(reference.record.body).starts_with('{'))
      throw RegistryNeeded(
          "The topic {} holds Avro or Protobuf, whose schemas are in a registry. Name that in "
          "source.registry.url.",
          topic);
  }
  const auto isUnknown = [](const RawRecord& raw) { return raw.defect == Defect::UnknownSchema; };
  if (!batch.raw.empty() && std::ranges::all_of(batch.raw, isUnknown))
    throw Error(
        "The registry answers, but has none of the schemas of {}. It may be another cluster's.",
        topic);
  return resolver.schemas();
}

}  // namespace

struct Sample::Records {
  std::string form;
  SampledRecords sampled;
  bool isWhole = true;
  Conventions further;
  std::vector<FoundField> fields;
  Guess guess;
  std::vector<SampleMessage> messages;  // of a topic, before they are split into records

  [[nodiscard]] bool has(FoundField::Kind kind) const {
    return std::ranges::count(fields, kind, &FoundField::kind) > 0;
  }

  // `path` is source.records.
  static std::shared_ptr<Records> ofMessages(const std::string& topic,
                                             std::vector<SampleMessage> messages,
                                             const SchemaSet& schemas, const std::string& path) {
    const auto made = std::make_shared<Records>();
    made->sampled.dialect.schemas = schemas;
    made->form = describeMessages(schemas);
    made->isWhole = false;
    made->sampled.areLatest = true;
    made->sampled.dialect.topics = topic;
    Batch batch = batchOf(messages);
    BinaryReader binary(schemas);
    splitIntoItems(batch, path, &binary);
    for (const RawRecord& raw : batch.raw) made->sampled.add(raw);
    made->messages = std::move(messages);
    made->analysis(topic.substr(0, topic.find(',')));
    return made;
  }

  [[nodiscard]] std::string firstAsJson() const {
    const RawRecord& first = sampled.raw.front();
    return Decoder({}, sampled.dialect)
        .asJson(first)
        .value_or(std::string(withoutSchemaPrefix(first.bytes).value_or("")));
  }

  void chooseList(const std::string& path) {
    guess.pipeline.source.records = path;
    if (!path.empty())
      guess.reasons["source.records"] = "The records are the items of this list in the JSON.";
  }

  // Returns the value for source.records, if these are not the real records.
  std::string analysis(const std::string& name) {
    const SampledFields columns(sampled);
    for (const SampledField& column : columns.all) fields.push_back(column.field);
    guess = guessFieldsAndExpressions(sampled, columns);
    if (!name.empty()) guess.pipeline.name = name;
    guessTiming(sampled, guess);
    noteLocalTimes(columns);
    return guessRecordsPath(sampled, columns);
  }

  void noteLocalTimes(const SampledFields& columns) {
    const auto column =
        std::ranges::find(columns.all, guess.pipeline.fields.eventTime, &SampledField::name);
    const std::optional<TimeZone> elsewhere = TimeZone::named("Asia/Tokyo");
    if (column == columns.all.end() || !elsewhere || guess.reasons.contains("fields.time_zone"))
      return;
    for (const DateOrder order : {DateOrder::DayFirst, DateOrder::MonthFirst}) {
      const std::string& example = column->field.example;
      if (parseWrittenTime(example, {}, order) == parseWrittenTime(example, *elsewhere, order))
        continue;
      guess.reasons["fields.time_zone"] =
          "The times name no zone. If they are local times, give it here, such as "
          "\"Europe/Paris\".";
    }
  }

  // The rest of a file may settle what its start leaves open.
  void lookFurther(RecordReader& reader, const StopFlag& stop) {
    ConventionCheck start(guess.pipeline, sampled.dialect);
    start.add(sampled.raw);
    if (isWhole || reader.file().isStream() || start.doubts().empty()) return;
    ConventionCheck all(guess.pipeline, sampled.dialect);
    const auto look = [&](std::span<const RawRecord> records) {
      all.add(records);
      return !all.isDecided();
    };
    reader.lookThrough(look, stop);
    further = all.found();
  }
};

Sample Sample::ofFile(const std::filesystem::path& path, const SourceSettings& source,
                      const std::atomic<bool>& stop) {
  const auto file = std::make_shared<const InputFile>(path.string());
  const Pipeline hint{.source = source};
  RecordReader reader(file, false);
  reader.open(hint, stop);
  const auto made = std::make_shared<Records>();
  SampledRecords& sampled = made->sampled;
  sampled.dialect = reader.payloadDialect();
  made->form = describeForm(reader.layout().dialect);
  std::size_t seen = 0;
  const auto keep = [&](std::span<const RawRecord> some) {
    seen += some.size();
    return std::ranges::all_of(some, [&](const RawRecord& raw) { return sampled.add(raw); });
  };
  made->isWhole = reader.lookAhead(keep, stop);
  if (!made->isWhole && !file->isStream()) {
    sampled.share = reader.splitter().fractionRead() * static_cast<double>(sampled.raw.size()) /
                    static_cast<double>(seen);
  }
  const std::string name = file->isStream() ? "" : file->name().substr(0, file->name().find('.'));
  const std::string listPath = made->analysis(name);
  if (!listPath.empty() && !file->isStream()) {
    SourceSettings ofList = source;
    ofList.records = listPath;
    Sample inner = ofFile(path, ofList, stop);
    if (inner.records_->has(FoundField::Kind::Timestamp) || made->fields.empty()) return inner;
  }
  made->chooseList(source.records);
  made->lookFurther(reader, stop);
  return Sample(made);
}

Sample Sample::ofTopic(const std::string& topic, std::vector<SampleMessage> messages,
                       const SourceSettings& source) {
  const SchemaSet schemas = schemasOf(topic, messages, source);
  std::shared_ptr<Records> made = Records::ofMessages(topic, std::move(messages), schemas, "");
  // An order may hold a list of items too, but it has a time and an amount of its own.
  const bool isEvent = made->has(FoundField::Kind::Timestamp) && made->guess.pipeline.hasAmounts();
  const std::string path =
      isEvent || made->sampled.raw.empty() ? "" : findRecordList(made->firstAsJson()).path;
  if (!path.empty()) {
    const std::shared_ptr<Records> inner =
        Records::ofMessages(topic, made->messages, schemas, path);
    if (inner->has(FoundField::Kind::Timestamp) &&
        (inner->guess.pipeline.hasAmounts() || !made->has(FoundField::Kind::Timestamp))) {
      made = inner;
      made->chooseList(path);
    }
  }
  // A topic has no end to learn from, so what its sample shows goes into the pipeline.
  ConventionCheck check(made->guess.pipeline, made->sampled.dialect);
  check.add(made->sampled.raw);
  check.writeInto(made->guess.pipeline.fields);

  return Sample(made);
}

std::string Sample::form() const {
  return records_->form;
}

std::int64_t Sample::size() const {
  return std::ssize(records_->sampled.raw);
}

bool Sample::isWhole() const {
  return records_->isWhole;
}

const std::vector<FoundField>& Sample::fields() const {
  return records_->fields;
}

Guess Sample::guess() const {
  return records_->guess;
}

SamplePreview Sample::preview(const Pipeline& pipeline, std::size_t mostRows) const {
  std::shared_ptr<const Records> records = records_;
  if (const std::string& path = pipeline.source.records;
      !records->messages.empty() && path != records->guess.pipeline.source.records) {
    records = Records::ofMessages(records->sampled.dialect.topics, records->messages,
                                  records->sampled.dialect.schemas, path);
  }
  SamplePreview preview = previewRecords(records->sampled, records->further, pipeline, mostRows);
  preview.fields = records->fields;
  return preview;
}

}  // namespace tidemark
