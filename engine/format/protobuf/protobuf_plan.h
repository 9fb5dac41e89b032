#pragma once

#include <absl/container/flat_hash_map.h>
#include <google/protobuf/descriptor.h>
#include <protozero/types.hpp>

#include <deque>
#include <string>
#include <vector>

namespace tidemark {

// What reading a message type takes, worked out once from its descriptor.
struct MessagePlan {
  // Types that stand for one value.
  enum class Meaning : std::uint8_t {
    None,
    Timestamp,
    Money,
    Date,
    DecimalText,
    DecimalBytes,
    Wrapper,
    AnyValue
  };

  // The commonest kinds of single field, which are read with no further look at their types.
  enum class Shortcut : std::uint8_t { None, Text, Varint, Timestamp, Money };

  struct Field {
    const google::protobuf::FieldDescriptor* descriptor = nullptr;
    std::uint32_t number = 0;
    std::string_view name;
    google::protobuf::FieldDescriptor::Type type = google::protobuf::FieldDescriptor::TYPE_BYTES;
    protozero::pbf_wire_type wire{};  // of one value
    const MessagePlan* message = nullptr;
    std::size_t id = 0;        // see ValueSink::field(); the next is that of `currencyName`
    std::string currencyName;  // of Money: "total.currency_code"
    int oneof = -1;
    Shortcut shortcut = Shortcut::None;
    int tag = -1;  // if it has a shortcut: see ProtobufCursor::tagOf()
    bool isRepeated = false;
    bool isMap = false;
    bool hasPresence = false;
  };

  // Its place in `fields`, or -1.
  [[nodiscard]] int indexOf(std::uint32_t number) const {
    // Most messages number their fields from 1.
    if (number <= fields.size() && fields[number - 1].number == number)
      return static_cast<int>(number) - 1;
    const auto found = byNumber.find(number);
    return found == byNumber.end() ? -1 : found->second;
  }

  Meaning meaning = Meaning::None;
  std::vector<Field> fields;  // without those whose type the schema does not define
  absl::flat_hash_map<std::uint32_t, int> byNumber;
  int oneofs = 0;
  bool isPlain = false;  // it has no meaning and no oneof, and its fields are in order of number
};

// The plans of one schema.
class MessagePlans {
 public:
  [[nodiscard]] const MessagePlan& of(const google::protobuf::Descriptor& type);

 private:
  [[nodiscard]] MessagePlan& placeFor(const google::protobuf::Descriptor& type);
  void fill(MessagePlan& plan, const google::protobuf::Descriptor& type);

  std::deque<MessagePlan> plans_;
  absl::flat_hash_map<const google::protobuf::Descriptor*, MessagePlan*> byType_;
  std::vector<const google::protobuf::Descriptor*> unfilled_;
  std::size_t fieldIds_ = 0;
};

}  // namespace tidemark
