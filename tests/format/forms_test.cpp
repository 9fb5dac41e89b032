#include <gmock/gmock.h>

#include "engine/format/problem.h"
#include "tests/support/input/reading.h"

namespace tidemark::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

// Little-endian, of ASCII.
std::string utf16(std::string_view text) {
  std::string units;
  for (const char letter : text) units.append({letter, '\0'});
  return units;
}

// One frame of one block that is stored as it is.
std::string zstdOf(std::string_view text) {
  const std::size_t block = text.size() << 3 | 1;
  return "\x28\xB5\x2F\xFD\x00\x58"s + static_cast<char>(block) + static_cast<char>(block >> 8) +
         '\0' + std::string(text);
}

TEST(Forms, EachGivesTheSameRecords) {
  const std::string lines = order("a", 0) + order("b", 1);
  const std::string table = kHeader + "a,1772445600,acme,eu,1\nb,1772445601,acme,eu,1\n"s;
  for (const std::string& plain : {lines, table, replaced(table, ',', ";"),
                                   replaced(table, ',', "\t"), replaced(table, ',', " | ")}) {
    for (const std::string& saved :
         {plain, "\xEF\xBB\xBF" + replaced(plain, '\n', "\r\n"), plain.substr(0, plain.size() - 1),
          "\n" + replaced(plain, '\n', "\n \n"), gzipped(plain), replaced(plain, '\n', "\r"),
          replaced(plain, '\n', "\r\r\n"), plain + "\x1A", "\xFF\xFE" + utf16(plain), utf16(plain),
          "\xFE\xFF\0"s + utf16(plain).substr(0, plain.size() * 2 - 1),
          zstdOf(plain.substr(0, 50)) + zstdOf(plain.substr(50)),
          gzipped(plain.substr(0, 50)) + gzipped("") + gzipped(plain.substr(50)) + "\0\0"s}) {
      const std::vector<Seen> records = Reading().run(saved);
      EXPECT_THAT(idsOf(records), ElementsAre("a", "b")) << saved;
      EXPECT_THAT(arrivalsOf(records), ElementsAre(0, 1)) << saved;
      EXPECT_THAT(records, testing::Each(Field(&Seen::cause, ""))) << saved;
    }
  }
}

TEST(Forms, AnInputWithoutRecordsIsNoFault) {
  for (const std::string& content : {""s, "\n\n"s, std::string(kHeader), gzipped("")}) {
    EXPECT_EQ(Reading().refusal(content), "");
    EXPECT_THAT(Reading().run(content), IsEmpty());
  }
}

TEST(Forms, ALoneLineIsSaidToBeAHeader) {
  Reading reading;
  reading.run("a,noon,acme,eu,1\n");
  EXPECT_THAT(reading.notices, ElementsAre(HasSubstr("taken as a CSV header")));
}

TEST(Forms, ABadFirstLineDoesNotHideJsonLines) {
  for (const char* first : {"{\"event_id\": \"cut\n", "me\":1,\"amount\":2}\n", "[1, 2]\n", "{\n",
                            "[{\"a\":1}]\n", "plain words\n"}) {
    EXPECT_THAT(idsOf(Reading().run(first + order("a", 0))), ElementsAre("", "a")) << first;
  }
  std::string brokenInTwo = "{\"a\":1,\n\"b\":2}\n";
  for (int i = 0; i < 10; ++i) brokenInTwo += order("a", i);
  EXPECT_EQ(Reading().run(brokenInTwo).size(), 12);
}

TEST(Forms, TheSeparatorIsTheOneThatMakesTheColumns) {
  Reading reading({R"(fields.id="a, b")", "fields.keys=[]", R"(fields.amount="")"});
  EXPECT_THAT(idsOf(reading.run("a, b;event_time\nx;1\n")), ElementsAre("x"));
  EXPECT_THAT(reading.run("\"a, b\",\"c;\nd;e;f\",event_time\ny,,1\n"), ElementsAre(onLine(3)));
}

TEST(Forms, ACellMayHoldLineBreaks) {
  const auto records = Reading().run(kHeader + "a,1,\"x\n\n\"\"y\"\",\nz\",eu,1\nb,2,x,eu,1\n"s);
  EXPECT_THAT(records, ElementsAre(onLine(2), onLine(6)));
}

TEST(Forms, AStrayQuoteCostsOnlyItsLine) {
  const std::string unclosed = "a quote is never closed";
  const auto records = Reading().run(kHeader +
                                     "a,1,\"x,eu,1\nb,2,x,eu,1\nc,3,\"x\",eu,1\n"
                                     "d,4,\"x,eu,1\ne,5,x,eu,1\nf,6,x,7\",1\n"
                                     "g,7,x,eu,\"1\nh,8,x,eu,1"s);
  EXPECT_THAT(records, ElementsAre(onLine(2, unclosed), onLine(3), onLine(4), onLine(5, unclosed),
                                   onLine(6), onLine(7), onLine(8, unclosed), onLine(9)));
}

