#include <algorithm>
#include <array>

#include "engine/domain/batch.h"
#include "engine/format/field_reader.h"
#include "tests/fuzz/fuzzing.h"

// A reader that has learnt the shapes of earlier lines must read what a new one reads.
void tidemark::fuzz::tryInput(std::string_view input) {
  constexpr std::size_t kSlots = 4;
  const std::vector<std::string> names{"", "event_id", "a.b", "a"};
  const std::unique_ptr<FieldReader> practised = makeJsonReader(names);
  while (!input.empty()) {
    const std::size_t size = std::min(input.find('\n'), input.size());
    const std::string padded = std::string(input.substr(0, size)).append(Batch::kPadding, '"');
    const std::string_view record = std::string_view(padded).substr(0, size);
    input.remove_prefix(std::min(size + 1, input.size()));

    TextArena text;
    std::array<FieldValue, kSlots> expected;
    std::array<FieldValue, kSlots> found;
    const std::string_view cause = makeJsonReader(names)->read(record, expected, text);
    require(practised->read(record, found, text) == cause);
    for (Slot slot = 0; slot < kSlots && cause.empty(); ++slot) {
      require(found[slot].kind == expected[slot].kind && found[slot].text == expected[slot].text);
      if (expected[slot].kind == FieldValue::Kind::Absent) continue;
      const std::string_view glanced = practised->glance(record, slot);
      require(glanced.empty() || glanced == expected[slot].text);
      require(practised->mayHold(record, slot));
    }
  }
}
