#include "engine/format/avro/avro_container.h"

#include <algorithm>
#include <cstring>

#include "engine/base/text.h"
#include "engine/format/avro/avro_codecs.h"
#include "engine/format/avro/avro_cursor.h"
#include "engine/format/avro/avro_walker.h"

namespace tidemark {

namespace {

constexpr std::size_t kSyncBytes = 16;
constexpr std::int64_t kMostRecordsInBlock = 2'000'000;
constexpr std::size_t kLongestFramed = kLongestFrame - kAvroFrameHeaderBytes;

SchemaText avroSchemaOf(std::string_view json) {
  return {.format = SchemaText::Format::Avro, .parts = {{"", std::string(json)}}};
}

// Nothing until all of the frame is there.
std::optional<std::string_view> framedAtStart(std::string_view content) {
  if (content.size() < kAvroFrameHeaderBytes) return std::nullopt;
  std::uint32_t length = 0;
  std::memcpy(&length, content.data() + 1, sizeof length);
  content.remove_prefix(kAvroFrameHeaderBytes);
  return length <= content.size() ? std::optional(content.substr(0, length)) : std::nullopt;
}

class AvroUnpacker final : public Decompressor {
 public:
  std::size_t unpack(std::string_view& packed, std::span<char> into) override {
    if (given_ == out_.size()) {
      out_.clear();
      given_ = 0;
      in_.erase(0, std::exchange(used_, 0));
      in_.append(std::exchange(packed, {}));
      while (out_.size() < into.size() && failure_.empty() && step()) {
      }
    }
    const std::size_t count = out_.copy(into.data(), into.size(), given_);
    given_ += count;
    return count;
  }

  std::string_view name() const override { return "Avro"; }
  bool mayEndHere() const override {
    return schema_ && used_ == in_.size() && toSkip_ == 0 && !awaitsSync_;
  }
  // What came before the damage is given first.
  std::string_view failure() const override {
    return given_ < out_.size() ? std::string_view() : failure_;
  }

 private:
  // False if more bytes are needed.
  bool step() try {
    const std::size_t skipped = std::min(toSkip_, in_.size() - used_);
    toSkip_ -= skipped;
    used_ += skipped;
    if (used_ == in_.size()) return false;
    AvroCursor cursor(std::string_view(in_).substr(used_));
    if (awaitsSync_) {
      takeSync(cursor);
    } else if (cursor.rest().starts_with(kAvroFileMagic[0])) {  // which as a count is negative
      takeHeader(cursor);
    } else {
      takeBlock(cursor);
    }
    used_ = in_.size() - cursor.rest().size();
    return true;
  } catch (const AvroCursor::CutOff&) {
    if (in_.size() - used_ > kLargestAvroBlock + kMaxRecordBytes)
      failure_ = "its header is too long";
    return false;
  } catch (const Error& error) {
    failure_ = error.what();
    return false;
  }

  // Files that were joined have one each.
  void takeHeader(AvroCursor& cursor) {
    if (cursor.take(kAvroFileMagic.size()) != kAvroFileMagic)
      throw Error("a block has a negative count");
    std::string_view schema;
    std::string_view codec = "null";
    for (std::uint64_t left = cursor.blockCount(); left > 0;
         left = left == 1 ? cursor.blockCount() : left - 1) {
      const std::string_view key = cursor.bytes();
      const std::string_view value = cursor.bytes();
      if (key == "avro.schema") schema = value;
      if (key == "avro.codec") codec = value;
    }
    sync_ = cursor.take(kSyncBytes);
    codec_ = avroCodecNamed(codec);
    if (schema_ && schema != schemaText_) throw Error("it goes on as a file of another schema");
    if (schema_) return;
    if (schema.size() + kAvroContentLine.size() > kLongestFramed)
      throw Error("its schema is over 8 MiB");
    try {
      schema_.emplace(avroSchemaOf(schema));
    } catch (const Error& error) {
      throw Error("its schema cannot be used: {}", error.what());
    }
    schemaText_ = schema;
    out_ += kAvroContentLine;
    addFrame(schema, Defect::None);
  }

  void takeSync(AvroCursor& cursor) {
    if (cursor.take(kSyncBytes) != sync_) throw Error("a block does not end where it says");
    awaitsSync_ = false;
  }

  void takeBlock(AvroCursor& cursor) {
    const std::int64_t count = cursor.number();
    const std::int64_t size = cursor.number();
    if (count < 0 || size < 0 || !schema_) throw Error("a block has a negative count or size");
    if (static_cast<std::size_t>(size) > kLargestAvroBlock) {
      toSkip_ = size;
      awaitsSync_ = true;
      return addDamaged(count, "it is over 64 MiB");
    }
    const std::string_view block = cursor.take(size);
    takeSync(cursor);
    try {
      if (count > kMostRecordsInBlock) throw MalformedRecord("it has over 2,000,000 records");
      const std::string inflated = inflateAvroBlock(codec_, block);
      // All or nothing: the records before a fault may have been read from the wrong bytes too.
      for (const std::string_view record : splitAvroBlock(*schema_, inflated, count))
        record.size() > kLongestFramed ? addDamaged(1, "a record is over 8 MiB")
                                       : addFrame(record, Defect::None);
    } catch (const MalformedRecord& fault) {
      addDamaged(count, fault.what());
    }
  }

  void addDamaged(std::int64_t count, std::string_view why) {
    addFrame(fmt::format("{} of a block cannot be read: {}.", countOf(count, "record"), why),
             Defect::DamagedBlock);
  }

  void addFrame(std::string_view bytes, Defect defect) {
    const auto length = static_cast<std::uint32_t>(bytes.size());
    out_ += static_cast<char>(defect);
    out_.append(reinterpret_cast<const char*>(&length), sizeof length).append(bytes);
  }

  std::string in_;
  std::size_t used_ = 0;
  std::size_t toSkip_ = 0;  // of a block that is too large to hold
  bool awaitsSync_ = false;
  std::string out_;
  std::size_t given_ = 0;
  std::string failure_;

  std::optional<AvroSchema> schema_;
  std::string schemaText_;
  std::string sync_;
  AvroCodec codec_ = AvroCodec::Null;
};

class AvroFramer final : public Framer {
 public:
  // Records are numbered as lines are.
  Frame next(std::string_view rest, Sequel /*sequel*/) override {
    const std::optional<std::string_view> record = framedAtStart(rest);
    if (!record && rest.size() == kLongestFrame) throw FramingError("is no Avro record.");
    if (!record) return {};
    return {kAvroFrameHeaderBytes + record->size(), record->size(), 1,
            rest[0] == 0 ? Defect::None : Defect::DamagedBlock};
  }
};

}  // namespace

std::unique_ptr<Decompressor> makeAvroUnpacker() {
  return std::make_unique<AvroUnpacker>();
}

std::optional<Layout> avroLayout(std::string_view content) {
  const std::optional<std::string_view> schema =
      framedAtStart(content.substr(kAvroContentLine.size()));
  if (!schema) return std::nullopt;
  Layout layout{.dialect = {.framing = Dialect::Framing::Lengths, .schemas = SchemaSet::make()},
                .body = {static_cast<std::int64_t>(kAvroContentLine.size() + kAvroFrameHeaderBytes +
                                                   schema->size())}};
  layout.dialect.schemas.add(avroSchemaOf(*schema));
  return layout;
}

std::unique_ptr<Framer> makeAvroFramer() {
  return std::make_unique<AvroFramer>();
}

}  // namespace tidemark