TEST(Forms, AnOversizeRecordKeepsItsStartAndPosition) {
  const auto padded = [](std::size_t size) {
    const std::string line = order("big", 1);
    return "{" + std::string(size + 1 - line.size(), ' ') + line.substr(1);
  };
  const std::string tooLong = "the record is longer than 8 MiB";
  const auto records =
      Reading().run(order("a", 0) + padded(kMaxRecordBytes) + padded(kMaxRecordBytes + 1) +
                    order("b", 2) + std::string(kMaxRecordBytes * 2, 'x'));
  ASSERT_THAT(records,
              ElementsAre(onLine(1), onLine(2), onLine(3, tooLong), onLine(4), onLine(5, tooLong)));
  EXPECT_EQ(records[4].bytes, std::string(kKeptOfOversize, 'x'));
}

TEST(Forms, OthersAreRefusedByName) {
  const std::string whole = gzipped(order("a", 0));
  const std::vector<std::pair<std::string, std::string>> forms{
      {"\xFF\xFE\0\0{\0\0\0"s, "UTF-32"},
      {"\x28\xB5\x2F\xFD\x01", "cut off"},
      {gzipped(whole), "compressed twice"},
      {"<?xml version=\"1.0\"?>\n<a/>", "XML"},
      {"\xFF\xFE" + utf16("<?xml version=\"1.0\"?>\n<a/>"), "XML"},
      {"\x28\xB5\x2F\xFD\x00\x90\x09\x00\x00z"s, "window of over 128 MiB"},
      {"PAR1\x15\x04", "Parquet"},
      {gzipped("Obj\x01\x04"), "Avro"},
      {"PK\x03\x04\x14", "xlsx"},
      {"\x7F\x01\x02\n\x03", "binary"},
      {whole.substr(0, whole.size() - 3), "cut off"},
      {whole + "more", "damaged"}};
  for (const auto& [content, name] : forms) {
    EXPECT_THAT(Reading().refusal(content), AllOf(HasSubstr("orders"), HasSubstr(name)));
  }
}

TEST(Forms, APathThatIsNoFileIsNamed) {
  const Scratch scratch;
  EXPECT_THAT([&] { Recording(scratch.path("absent.csv"), false); },
              testing::ThrowsMessage<Error>(HasSubstr("absent.csv")));
  EXPECT_THAT([&] { Recording(scratch.path(), false); },
              testing::ThrowsMessage<Error>(HasSubstr("folder")));
}

TEST(CheckingFields, NamesTheSettingTheFieldsFoundAndWhatToTry) {
  const std::string message = Reading().refusal(
      R"({"event_id":1,"soldAt":"2026-03-02 10:00","tenant":"a","meta":{"region":"b"},"amount":1})");
  EXPECT_THAT(message, HasSubstr(R"(fields.event_time names "event_time")"));
  EXPECT_THAT(message, HasSubstr("found: event_id, soldAt, tenant, meta.region, amount"));
  EXPECT_THAT(message, HasSubstr("--set fields.event_time=soldAt "
                                 R"(--set 'fields.keys=["tenant", "meta.region"]')"));
}

TEST(CheckingFields, SuggestsGoingWithoutWhatTheInputLacks) {
  EXPECT_THAT(
      Reading().refusal("day,note\n2026-03-02,a\n2026-03-03,b\n"),
      HasSubstr(R"(--set fields.event_time=day --set 'fields.id=""' --set 'fields.keys=[]' )"
                R"(--set 'fields.amount=""')"));
  EXPECT_THAT(Reading({"fields.amount=amuont"}).refusal(order("a", 0)),
              HasSubstr("--set fields.amount=amount"));
}

TEST(CheckingFields, RepeatsTheCommandThatFailed) {
  std::array<std::string, 3> words{"tidemark", "run", "it's.csv"};
  const std::array<char*, 3> command{words[0].data(), words[1].data(), words[2].data()};
  EXPECT_EQ(SettingsNeeded("No.", {{"Try:", {"a=b c"}}}).withCommand(command),
            "No.\nTry:\n  tidemark run 'it'\\''s.csv' --set 'a=b c'");
}

TEST(CheckingFields, LooksAtAThousandRecords) {
  std::string lacking;
  for (int i = 0; i < 999; ++i) lacking += "{\"event_time\":1}\n";
  EXPECT_EQ(Reading().refusal(lacking + order("a", 0)), "");
  EXPECT_THAT(Reading().refusal(lacking + "{}\n" + order("a", 0)), HasSubstr("fields.amount"));
}

TEST(CheckingFields, AsksOfEachRecordOnlyWhatItNeeds) {
  EXPECT_EQ(Reading().refusal(R"({"heartbeat":true,"event_time":1})"), "");
  EXPECT_EQ(Reading({"fields.keys=[]", "fields.v2.amount=total"})
                .refusal(R"({"schema_version":2,"event_id":1,"event_time":1,"total":1})"),
            "");
}

TEST(CheckingFields, SaysWhyNoRecordCouldBeParsed) {
  EXPECT_THAT(Reading().refusal("a,b\n1,2,3\n"), HasSubstr("on line 2, the row has more cells"));
}

}  // namespace
}  // namespace tidemark::test
