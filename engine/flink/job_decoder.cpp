#include "engine/flink/job_decoder.h"

namespace tidemark {
namespace {

// A held record, with what is said of it, must still be a message that Tidemark reads whole.
constexpr std::size_t kMostBytesOfMessage = kMaxRecordBytes - (std::size_t{1} << 20);

// The plan has the schema of that file.
SourceSettings withoutSchemaFile(SourceSettings source) {
  source.schema.clear();
  return source;
}

Dialect dialectThrough(SchemaResolver& resolver, Dialect dialect) {
  for (const SchemaText* schema : dialect.schemas.all()) resolver.add(*schema);
  dialect.schemas = resolver.schemas();
  return dialect;
}

void setId(ItemHeader& header, const HashedId& id) {
  header.idHigh = id.high;
  header.idLow = id.low;
  header.fingerprint = id.fingerprint;
  header.hasId = true;
}

}  // namespace

JobDecoder::JobDecoder(const JobPlan& plan)
    : itemPath_(plan.pipeline.source.records),
      resolver_(withoutSchemaFile(plan.pipeline.source)),
      decoder_(plan.pipeline, dialectThrough(resolver_, plan.dialect)),
      rules_(plan.pipeline),
      grid_(plan.pipeline.window),
      text_(plan.pipeline) {}

std::span<const std::string> JobDecoder::decode(RawRecord origin, std::string_view context,
                                                std::optional<std::string_view> value, Time now) {
  origin.bytes = value.value_or("");
  if (!value) origin.defect = Defect::Tombstone;
  if (origin.bytes.size() + 2 * context.size() > kMostBytesOfMessage) {
    origin.defect = Defect::Oversize;
    origin.bytes = origin.bytes.substr(0, kKeptOfOversize);
    context = {};
  }
  origin.contextSize = context.size();
  batch_.bytes.assign(context).append(origin.bytes).append(Batch::kPadding, '\0');
  origin.pointAt(batch_.bytes.data());
  batch_.raw.assign(1, origin);
  batch_.text.clear();
  const StopFlag never = false;
  resolver_.resolveAndSplit(batch_, itemPath_, never);
  items_.clear();
  for (RawRecord& raw : batch_.raw) {
    Record record = decoder_.decode(raw, batch_.text);
    rules_.settle(record, raw, now);
    items_.push_back(itemOf(record, raw).toBytes());
  }
  return items_;
}

JobItem JobDecoder::itemOf(const Record& record, const RawRecord& raw) {
  JobItem item{.body = {.kind = record.kind,
                        .isFuture = rules_.isFuture(record),
                        .arrival = *record.arrival,
                        .eventTime = record.eventTime.value_or(Time()),
                        .key = record.key,
                        .amount = record.amount,
                        .measures = record.measures,
                        .cause = record.cause,
                        .partition = raw.partition,
                        .offset = raw.offset,
                        .timestamp = raw.timestamp,
                        .marks = raw.marks(),
                        .contextSize = raw.contextSize}};
  auto& [header, body] = item;
  const bool isLeftOut = record.kind == RecordKind::Filtered ||
                         (record.kind == RecordKind::Heartbeat && !body.isFuture);
  if (!isLeftOut) body.whole = raw.whole();
  header.idLow = static_cast<std::uint32_t>(raw.offset);
  header.route.low = raw.offset;
  if (!record.hasUsableTime() || body.isFuture) return item;
  header.reached = toMillis(std::min(body.eventTime, body.arrival));
  if (record.kind != RecordKind::Event) return item;
  header.windowEnd = toMillis(grid_.windowOf(body.eventTime).to);
  header.route = hash128(record.key);
  header.route.low ^= header.windowEnd;
  if (record.id) setId(header, *record.id);
  return item;
}

std::optional<std::string> JobDecoder::decodeCheck(std::string_view value) {
  const std::optional<IdCheck> check = text_.parseCheck(value);
  if (!check) return std::nullopt;
  JobItem item{.header = {.owner = check->owner,
                          .windowEnd = toMillis(check->windowKey.window.to),
                          .route = {.low = check->id.high}},
               .body = {.request = check->request, .entry = check->entry}};
  setId(item.header, check->id);
  return item.toBytes();
}

}  // namespace tidemark
