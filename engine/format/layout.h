#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/domain/dialect.h"
#include "engine/format/framer.h"

namespace tidemark {

// A place in a file's content where no record is under way.
struct LineStart {
  std::int64_t offset = 0;
  std::int64_t line = 1;
  Nesting nesting;

  static auto packed(auto& self) { return std::tie(self.offset, self.line, self.nesting); }
};

struct Layout {
  Dialect dialect;
  LineStart body;                    // past a byte order mark and a header
  std::vector<std::string> remarks;  // what to tell the user, each to follow the file's name
};

// How much there is of the start of an input.
enum class Head : std::uint8_t {
  Growing,
  Paused,   // a stream is silent, and its records should not wait
  Complete  // the whole input, or as much as is ever looked at
};

// Throws Error, naming the form, if `head` is the start of one that is not read.
void refuseForeignForms(std::string_view head, const std::string& file);

// Nothing if it takes more than `text` to tell, which Head::Complete rules out. The pipeline's
// names help to find a header.
[[nodiscard]] std::optional<Layout> judgeHead(std::string_view text, Head head,
                                              const Pipeline& pipeline, const std::string& file);

// "CSV with semicolons"
[[nodiscard]] std::string describeForm(const Dialect& dialect);

inline constexpr std::string_view kExportAnother = "Export it as JSON Lines or CSV.";
[[noreturn]] void refuseForm(const std::string& file, std::string_view form,
                             std::string_view remedy = kExportAnother);
[[nodiscard]] constexpr bool isControlByte(char byte) {
  return static_cast<unsigned char>(byte) < ' ' && byte != '\t' && byte != '\r' && byte != '\n';
}

}  // namespace tidemark
