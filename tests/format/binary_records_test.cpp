#include <absl/strings/str_join.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <bit>
#include <random>

#include "engine/domain/batch.h"
#include "engine/format/json/connect_json.h"
#include "engine/format/schema/binary_reader.h"
#include "tests/support/input/encoding.h"

namespace tidemark::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

// The record as JSON, or else why it is malformed.
std::string shownBy(SchemaText schema, const std::string& bytes) {
  const SchemaSet schemas = SchemaSet::make();
  schemas.add(std::move(schema));
  BinaryReader reader(schemas, {""});
  if (!reader.load({.bytes = bytes, .partition = 0})) return "no schema";
  TextArena text;
  std::array<FieldValue, 1> values;
  const std::string_view cause = reader.read(values, text);
  return cause.empty() ? reader.asJson().value() : std::string(cause);
}

// Of a record with the one field "v".
std::string avroValue(std::string_view type, const std::string& bytes) {
  const std::string shown = shownBy(
      {.format = SchemaText::Format::Avro,
       .parts = {{"", fmt::format(
                          R"({{"type":"record","name":"R","fields":[{{"name":"v","type":{}}}]}})",
                          type)}}},
      bytes);
  return shown.starts_with('{') ? shown.substr(5, shown.size() - 6) : shown;
}

std::string logical(std::string_view type, std::string_view name) {
  return fmt::format(R"({{"type":"{}","logicalType":"{}","precision":40,"scale":2}})", type, name);
}

SchemaText protoSchema(const std::string& text) {
  return {.format = SchemaText::Format::Protobuf,
          .parts = {{"",
                     "syntax = 'proto3'; import 'google/protobuf/timestamp.proto'; import "
                     "'google/protobuf/wrappers.proto'; "
                     "import 'google/type/money.proto'; import 'google/type/date.proto'; import "
                     "'google/type/decimal.proto'; " +
                         text}}};
}

std::string protoMessage(const std::string& fields, const std::string& bytes) {
  return shownBy(protoSchema("message M { " + fields + " }"), bytes);
}

template <class Real>
std::string bytesOfReal(Real value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
  return {bytes.begin(), bytes.end()};
}

TEST(Avro, PlainTypesAreWhatJsonWouldHave) {
  EXPECT_EQ(avroValue(R"("long")", avroLong(INT64_MIN)), "-9223372036854775808");
  EXPECT_EQ(avroValue(R"("boolean")", "\1"), "true");
  EXPECT_EQ(avroValue(R"("float")", bytesOfReal(19.99F)), "19.99");
  EXPECT_EQ(avroValue(R"("double")", bytesOfReal(0.1)), "0.1");
  EXPECT_EQ(avroValue(R"("bytes")", avroBytes("\xFF\x01")), R"("/wE=")");
  EXPECT_EQ(avroValue(R"(["null","string"])", avroLong(1) + avroBytes("a\"")), R"("a\"")");
  EXPECT_EQ(avroValue(R"(["null","string"])", avroLong(0)), "null");
  EXPECT_EQ(avroValue(R"({"type":"enum","name":"E","symbols":["A","B"]})", avroLong(1)), R"("B")");
  EXPECT_EQ(avroValue(R"({"type":"map","values":"int"})",
                      avroLong(1) + avroBytes("k") + avroLong(3) + avroLong(0)),
            R"({"k":3})");
  // The second block says its size.
  EXPECT_EQ(
      avroValue(R"({"type":"array","items":"int"})",
                avroLong(1) + avroLong(7) + avroLong(-1) + avroLong(1) + avroLong(8) + avroLong(0)),
      "[7,8]");
}

TEST(Avro, LogicalTypesAreTheTimesAndNumbersThatTheyMean) {
  EXPECT_EQ(avroValue(logical("bytes", "decimal"), avroBytes("\xFF\xFB")), "-0.05");
  EXPECT_EQ(avroValue(logical("bytes", "decimal"), avroBytes("\1" + std::string(8, '\0'))),
            "184467440737095516.16");
  EXPECT_EQ(avroValue(logical("int", "date"), avroLong(-1)), R"("1969-12-31")");
  EXPECT_EQ(avroValue(logical("long", "timestamp-micros"), avroLong(-1)),
            R"("1969-12-31T23:59:59.999999Z")");
  EXPECT_EQ(avroValue(logical("long", "local-timestamp-millis"), avroLong(1500)),
            R"("1970-01-01T00:00:01.500")");
  EXPECT_EQ(avroValue(R"({"type":"long","connect.name":"io.debezium.time.MicroTimestamp"})",
                      avroLong(2'000'000)),
            R"("1970-01-01T00:00:02.000")");
  EXPECT_THAT(avroValue(logical("long", "timestamp-millis"), avroLong(INT64_MAX)),
              HasSubstr("out of range"));
}

