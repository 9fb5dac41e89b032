#include "engine/format/bytes/transcoder.h"
#include "engine/format/field_reader.h"
#include "tests/fuzz/framing.h"

void tidemark::fuzz::tryInput(std::string_view input) {
  std::string text;
  Transcoder().convert(input, true, text);
  std::string inPieces;
  Transcoder transcoder;
  for (std::size_t at = 0; at < input.size(); ++at) {
    transcoder.convert(input.substr(at, 1), at + 1 == input.size(), inPieces);
  }
  require(inPieces == text);

  std::unique_ptr<FieldReader> reader;
  forEachRecord(text, {}, [&](const Dialect& dialect, std::string_view record) {
    if (dialect.syntax != Dialect::Syntax::Csv) return;
    if (!reader) reader = makeCsvReader({"", "event_id", "amount"}, dialect);
    std::vector<FieldValue> values(3);
    TextArena arena;
    const bool read = reader->read(record, values, arena).empty();
    const std::string_view glanced = reader->glance(record, 2);
    require(!read || glanced.empty() || glanced == values[2].text || dialect.windows1252);
  });
}
