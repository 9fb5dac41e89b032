#include "engine/runtime/recorder.h"

#include <absl/strings/escaping.h>

#include <ostream>

#include "engine/base/packing.h"
#include "engine/base/text.h"
#include "engine/config/job_settings.h"
#include "engine/config/topic_list.h"
#include "engine/domain/message_context.h"
#include "engine/format/schema/schema_resolver.h"
#include "engine/kafka/topic_copy.h"
#include "engine/output/row_writer.h"
#include "engine/store/catalog.h"
#include "engine/store/journal.h"
#include "engine/store/reader_pool.h"

namespace tidemark {
namespace {

// As kcat writes a key and headers, unless that would lose something.
void appendContext(std::string& line, std::string_view packed) {
  const MessageContext context = MessageContext::of(packed);
  bool isExact = context.parent.empty();
  const auto spell = [&](std::optional<std::string_view> text) {
    std::string json = text ? "" : "null";
    if (text) appendJsonString(json, *text);
    isExact &= isUtf8(text.value_or(""));
    return json;
  };
  std::string readable = "\"key\":" + spell(context.key) + ",\"headers\":[";
  for (const auto& [name, value] : context.headers) {
    readable += (readable.ends_with('[') ? "" : ",") + spell(name) + ',' + spell(value);
  }
  line += isExact ? readable + "],"
                  : R"("tidemark_context":")" + absl::Base64Escape(std::string(packed)) + "\",";
}

// The rest of a record's line.
void appendRecorded(std::string& line, const RawRecord& raw) {
  const auto out = std::back_inserter(line);
  if (raw.hasOffset()) {
    fmt::format_to(out, R"("partition":{},"offset":{},"ts":{},)", raw.partition, raw.offset,
                   raw.timestamp ? toMillis(*raw.timestamp) : -1);
  } else {
    fmt::format_to(out, R"("line":{},)", raw.line);
  }
  if (raw.contextSize > 0) appendContext(line, raw.context());
  if (raw.marks() != 0) fmt::format_to(out, R"("defect":{},)", raw.marks());
  if (raw.defect == Defect::Tombstone) {
    line += R"("payload":null)";
  } else if (isUtf8(raw.bytes)) {
    appendJsonString(line += R"("payload":)", raw.bytes);
  } else {
    appendJsonString(line += R"("payload_base64":)", absl::Base64Escape(std::string(raw.bytes)));
  }
  line += "}\n";
}

void writeRecorded(std::ostream& out, std::string& lines) {
  out << lines;
  finishOutput(out);
  lines.clear();
}

class JournalRecorder {
 public:
  JournalRecorder(TimeRange arrivals, const RunObserver& observer)
      : arrivals_(arrivals), observer_(observer) {}

  void add(Database& db, BlockId id) {
    readBlock(db, id, block_);
    if (block_.header.kind == BlockKind::EndOfInput) inputEnded_ = records_ > 0;
    for (std::size_t at = 0; at < block_.raw.size(); ++at) {
      const std::optional<Time> arrival = block_.arrivals[at];
      if (!arrivals_.contains(arrival.value_or(kDistantPast))) continue;
      introduce(db);
      lines_ += R"({"arrival":)" + (arrival ? std::to_string(toMillis(*arrival)) : "null") + ',';
      appendRecorded(lines_, block_.raw[at]);
      ++records_;
    }
  }

  [[nodiscard]] std::string& lines() { return lines_; }
  [[nodiscard]] std::int64_t records() const { return records_; }

 private:
  // What a record of this block needs before it. The last end of input is left to `run`.
  void introduce(Database& db) {
    const BlockHeader& header = block_.header;
    if (std::exchange(inputEnded_, false)) lines_ += "{\"end_of_input\":true}\n";
    if (std::exchange(source_, header.source) != header.source) {
      appendJsonString(lines_ += R"({"source":)", sourceInfo(db, source_).name);
      appendJsonString(lines_ += R"(,"dialect":)",
                       absl::Base64Escape(pack(storedDialect(db, source_))));
      lines_ += "}\n";
    }
    const std::int64_t before = std::exchange(pipeline_, header.pipelineVersion);
    if (before == 0 || before == pipeline_) return;
    observer_.tell(fmt::format(
        "The pipeline was changed after {}. A replay has one pipeline, so some fates may differ; "
        "`tidemark audit` shows the change.",
        countOf(records_, "record")));
  }

  const TimeRange arrivals_;
  const RunObserver& observer_;
  Block block_;
  std::string lines_ = "{\"tidemark_journal\":1}\n";
  std::int64_t records_ = 0;
  SourceId source_ = 0;
  std::int64_t pipeline_ = 0;
  bool inputEnded_ = false;
};

}  // namespace

std::int64_t recordTopic(const SourceSettings& source, const RecordingPlan& plan,
                         const std::atomic<bool>& stop, const RunObserver& observer) {
  std::int64_t records = 0;
  try {
    SchemaResolver resolver(source);
    resolver.waitOutOutages(
        [&](const std::string& problem) { observer.tell(describeRegistryWait(problem)); });
    TopicCopy copy(source, stop);
    std::ostream& out = plan.open();
    std::string lines;
    const TopicList topics(source.topic);
    std::set<std::string, std::less<>> written;  // the ids of schemas
    const auto take = [&](std::span<const RawRecord> raws) {
      for (RawRecord raw : raws) {
        lines.append(R"({"topic":")").append(topics.topicOf(raw.partition)).append("\",");
        // With the first record that uses it, so that a replay needs no registry.
        if (const SchemaText* schema = resolver.resolve(raw, stop);
            schema != nullptr && written.insert(schema->id).second)
          lines.append(R"("tidemark_schema":")")
              .append(absl::Base64Escape(pack(*schema)))
              .append("\",");
        raw.partition = topics.partitionOf(raw.partition);
        appendRecorded(lines, raw);
      }
      writeRecorded(out, lines);
      records += std::ssize(raws);
      if (observer.progress) observer.progress({.stage = "Recording", .records = records});
    };
    copy.visit(plan.range, plan.untilEnd, stop, take,
               std::bind_front(&RunObserver::tell, &observer));
  } catch (const Cancelled&) {
    return records;
  }
  return records;
}

std::int64_t recordJournal(const std::filesystem::path& store, const RecordingPlan& plan,
                           const std::atomic<bool>& stop, const RunObserver& observer) {
  return ReaderPool(store).read([&](Database& db) {
    requireRawRecords(currentPipeline(db).pipeline, "A recording of the store");
    const std::vector<BlockId> blocks = allBlocks(db);
    std::ostream& out = plan.open();
    JournalRecorder recorder(plan.range, observer);
    for (std::size_t at = 0; at < blocks.size() && !stop; ++at) {
      recorder.add(db, blocks[at]);
      writeRecorded(out, recorder.lines());
      const double done = static_cast<double>(at + 1) / static_cast<double>(blocks.size());
      if (observer.progress) observer.progress({"Recording", done, recorder.records()});
    }
    writeRecorded(out, recorder.lines());
    return recorder.records();
  });
}

}  // namespace tidemark
