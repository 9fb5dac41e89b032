#include "tests/support/input/reading.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <ostream>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
#include "engine/domain/key.h"
#include "engine/source/partition_merge.h"

namespace tidemark::test {

void PrintTo(const Seen& seen, std::ostream* out) {
  *out << fmt::format("line {} at {}: {} {}", seen.line,
                      seen.arrival ? std::to_string(*seen.arrival) : "no time",
                      printable(seen.bytes, 160), seen.cause);
}

std::string order(std::string_view id, std::int64_t time, std::optional<std::int64_t> arrival) {
  const auto iso = [](std::int64_t at) { return formatIso(kMorning + std::chrono::seconds(at)); };
  return fmt::format(
      R"({{"event_id":"{}","event_time":"{}","tenant":"acme","region":"eu","amount":1{}}})"
      "\n",
      id, iso(time), arrival ? fmt::format(R"(,"arrival_time":"{}")", iso(*arrival)) : "");
}

std::string gzipped(std::string_view text) {
  const Scratch scratch;
  gzFile file = gzopen(scratch.path("packed").c_str(), "wb1");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  return contentOf(scratch.path("packed"));
}

std::string replaced(std::string text, char from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, 1, to);
  }
  return text;
}

std::vector<std::string> idsOf(const std::vector<Seen>& records) {
  std::vector<std::string> ids(records.size());
  std::ranges::transform(records, ids.begin(), &Seen::id);
  return ids;
}

std::vector<std::optional<std::int64_t>> arrivalsOf(const std::vector<Seen>& records) {
  std::vector<std::optional<std::int64_t>> arrivals(records.size());
  std::ranges::transform(records, arrivals.begin(), &Seen::arrival);
  return arrivals;
}

Reading::Reading(const std::vector<std::string>& settings) {
  context_.pipeline = std::make_shared<VersionedPipeline>();
  context_.scratchDirectory = scratch_.path();
  set(settings);
}

void Reading::set(const std::vector<std::string>& settings) {
  context_.pipeline = std::make_shared<VersionedPipeline>(
      VersionedPipeline{context_.pipeline->version + 1, withOverrides(pipeline(), settings)});
}

std::vector<Seen> Reading::run(std::string_view content, std::size_t most) {
  Recording recording(scratch_.write("orders", content), keepOpen);
  std::vector<Seen> records;
  apply(*start(recording), records, most);
  return records;
}

std::string Reading::refusal(std::string_view content) {
  try {
    Recording(scratch_.write("orders", content), keepOpen).checkFields(pipeline(), false);
    run(content);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

std::unique_ptr<Source> Reading::start(Recording& recording) {
  return recording.start(context_);
}

void Reading::apply(Source& source, std::vector<Seen>& into, std::size_t most) {
  while (into.size() < most && !source.ended()) {
    if (const std::optional<Delivery> delivery = source.next(std::chrono::seconds(1))) {
      apply(*delivery, std::min(delivery->batch->raw.size(), most - into.size()), into);
    }
  }
  for (std::string& notice : source.takeNotices()) notices.push_back(std::move(notice));
}

void Reading::apply(const Delivery& delivery, std::size_t count, std::vector<Seen>& into) {
  const Batch& batch = *delivery.batch;
  for (std::size_t i = 0; i < count; ++i) {
    const Record& record = batch.records[i];
    Seen& seen = into.emplace_back(Seen{.id = std::string(record.eventId),
                                        .line = batch.raw[i].line,
                                        .bytes = std::string(batch.raw[i].bytes),
                                        .cause = std::string(record.cause),
                                        .time = record.eventTime,
                                        .key = describeKey(record.key),
                                        .amount = record.amount ? record.amount->toString() : "",
                                        .partition = std::string(record.partition)});
    if (record.arrival) seen.arrival = (*record.arrival - kMorning) / std::chrono::seconds(1);
    context_.clock = std::max(context_.clock, record.arrival);
  }
  if (count > 0) remember({*batch.source, delivery.positionAfter(count)});
  if (count < batch.raw.size()) return;
  for (const SourceEvent& event : delivery.events) {
    if (std::holds_alternative<EndOfInput>(event)) inputEnds.push_back(into.size());
    if (const auto* update = std::get_if<SourceUpdate>(&event)) remember(update->source);
  }
}

void Reading::remember(const StoredSource& source) {
  std::vector<StoredSource>& stored = context_.stored;
  const auto place =
      std::ranges::lower_bound(stored, source.info.id, {}, [](auto& one) { return one.info.id; });
  if (place == stored.end() || place->info.id != source.info.id) {
    stored.insert(place, source);
  } else {
    place->position = source.position;
  }
}

}  // namespace tidemark::test
