#include "engine/base/text.h"
#include "engine/output/row_writer.h"

namespace tidemark {
namespace {

class JsonWriter final : public RowWriter {
 public:
  using RowWriter::RowWriter;

  void put(std::string_view name, ValueKind kind, std::string_view text) override {
    if (kind == ValueKind::Absent) return;
    startMember(name);
    if (kind == ValueKind::Null) {
      line_ += "null";
    } else if (kind == ValueKind::Literal) {
      line_ += text;
    } else {
      appendJsonString(line_, text);
    }
  }

  void open(std::string_view name, Nest nest) override {
    startMember(name);
    line_ += nest == Nest::List ? '[' : '{';
    closers_ += nest == Nest::List ? ']' : '}';
  }

  bool nests() const override { return true; }

  void close() override {
    line_ += closers_.back();
    closers_.pop_back();
  }

 private:
  void startMember(std::string_view name) {
    if (line_.back() != '{' && line_.back() != '[') line_ += ',';
    if (closers_.ends_with(']')) return;
    appendJsonString(line_, name);
    line_ += ':';
  }

  void writeRow() override {
    line_ += "}\n";
    write(line_);
    line_ = "{";
  }

  std::string line_ = "{";
  std::string closers_;
};

}  // namespace

std::unique_ptr<RowWriter> makeJsonWriter(std::ostream& out) {
  return std::make_unique<JsonWriter>(out);
}

}  // namespace tidemark
