#include "engine/infer/sample.h"

#include <algorithm>

#include "engine/format/conventions.h"
#include "engine/format/record_reader.h"
#include "engine/infer/guess.h"
#include "engine/infer/preview.h"

namespace tidemark {

struct Sample::Records {
  std::string form;
  SampledRecords sampled;
  bool isWhole = true;
  Conventions further;
  std::vector<FoundField> fields;
  Guess guess;

  // Returns the value for source.records, if these are not the real records.
  std::string analysis(const std::string& name) {
    const SampledFields columns(sampled);
    for (const SampledField& column : columns.all) fields.push_back(column.field);
    guess = guessFields(columns);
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

Sample Sample::ofFile(const std::filesystem::path& path, const std::string& records,
                      const std::atomic<bool>& stop) {
  const auto file = std::make_shared<const InputFile>(path.string());
  Pipeline hint;
  hint.source.records = records;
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
    Sample inner = ofFile(path, listPath, stop);
    const bool hasTimes =
        std::ranges::count(inner.fields(), FoundField::Kind::Timestamp, &FoundField::kind) > 0;
    if (hasTimes || made->fields.empty()) return inner;
  }
  made->guess.pipeline.source.records = records;
  if (!records.empty()) {
    made->guess.reasons["source.records"] = "The records are the items of this list in the JSON.";
  }
  made->lookFurther(reader, stop);
  return Sample(made);
}

Sample Sample::ofTopic(const std::string& topic, const std::vector<SampleMessage>& messages) {
  const auto made = std::make_shared<Records>();
  made->form = "JSON messages";
  made->sampled.areLatest = true;
  made->isWhole = false;
  for (const SampleMessage& message : messages) {
    made->sampled.add({.bytes = message.payload,
                       .offset = message.offset,
                       .partition = message.partition,
                       .timestamp = message.timestamp});
  }
  made->analysis(topic);
  // A topic has no end to learn from, so what its sample shows goes into the pipeline.
  ConventionCheck check(made->guess.pipeline, {});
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
  return previewRecords(records_->sampled, records_->further, pipeline, mostRows);
}

}  // namespace tidemark
