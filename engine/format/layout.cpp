#include "engine/format/layout.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "engine/base/text.h"
#include "engine/format/csv/csv_layout.h"
#include "engine/format/dump/envelope.h"
#include "engine/format/json/json_layout.h"

namespace tidemark {
namespace {

using namespace std::string_view_literals;
using Lines = std::vector<std::string_view>;

constexpr std::size_t kLinesToJudge = 100;

struct ForeignForm {
  std::string_view magic;
  std::string_view name;
  std::string_view remedy = kExportAnother;
  std::size_t offset = 0;
};
constexpr std::string_view kFromUtf32 = "Convert it with: iconv -f UTF-32 -t UTF-8";
constexpr auto kForeignForms = std::to_array<ForeignForm>({
    {"\xFF\xFE\0\0"sv, "UTF-32 text", kFromUtf32},
    {"\0\0\xFE\xFF"sv, "UTF-32 text", kFromUtf32},
    {"\xFD\x37zXZ", "compressed with xz", "Uncompress it with: xz -d"},
    {"BZh", "compressed with bzip2", "Uncompress it with: bzip2 -d"},
    {"\x04\x22\x4D\x18", "compressed with LZ4", "Uncompress it with: lz4 -d"},
    {"\x1F\x8B", "compressed twice", "Uncompress it once."},
    {"7z\xBC\xAF", "a 7z archive", "Unpack it."},
    {"ustar", "a tar archive", "Unpack it with: tar -xf", 257},

    {"Obj\x01", "an Avro file that is compressed as a whole", "Uncompress it first."},
    {"ORC", "an ORC file"},
    {"ARROW1", "an Arrow file"},
    {"PK\x03\x04", "a zip archive or an xlsx workbook", "Unzip it, or save the sheet as CSV."},
    {"\xD0\xCF\x11\xE0", "an xls workbook", "Save the sheet as CSV."},
    {"SQLite format 3\0"sv, "an SQLite database"},
});

// The first lines that are not blank, trimmed.
Lines firstLines(std::string_view text) {
  Lines lines;
  while (!text.empty() && lines.size() < kLinesToJudge) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (!trimmed(line).empty()) lines.push_back(trimmed(line));
  }
  return lines;
}

bool namesParent(const Pipeline& pipeline) {
  const FieldSettings& fields = pipeline.fields;
  std::vector<std::string_view> texts{
      fields.eventTime, fields.amount,    fields.distinct, fields.arrivalTime,
      fields.partition, fields.heartbeat, fields.filter,   pipeline.schemaVersionField};
  texts.insert(texts.end(), fields.id.begin(), fields.id.end());
  texts.insert(texts.end(), fields.keys.begin(), fields.keys.end());
  for (const auto& [name, text] : pipeline.computed) texts.emplace_back(text);
  for (const Measure& measure : pipeline.measures) texts.emplace_back(measure.text);
  for (const auto& [version, settings] : pipeline.versionOverrides) {
    for (const auto& [key, value] : settings) texts.emplace_back(value);
  }
  return std::ranges::any_of(
      texts, [](std::string_view text) { return text.find("_parent.") != std::string_view::npos; });
}

}  // namespace

