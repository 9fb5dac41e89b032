#include "engine/format/avro/avro_container.h"
#include "tests/fuzz/binary_record.h"
#include "tests/fuzz/framing.h"

namespace tidemark::fuzz {
namespace {

constexpr std::string_view kEveryAvroType = R"({"type":"record","name":"R","fields":[
  {"name":"id","type":["null","string","float","double","boolean","bytes",
    {"type":"enum","name":"E","symbols":["A","B"]}, {"type":"int","logicalType":"date"},
    {"type":"long","logicalType":"timestamp-micros"},
    {"type":"fixed","name":"F","size":16,"logicalType":"uuid"}]},
  {"name":"sum","type":{"type":"bytes","logicalType":"decimal","precision":9,"scale":2}},
  {"name":"tags","type":{"type":"map","values":{"type":"int","logicalType":"time-millis"}}},
  {"name":"list","type":{"type":"array","items":["null","R"]}},
  {"name":"next","type":["null","R"]}]})";

std::string unpacked(std::string_view file, std::size_t step) {
  const std::unique_ptr<Decompressor> unpacker = makeAvroUnpacker();
  std::string content;
  std::array<char, 512> room{};
  for (std::string_view part; unpacker->failure().empty();) {
    if (part.empty()) file.remove_prefix((part = file.substr(0, step)).size());
    const bool isLast = part.empty();
    const std::size_t count = unpacker->unpack(part, room);
    if (count == 0 && isLast) break;
    content.append(room.data(), count);
  }
  return content;
}

}  // namespace

void tryInput(std::string_view input) {
  if (!input.starts_with(kAvroFileMagic))
    return tryBinaryRecord(input, SchemaText::Format::Avro, kEveryAvroType);
  const std::string content = unpacked(input, input.size());
  require(content == unpacked(input, 1 + (input.size() % 7)));
  const std::optional<Layout> layout = content.empty() ? std::nullopt : avroLayout(content);
  if (!layout) return;
  BinaryReader reader(layout->dialect.schemas);
  for (const std::string_view frame : recordsOf(content, *layout, content.size())) {
    require(reader.load({{frame.data() + kAvroFrameHeaderBytes, frame.size()}}));
    std::ignore = reader.asJson();
  }
}

}  // namespace tidemark::fuzz
