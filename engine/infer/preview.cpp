#include "engine/infer/preview.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/format/conventions.h"
#include "engine/format/decoder.h"
#include "engine/format/field_map.h"
#include "engine/infer/field_check.h"

namespace tidemark {
namespace {

PreviewRow rowOf(const Record& record, const RawRecord& raw,
                 const std::optional<std::string>& json) {
  constexpr std::size_t kLongestPayload = 2000;
  return {.line = raw.place(),
          .kind = record.kind,
          .eventId = std::string(record.eventId),
          .eventTime = record.eventTime,
          .arrival = record.arrival ? record.arrival : raw.timestamp,
          .key = Key(record.key),
          .amount = record.amount,
          .fault = record.kind == RecordKind::Invalid ? describeFault(record, raw) : "",
          .payload = std::string((json ? *json : raw.bytes).substr(0, kLongestPayload))};
}

// Every computed field, whether or not a run would need it.
void addComputed(std::vector<PreviewRow>& rows, const SampledRecords& records, Pipeline pipeline,
                 const Dialect& dialect) {
  pipeline.fields.keys.clear();
  for (const auto& [name, text] : pipeline.computed) pipeline.fields.keys.push_back(name);
  FieldMap fields(pipeline, dialect);
  TextArena text;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const bool parses = fields.load(records.raw[at], text).empty();
    for (const Slot slot : fields.plainMapping().keys) {
      const std::string_view value = parses ? fields.value(slot).text : "";
      rows[at].computed.push_back(value.empty() ? std::nullopt : std::optional<std::string>(value));
    }
  }
}

// What in the records as read suggests a wrong choice of field.
class Symptoms {
 public:
  explicit Symptoms(const Pipeline& pipeline) : pipeline_(pipeline) {}

  void add(const Record& record, const RawRecord& raw) {
    if (record.kind == RecordKind::Filtered) return;
    ++records_;
    if (record.kind == RecordKind::Invalid) {
      Fault& fault = faults_[std::string(record.cause)];
      if (fault.count++ == 0) fault.example = describeFault(record, raw);
    }
    if (record.kind != RecordKind::Event) return;
    ++events_;
    keys_.emplace(record.key);
    if (record.id) {
      const auto [first, isNew] = ids_.insert(*record.id);
      if (!isNew) ++(first->fingerprint == record.id->fingerprint ? duplicates_ : conflicts_);
    }
    if (!record.arrival) return;
    ++arrivals_;
    if (*record.eventTime > *record.arrival + pipeline_.watermark.maxFuture) ++early_;
  }

  void report(std::vector<Problem>& problems) const {
    const auto add = [&](std::string setting, std::string text) {
      problems.push_back({std::move(setting), std::move(text)});
    };
    for (const auto& [cause, fault] : faults_) {
      if (fault.count * 50 < records_) continue;
      add(settingOf(cause),
          fmt::format("{} would be invalid. {}", share(fault.count), fault.example));
    }
    if (conflicts_ * 50 > events_ || duplicates_ * 2 > events_) {
      add("fields.id", fmt::format("{} repeat an earlier id, and would not be counted. If they are "
                                   "different events, choose another id, or none.",
                                   share(conflicts_ + duplicates_)));
    }
    if (early_ * 10 > events_) {
      add("fields.arrival_time",
          fmt::format(
              "{} arrive before they happen, and would be quarantined. The two times may be "
              "swapped, or in different time zones.",
              share(early_)));
    }
    const std::string& arrival = pipeline_.fields.arrivalTime;
    if (events_ > 0 && arrivals_ == 0 && !arrival.empty() &&
        arrival != FieldSettings().arrivalTime) {
      add("fields.arrival_time",
          fmt::format("No sampled record has a time in \"{}\".", printable(arrival)));
    }
    if (events_ >= 200 && std::ssize(keys_) * 2 > events_) {
      add("fields.keys",
          fmt::format("{} have a key of their own, so most results would hold one event.",
                      share(std::ssize(keys_))));
    }
  }

 private:
  struct Fault {
    std::int64_t count = 0;
    std::string example;
  };

  [[nodiscard]] std::string share(std::int64_t count) const {
    return fmt::format("{} of {}", describeCount(count), countOf(records_, "sampled record"));
  }

  [[nodiscard]] std::string settingOf(const std::string& cause) const {
    const FieldSettings& fields = pipeline_.fields;
    const auto isAbout = [&](const std::string& name) {
      return cause.starts_with("field \"" + name + '"');
    };
    if (isAbout(fields.eventTime)) return "fields.event_time";
    if (isAbout(fields.amount)) return "fields.amount";
    if (std::ranges::any_of(fields.id, isAbout)) return "fields.id";
    return std::ranges::any_of(fields.keys, isAbout) ? "fields.keys" : "";
  }

  const Pipeline& pipeline_;
  std::int64_t records_ = 0;
  std::int64_t events_ = 0;
  std::int64_t duplicates_ = 0;
  std::int64_t conflicts_ = 0;
  std::int64_t arrivals_ = 0;
  std::int64_t early_ = 0;
  std::map<std::string, Fault> faults_;
  absl::flat_hash_set<HashedId, ById, ById> ids_;
  absl::flat_hash_set<std::string> keys_;
};

}  // namespace

SamplePreview previewRecords(const SampledRecords& records, const Conventions& further,
                             const Pipeline& pipeline, std::size_t mostRows) {
  SamplePreview preview{.records = std::ssize(records.raw)};
  FieldCheck fields(pipeline, records.dialect);
  fields.add(records.raw);
  preview.problems = fields.problems();

  Dialect dialect = records.dialect;
  if (further.dateOrder != DateOrder::Unknown) dialect.conventions.dateOrder = further.dateOrder;
  if (further.decimalMark != DecimalMark::Unknown)
    dialect.conventions.decimalMark = further.decimalMark;
  ConventionCheck conventions(pipeline, dialect);
  conventions.add(records.raw);
  dialect.conventions = conventions.found();
  for (Problem& doubt : conventions.doubts()) preview.problems.push_back(std::move(doubt));

  Decoder decoder(pipeline, dialect);
  TextArena text;
  Symptoms symptoms(pipeline);
  for (const RawRecord& raw : records.raw) {
    const Record record = decoder.decode(raw, text);
    if (preview.rows.size() < mostRows)
      preview.rows.push_back(rowOf(record, raw, decoder.asJson(raw)));
    if (record.kind == RecordKind::Invalid) ++preview.invalid;
    if (record.kind == RecordKind::Filtered) ++preview.filtered;
    symptoms.add(record, raw);
  }
  addComputed(preview.rows, records, pipeline, dialect);
  // What stops a run is the cause of most symptoms.
  if (preview.problems.empty()) symptoms.report(preview.problems);
  for (std::string& notice : fields.notices("the sample"))
    preview.problems.push_back({"", std::move(notice)});
  if (preview.filtered > 0 && preview.filtered == preview.records)
    preview.problems.push_back({"fields.filter", "The filter leaves out every sampled record."});
  return preview;
}

}  // namespace tidemark