void refuseForeignForms(std::string_view head, const std::string& file) {
  if (head.starts_with(kByteOrderMark)) head.remove_prefix(kByteOrderMark.size());
  if (head.starts_with("%PDF-")) refuseForm(file, "a PDF document");
  for (const std::string_view markup : {"<?xml", "<!DOCTYPE", "<!doctype", "<html"}) {
    if (head.starts_with(markup)) refuseForm(file, "XML or HTML");
  }
  const bool likeWebLog = head.starts_with("#Software:") || head.starts_with("#Version:") ||
                          head.starts_with("#Fields:");
  if (likeWebLog) refuseForm(file, "a W3C extended log", "Convert it to CSV.");
  if (head.starts_with("PAR1") && std::ranges::any_of(head.substr(0, 64), isControlByte)) {
    const auto quoted = [](const std::filesystem::path& path) {
      return '\'' + absl::StrReplaceAll(path.string(), {{"'", "''"}}) + '\'';
    };
    const std::string query =
        fmt::format("copy (from read_parquet({})) to {}", quoted(file), quoted(file + ".csv"));
    const bool isPlain = query.find_first_of("\"$`\\!") == std::string::npos;
    refuseForm(file, "a Parquet file",
               "Turn it into CSV, with its decimals exact: duckdb -c " +
                   (isPlain ? '"' + query + '"' : asShellWord(query)));
  }
  for (const ForeignForm& form : kForeignForms) {
    if (!head.substr(std::min(form.offset, head.size())).starts_with(form.magic)) continue;
    // A CSV header may begin with PAR1, too.
    if (std::ranges::any_of(head.substr(0, form.offset + 64), isControlByte)) {
      refuseForm(file, form.name, form.remedy);
    }
  }
}

void refuseForm(const std::string& file, std::string_view form, std::string_view remedy) {
  throw Error("{} is {}, which Tidemark does not read. {}", file, form, remedy);
}

std::optional<Layout> judgeHead(std::string_view text, Head head, const Pipeline& pipeline,
                                const std::string& file) {
  std::size_t start = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  // The console consumer prints its warnings before any record.
  while (text.substr(start).starts_with("Option --") ||
         text.substr(start).starts_with("Warning: --")) {
    start = std::min(text.find('\n', start), text.size() - 1) + 1;
  }
  const Lines lines = firstLines(text.substr(start));
  const bool tooShort = lines.empty() || (lines.size() == 1 && !isObjectLine(lines[0]) &&
                                          !hasConsumerLabel(lines[0]));
  if (tooShort && head != Head::Complete) return std::nullopt;
  std::optional<Layout> layout;
  if (lines.empty()) {
    layout.emplace();
  } else if (const auto labels = consumerEnvelopeOf(lines); labels != Dialect::Envelope::None) {
    layout.emplace().dialect.envelope = labels;
  } else {
    layout = jsonLayout(text.substr(start), lines, "");
    if (!layout) return csvLayout(text, head, pipeline.fields, file);
    const Lines records = firstRecords(text.substr(start), *layout, kLinesToJudge);
    // The first record tells whether they are wrapped, so all of it must be in hand.
    const bool firstIsWhole = records.size() > 1 || (!records.empty() && isObjectLine(records[0]));
    if (!firstIsWhole && head != Head::Complete) return std::nullopt;
    layout->dialect.envelope = jsonEnvelopeOf(records, pipeline.fields);
    // In a dump, the list is in each payload.
    const std::string& path = pipeline.source.records;
    if (!path.empty() && layout->dialect.envelope == Dialect::Envelope::None) {
      if (namesParent(pipeline)) {
        layout->dialect.itemPath = path;
      } else {
        layout = jsonLayout(text.substr(start), lines, path);
      }
    }
  }
  layout->body.offset = static_cast<std::int64_t>(start);
  layout->body.line += std::ranges::count(text.substr(0, start), '\n');
  return layout;
}

std::string describeForm(const Dialect& dialect) {
  if (dialect.envelope == Dialect::Envelope::Journal) return "a recording of a store";
  if (dialect.envelope != Dialect::Envelope::None) return "a dump of a Kafka topic";
  if (dialect.framing == Dialect::Framing::Lengths) return "an Avro file";
  if (dialect.syntax == Dialect::Syntax::Json) {
    if (dialect.framing == Dialect::Framing::Lines) return "JSON Lines";
    return dialect.framing == Dialect::Framing::List ? "a JSON list" : "JSON objects";
  }
  switch (dialect.separator) {
    case ',': return "CSV";
    case ';': return "CSV with semicolons";
    case '\t': return "CSV with tabs";
    default: return "CSV with " + printable({&dialect.separator, 1});
  }
}

}  // namespace tidemark
