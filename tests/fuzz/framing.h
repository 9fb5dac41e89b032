#pragma once

#include <string>
#include <vector>

#include "engine/domain/batch.h"
#include "engine/format/layout.h"
#include "tests/fuzz/fuzzing.h"

namespace tidemark::fuzz {

// The records of `text` when it comes in `step` bytes at a time, up to a failure if there is one.
inline std::vector<std::string_view> recordsOf(std::string_view text, const Layout& layout,
                                               std::size_t step) {
  const std::unique_ptr<Framer> framer = makeFramer(layout.dialect, layout.body.nesting);
  std::vector<std::string_view> records;
  require(layout.body.offset <= std::ssize(text));
  text.remove_prefix(layout.body.offset);
  try {
    for (std::size_t inHand = step; !text.empty();) {
      const bool whole = inHand >= text.size();
      const Frame frame =
          framer->next(text.substr(0, inHand), whole ? Sequel::Nothing : Sequel::More);
      require(frame.recordLength <= frame.length && frame.length <= text.size());
      require(frame.length > 0 || !whole);
      if (frame.recordLength > 0) records.push_back(text.substr(0, frame.recordLength));
      text.remove_prefix(frame.length);
      inHand = frame.length > 0 ? step : inHand + step;
    }
  } catch (const FramingError&) {
    records.emplace_back();
  }
  return records;
}

// Calls `use(dialect, record)` for each record, after checking that they do not depend on how the
// bytes came in.
void forEachRecord(std::string_view text, const Pipeline& pipeline, auto use) {
  Layout layout;
  try {
    layout = judgeHead(text, Head::Complete, pipeline, "input").value();
  } catch (const Error&) {
    return;
  }
  const std::vector<std::string_view> records = recordsOf(text, layout, text.size());
  require(records == recordsOf(text, layout, 1 + text.size() % 7));
  for (const std::string_view record : records) {
    const std::string padded = std::string(record).append(Batch::kPadding, '"');
    use(layout.dialect, std::string_view(padded).substr(0, record.size()));
  }
}

}  // namespace tidemark::fuzz
