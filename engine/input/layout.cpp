#include "engine/input/layout.h"

#include <algorithm>
#include <array>

#include "engine/input/csv_syntax.h"
#include "engine/model/error.h"
#include "engine/model/text.h"

namespace tidemark {
namespace {

using namespace std::string_view_literals;
using Lines = std::vector<std::string_view>;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kSeparators = ",;\t|";
constexpr std::size_t kLinesToJudge = 100;
constexpr std::size_t kMostColumns = 100'000;

struct ForeignForm {
  std::string_view magic;
  std::string_view name;
  std::string_view remedy;
};
constexpr std::string_view kExport = "Export it as JSON Lines or CSV.";
constexpr std::string_view kConvert = "Convert it with: iconv -f UTF-16 -t UTF-8";
constexpr std::array<ForeignForm, 10> kForeignForms{{
    {"\xFF\xFE", "UTF-16 text", kConvert},
    {"\xFE\xFF", "UTF-16 text", kConvert},
    {"\x28\xB5\x2F\xFD", "compressed with zstd", "Uncompress it with: zstd -d"},
    {"\xFD\x37zXZ", "compressed with xz", "Uncompress it with: xz -d"},
    {"BZh", "compressed with bzip2", "Uncompress it with: bzip2 -d"},
    {"PAR1", "a Parquet file", kExport},
    {"Obj\x01", "an Avro file", kExport},
    {"PK\x03\x04", "a zip archive or an xlsx workbook", "Unzip it, or save the sheet as CSV."},
    {"\xD0\xCF\x11\xE0", "an xls workbook", "Save the sheet as CSV."},
    {"SQLite format 3\0"sv, "an SQLite database", kExport},
}};

[[noreturn]] void refuseForm(const std::string& file, std::string_view form,
                             std::string_view remedy) {
  throw Error("{} is {}, which Tidemark does not read. {}", file, form, remedy);
}

bool isControlByte(char byte) {
  return static_cast<unsigned char>(byte) < ' ' && byte != '\t' && byte != '\r' && byte != '\n';
}

void refuseForeignForms(std::string_view head, const std::string& file) {
  // A CSV header may begin with PAR1, too.
  const std::string_view start = head.substr(0, 32);
  if (std::ranges::none_of(start, isControlByte) && isUtf8(start)) return;
  for (const ForeignForm& form : kForeignForms) {
    if (head.starts_with(form.magic)) refuseForm(file, form.name, form.remedy);
  }
  if (head.size() >= 4 && head[0] != '\0' && head[1] == '\0' && head[2] != '\0' &&
      head[3] == '\0') {
    refuseForm(file, "UTF-16 text", "Convert it with: iconv -f UTF-16LE -t UTF-8");
  }
}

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

bool isObjectLine(std::string_view line) {
  return line.starts_with('{') && line.ends_with('}') && trimmed(line.substr(1)).starts_with('"');
}

// The first line may be a bad one, so the lines after it have a say.
bool isJsonLines(const Lines& lines, const std::string& file) {
  constexpr std::string_view kFromArray = "Write one object a line with: jq -c '.[]'";
  const std::string_view first = lines[0];
  const std::string_view second = lines.size() > 1 ? lines[1] : "";
  const std::size_t objects = std::ranges::count_if(lines, isObjectLine);
  if (isObjectLine(first) || objects * 4 > lines.size() * 3) return true;
  if (first.starts_with('[') && !(first.ends_with(']') && isObjectLine(second))) {
    const std::string_view inside = first == "[" ? second : trimmed(first.substr(1));
    if (inside.starts_with('{') || inside == "]") refuseForm(file, "one JSON array", kFromArray);
  }
  if (first.starts_with('{') && !isObjectLine(second) &&
      (second.starts_with('"') || first.ends_with('[') || second.starts_with(','))) {
    refuseForm(file, "pretty-printed JSON", "Write one object a line with: jq -c .");
  }
  return first.starts_with('{') || (objects > 0 && objects * 2 + 1 >= lines.size());
}

// The one that makes the most columns; of two such, the one that the next row agrees with.
char chooseSeparator(std::string_view table) {
  char best = kSeparators[0];
  std::pair<std::size_t, bool> bestScore;
  for (const char separator : kSeparators) {
    const RowShape header = measureRow(table, separator);
    const RowShape next = measureRow(table.substr(header.length), separator);
    const std::pair score(header.cells, next.cells == header.cells);
    if (header.isWellFormed() && score > bestScore) {
      best = separator;
      bestScore = score;
    }
  }
  return best;
}

void refuseOddHeader(std::string_view header, const RowShape& shape, const std::string& file) {
  if (std::ranges::any_of(header, isControlByte)) {
    refuseForm(file, "binary data, or text that is not UTF-8", kExport);
  }
  if (!shape.isWellFormed()) {
    throw Error("The header of {} has a quote out of place. Correct its first line.", file);
  }
  if (shape.cells > kMostColumns || header.size() > kMaxRecordBytes) {
    throw Error("The first line of {} is too long for a CSV header, and is not JSON. {}", file,
                kExport);
  }
}

// `table` is the end of `head`, from the header on. Nothing if the header may go on.
std::optional<Layout> csvLayout(std::string_view head, std::string_view table, bool complete,
                                const std::string& file) {
  const bool open = std::ranges::any_of(kSeparators, [&](char separator) {
    return measureRow(table, separator).end == CellEnd::OpenQuote;
  });
  if (open && !complete) return std::nullopt;
  Layout layout{{.syntax = Dialect::Syntax::Csv, .separator = chooseSeparator(table)}};
  const RowShape shape = measureRow(table, layout.dialect.separator);
  refuseOddHeader(table.substr(0, shape.length), shape, file);
  while (layout.dialect.columns.size() < shape.cells) {
    layout.dialect.columns.push_back(takeCell(table, layout.dialect.separator).unescaped());
  }
  head.remove_suffix(table.size());
  layout.body = {std::ssize(head), 1 + std::ranges::count(head, '\n')};
  return layout;
}

// Nothing if it takes more than `head` to tell, which `complete` rules out.
std::optional<Layout> judgeHead(std::string_view head, bool complete, const std::string& file) {
  const std::size_t start = head.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  Layout json{.body = {.offset = static_cast<std::int64_t>(start)}};
  const Lines lines = firstLines(head.substr(start));
  if (lines.empty()) return complete ? std::optional(json) : std::nullopt;
  if (lines.size() == 1 && lines[0].find('\r') != std::string_view::npos && complete) {
    refuseForm(file, "text whose lines end in CR alone", R"(Convert it with: tr '\r' '\n')");
  }
  if (lines.size() == 1 && !complete && !isObjectLine(lines[0])) return std::nullopt;
  if (isJsonLines(lines, file)) return json;
  const std::size_t lineBefore = head.rfind('\n', lines[0].data() - head.data());
  const std::size_t header = lineBefore == std::string_view::npos ? start : lineBefore + 1;
  return csvLayout(head, head.substr(header), complete, file);
}

}  // namespace

Layout recogniseLayout(InputBuffer& buffer, bool keepOpen, const StopFlag& stop) {
  const std::string& file = buffer.file().name();
  while (true) {
    if (!buffer.fill(stop) && !buffer.ended()) continue;
    std::string_view head = buffer.view();
    refuseForeignForms(head, file);
    const bool full = head.size() > kMaxRecordBytes;
    if (!full && (keepOpen || !buffer.ended())) head = head.substr(0, head.rfind('\n') + 1);
    if (auto layout = judgeHead(head, full || buffer.ended(), file)) return *layout;
  }
}

}  // namespace tidemark