TEST(Avro, AMalformedRecordHasACause) {
  EXPECT_THAT(avroValue(R"("string")", avroLong(INT64_MAX)), HasSubstr("cut off"));
  EXPECT_THAT(avroValue(R"("string")", avroLong(-1)), HasSubstr("cut off"));
  EXPECT_THAT(avroValue(R"("string")", avroBytes("\xFF")), HasSubstr("UTF-8"));
  EXPECT_THAT(avroValue(R"("int")", avroLong(1) + "x"), HasSubstr("more bytes"));
  EXPECT_THAT(avroValue(R"(["null","int"])", avroLong(2)), HasSubstr("not Avro"));
  EXPECT_THAT(avroValue(R"({"type":"array","items":"null"})", avroLong(INT64_MAX)),
              HasSubstr("too many values"));
  EXPECT_THAT(avroValue(R"(["null","R"])", std::string(5000, '\2')), HasSubstr("100 levels"));
  EXPECT_THAT(avroValue(R"("Absent")", "x"), HasSubstr("schema cannot be used"));
}

TEST(Protobuf, AFieldThatWasNotWrittenHasItsDefaultUnlessItHasPresence) {
  EXPECT_EQ(protoMessage("enum E { A = 0; } int64 n = 1; string s = 2; E e = 3; optional int32 o = "
                         "4; M m = 5; repeated int32 r = 6;",
                         protoNumber(99, 1)),
            R"({"n":0,"s":"","e":"A","r":[]})");
}

TEST(Protobuf, RepeatsFollowTheRulesOfTheFormat) {
  EXPECT_EQ(protoMessage("int32 n = 1;", protoNumber(1, 1) + protoNumber(1, -2)), R"({"n":-2})");
  EXPECT_EQ(protoMessage("repeated sint32 r = 1;", protoBytes(1, "\1\2") + protoNumber(1, 4)),
            R"({"r":[-1,1,2]})");
  EXPECT_EQ(
      protoMessage("oneof o { int32 a = 1; int32 b = 2; }", protoNumber(2, 1) + protoNumber(1, 5)),
      R"({"a":5})");
  EXPECT_EQ(protoMessage("message I { int32 a = 1; int32 b = 2; } I i = 1;",
                         protoBytes(1, protoNumber(2, 2)) + protoBytes(1, protoNumber(1, 1))),
            R"({"i":{"a":1,"b":2}})");
  EXPECT_EQ(protoMessage("map<int32, string> m = 1;",
                         protoBytes(1, protoNumber(1, 7) + protoBytes(2, "x"))),
            R"({"m":{"7":"x"}})");
}

// Fields that are written in order are read another way, which must find what is shown.
TEST(Protobuf, TheFieldsThatArePickedAreThoseThatAreShownInAnyOrder) {
  const SchemaSet schemas = SchemaSet::make();
  schemas.add(protoSchema(
      "message M { message I { string a = 1; int32 b = 2; } string s = 1; sint64 n = 2; "
      "google.protobuf.Timestamp t = 4; google.type.Money m = 5; I i = 6; repeated int32 r = 7; "
      "double d = 8; string far = 300; }"));
  const std::vector<std::string> names{"",    "s",   "n",    "t", "m",  "m.currency_code",
                                       "i.a", "i.b", "r[1]", "d", "far"};
  const std::vector<std::string> pieces{
      protoBytes(1, "x"),
      protoBytes(1, "y"),
      protoNumber(2, 9),
      protoNumber(3, 1),
      protoBytes(4, protoNumber(1, 1'772'445'600) + protoNumber(2, 5'000'000)),
      protoBytes(4, protoNumber(2, 7) + protoNumber(1, 60)),
      protoBytes(5, protoBytes(1, "EUR") + protoNumber(2, -3) + protoNumber(3, -50'000'000)),
      protoBytes(6, protoBytes(1, "a")),
      protoBytes(6, protoNumber(2, 4)),
      protoBytes(7, "\1\2"),
      protoNumber(7, 3),
      protoBytes(300, "z")};
  BinaryReader binary(schemas, names);
  const std::unique_ptr<FieldReader> json = makeJsonReader(names);
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): it must be repeatable
  for (int round = 0; round < 2000; ++round) {
    std::vector<std::string> chosen;
    std::ranges::copy_if(pieces, std::back_inserter(chosen),
                         [&](const std::string& /*piece*/) { return random() % 2 == 0; });
    if (round % 3 == 0) std::ranges::shuffle(chosen, random);
    const std::string bytes = absl::StrJoin(chosen, "");
    ASSERT_TRUE(binary.load({.bytes = bytes}));
    TextArena text;
    std::vector<FieldValue> picked(names.size());
    std::vector<FieldValue> shown(names.size());
    ASSERT_EQ(binary.read(picked, text), "");
    const std::string printed = binary.asJson().value();
    const std::string padded = printed + std::string(Batch::kPadding, ' ');
    ASSERT_EQ(json->read({padded.data(), printed.size()}, shown, text), "");
    for (Slot slot = 1; slot < names.size(); ++slot) {
      ValueSpeller speller;
      const FieldValue value = speller.spelled(picked[slot]);
      ASSERT_EQ(std::pair(value.kind, value.text), std::pair(shown[slot].kind, shown[slot].text))
          << names[slot] << " of " << printed;
    }
  }
}

TEST(Protobuf, WellKnownTypesAreTheTimesAndNumbersThatTheyMean) {
  const auto valueOf = [](const std::string& type, const std::string& bytes) {
    return protoMessage("google." + type + " v = 1;", protoBytes(1, bytes));
  };
  EXPECT_EQ(valueOf("protobuf.Timestamp", protoNumber(1, 60) + protoNumber(2, 5'000'000)),
            R"({"v":"1970-01-01T00:01:00.005Z"})");
  EXPECT_EQ(valueOf("protobuf.Int64Value", ""), R"({"v":0})");
  EXPECT_EQ(valueOf("type.Money", protoBytes(1, "EUR") + protoNumber(3, -50'000'000)),
            R"({"v":-0.05,"v.currency_code":"EUR"})");
  EXPECT_EQ(valueOf("type.Money", protoNumber(2, -12) + protoNumber(3, -500'000'000)),
            R"({"v":-12.50,"v.currency_code":""})");
  EXPECT_EQ(valueOf("type.Money", protoNumber(2, INT64_MAX) + protoNumber(3, 1)),
            R"({"v":9223372036854775807.000000001,"v.currency_code":""})");
  EXPECT_EQ(valueOf("type.Date", protoNumber(1, 2026) + protoNumber(2, 3) + protoNumber(3, 2)),
            R"({"v":"2026-03-02"})");
  EXPECT_EQ(valueOf("type.Decimal", protoBytes(1, "12.50")), R"({"v":12.50})");
}

TEST(Protobuf, AMalformedRecordHasACause) {
  EXPECT_THAT(protoMessage("string s = 1;", "\x0A" + varint(UINT32_MAX)), HasSubstr("cut off"));
  EXPECT_THAT(protoMessage("int64 n = 1;", protoBytes(1, "12")), HasSubstr("not Protobuf"));
  std::string nested;
  for (int depth = 0; depth < 200; ++depth) nested = protoBytes(1, nested);
  EXPECT_THAT(protoMessage("M m = 1;", nested), HasSubstr("100 levels"));
}

TEST(Protobuf, ARegistrysPrefixSaysWhichMessageItIs) {
  SchemaText schema =
      protoSchema("message A { int32 a = 1; } message B { message C { int32 c = 1; } }");
  for (const std::string& id : {schemaPrefix(7), '\1' + std::string(16, 'g')}) {
    schema.id = id;
    EXPECT_EQ(shownBy(schema, id + avroLong(0) + protoNumber(1, 3)), R"({"a":3})");
    EXPECT_EQ(shownBy(schema, id + avroLong(2) + avroLong(1) + avroLong(0) + protoNumber(1, 3)),
              R"({"c":3})");
    EXPECT_THAT(shownBy(schema, id + avroLong(1) + avroLong(9)), HasSubstr("lacks"));
    EXPECT_EQ(shownBy(schema, schemaPrefix(8) + avroLong(0)), "no schema");
  }
}

TEST(KafkaConnect, AMessageWithItsSchemaIsItsPayload) {
  const auto payloadOf = [](const std::string& record) {
    const std::string padded = record + std::string(Batch::kPadding, ' ');
    ConnectJson connect;
    return std::string(
        connect.payloadOf(std::string_view(padded).substr(0, record.size())).value_or("none"));
  };
  const std::string message =
      R"({"schema":{"type":"struct","fields":[{"field":"sum","type":"bytes",)"
      R"("name":"org.apache.kafka.connect.data.Decimal","parameters":{"scale":"2"}},)"
      R"({"field":"day","type":"int32","name":"io.debezium.time.Date"}]},)"
      R"("payload":{"sum":"B88=","day":1,"other":5})";
  EXPECT_EQ(payloadOf(message + '}'), R"({"sum":19.99,"day":"1970-01-02","other":5})");
  EXPECT_EQ(payloadOf(message + R"(,"id":1})"), "none");
}

}  // namespace
}  // namespace tidemark::test
