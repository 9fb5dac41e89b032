#include "engine/format/decoder.h"

#include <gmock/gmock.h>

#include "engine/config/pipeline_file.h"
#include "engine/domain/key.h"
#include "tests/support/input/reading.h"

namespace tidemark::test {
namespace {

class Decoding : public testing::Test {
 protected:
  // `after` is what happens to follow the record in memory.
  Record decode(std::string_view bytes, char after = '\n') {
    const std::string_view padded =
        text_.keep(std::string(bytes) + std::string(Batch::kPadding, after));
    return Decoder(withOverrides({}, settings), dialect)
        .decode({padded.substr(0, bytes.size())}, text_);
  }

  // `members` come first, and so win over those of a good order.
  Record decodeWith(const std::string& members) {
    return decode("{" + members + "," + order("a", 0, 5).substr(1));
  }

  std::string amountOf(const std::string& json) {
    const Record record = decodeWith(R"("amount":)" + json);
    return record.amount ? record.amount->toString() : std::string(record.cause);
  }

  void useCsv(char separator, std::vector<std::string> columns) {
    dialect = {Dialect::Syntax::Csv, separator, std::move(columns)};
  }

  std::vector<std::string> settings;
  Dialect dialect;

 private:
  TextArena text_;
};

TEST_F(Decoding, ReadsEveryValueOfAnEvent) {
  const Record record = decodeWith(R"( "partition" : 3 , "amount" : 19.990 )");
  EXPECT_EQ(record.kind, RecordKind::Event);
  EXPECT_EQ(record.eventId, "a");
  EXPECT_EQ(record.eventTime, kMorning);
  EXPECT_EQ(record.arrival, kMorning + std::chrono::seconds(5));
  EXPECT_EQ(record.key, makeKey({"acme", "eu"}));
  EXPECT_EQ(record.amount, Decimal::parse("19.99"));
  EXPECT_EQ(record.partition, "3");
}

TEST_F(Decoding, NumbersKeepTheirDigits) {
  EXPECT_EQ(decodeWith(R"("event_id":123456789012345678901234)").eventId,
            "123456789012345678901234");
  EXPECT_TRUE(decodeWith(R"("event_id":7)").id->sameIdAs(*decodeWith(R"("event_id":"7")").id));
  EXPECT_EQ(amountOf("999999999999999999.999999999"), "999999999999999999.999999999");
  EXPECT_EQ(amountOf(R"(" 1.2E+3 ")"), "1200.00");
  EXPECT_EQ(decodeWith(R"("unused":[1e999,-0.0,123456789012345678901234])").cause, "");
}

TEST_F(Decoding, TheDistinctValueIsTextAndMayBeLeftOut) {
  settings = {"fields.distinct=user"};
  EXPECT_EQ(decodeWith(R"("user":7)").distinct, "7");
  EXPECT_EQ(decodeWith(R"("user":"7")").distinct, "7");
  for (const char* members : {R"("user":null)", R"("user":"")", R"("other":7)"}) {
    EXPECT_EQ(decodeWith(members).kind, RecordKind::Event) << members;
    EXPECT_EQ(decodeWith(members).distinct, "") << members;
  }
  EXPECT_EQ(decodeWith(R"("user":[7])").cause, R"(field "user" is an object or a list)");
}

TEST_F(Decoding, EscapesAreUndoneInNamesAndValues) {
  const Record record =
      decodeWith(R"("ten\u0061nt":"B\u00e4cker \"\\","region":null,"x":"\ud83d")");
  EXPECT_EQ(record.key, makeKey({"Bäcker \"\\", ""}));
}

TEST_F(Decoding, RefusesWhatIsNotJsonEvenInFieldsThatItSkips) {
  for (const char* members : {R"("x":tru)",
                              R"("x":nulll)",
                              R"("x":01)",
                              R"("x":1.)",
                              R"("x":1.2.3)",
                              R"("x":-)",
                              R"("x":+1)",
                              R"("x":NaN)",
                              R"("x":"a":1)",
                              R"("x":"a" "b")",
                              R"("x":1 2)",
                              R"("x":)",
                              R"("x")",
                              R"(x:1)",
                              R"("x":[1,])",
                              R"("x":[1 2])",
                              R"("x":[1})",
                              R"("x":{"y":1,})",
                              R"("x":{"y":[fals]})",
                              R"("x":["a":1])",
                              R"("x":"\q")",
                              R"("x":"\u12G4")",
                              R"("\q":1)",
                              "\"x\":\"a\tb\"",
                              R"("x":1})",
                              R"("x":1}{"y":2)",
                              R"("x":{)",
                              R"("x":[)",
                              ""}) {
    EXPECT_EQ(decodeWith(members).cause, "the record is not valid JSON") << members;
  }
}

TEST_F(Decoding, ACutOrProlongedRecordIsInvalidWhateverFollowsItInMemory) {
  const std::string whole = R"({"x":{"y":[{},{}]},)" + order("a", 0).substr(1);
  for (const char after : {'}', ']', ',', '"', '{', '[', ':', '\0'}) {
    for (std::size_t size = 1; size + 1 < whole.size(); ++size) {
      EXPECT_EQ(decode(whole.substr(0, size), after).cause, "the record is not valid JSON") << size;
    }
    for (const char* more : {"}", "{}", " x", ",", R"(,"a":1})"}) {
      EXPECT_EQ(decode(whole + more, after).cause, "the record is not valid JSON") << more;
    }
    EXPECT_EQ(decode(whole, after).kind, RecordKind::Event);
  }
}

TEST_F(Decoding, NamesOtherReasonsForNotParsing) {
  EXPECT_EQ(decode("[1, 2]").cause, "the record is not a JSON object");
  EXPECT_EQ(decodeWith("\"x\":\"\xFF\"").cause, "the record is not UTF-8 text");
  const auto nested = [](std::size_t levels) {
    return R"("x":)" + std::string(levels - 1, '[') + std::string(levels - 1, ']');
  };
  EXPECT_EQ(decodeWith(nested(256)).cause, "");
  EXPECT_EQ(decodeWith(nested(257)).cause, "the record is nested more than 256 levels deep");
  EXPECT_EQ(decodeWith(nested(500'000)).cause, "the record is nested more than 256 levels deep");
}

TEST_F(Decoding, NamesTheFieldAtFault) {
  EXPECT_EQ(decodeWith(R"("event_id":null)").cause, R"(field "event_id" is empty)");
  EXPECT_EQ(decodeWith(R"("event_time":"2026-02-30")").cause,
            R"(field "event_time" is not a time)");
  EXPECT_EQ(decodeWith(R"("tenant":[1])").cause, R"(field "tenant" is an object or a list)");
  EXPECT_EQ(decode(R"({"event_time":1,"event_id":1})").cause, R"(field "tenant" is missing)");
  EXPECT_EQ(amountOf("1e18"), R"(field "amount" is too large)");
  EXPECT_EQ(amountOf("true"), R"(field "amount" is not a number)");
}

TEST_F(Decoding, AnInvalidRecordKeepsWhatCouldBeRead) {
  const Record record = decodeWith(R"("amount":"NaN")");
  EXPECT_EQ(record.kind, RecordKind::Invalid);
  EXPECT_EQ(record.value, "NaN");
  EXPECT_EQ(record.eventId, "a");
  EXPECT_EQ(record.key, makeKey({"acme", "eu"}));
  EXPECT_TRUE(record.id && record.eventTime && record.arrival);
}

TEST_F(Decoding, AnUnreadableArrivalIsAbsent) {
  const Record record = decodeWith(R"("arrival_time":"soon")");
  EXPECT_EQ(record.kind, RecordKind::Event);
  EXPECT_FALSE(record.arrival);
}

TEST_F(Decoding, ALiteralNameWinsOverAPath) {
  settings = {"fields.amount=a.b.c"};
  EXPECT_EQ(decodeWith(R"("a":{"c":9,"b":{"c":1}})").amount, Decimal::parse("1"));
  EXPECT_EQ(decodeWith(R"("a.b":{"c":2})").amount, Decimal::parse("2"));
  EXPECT_EQ(decodeWith(R"("a":{"b":{"c":1}},"a.b.c":3)").amount, Decimal::parse("3"));
  EXPECT_EQ(decodeWith(R"("a.b.c":3,"a":{"b":{"c":1}})").amount, Decimal::parse("3"));
  EXPECT_FALSE(decodeWith(R"("a":[{"b":{"c":1}}],"c":1)").amount);
}

TEST_F(Decoding, ANameMayBeSpelledOtherwiseUnlessAFieldHasItExactly) {
  EXPECT_EQ(decodeWith(R"("Event ID":"other")").eventId, "a");
  settings = {"fields.id=order.line_no"};
  EXPECT_EQ(decodeWith(R"("Order":{"lineNo":7})").eventId, "7");
  EXPECT_EQ(decodeWith(R"("ORDER_LINE_NO":1,"order":{"line_no":2})").eventId, "2");
  useCsv(',', {"Event Time", "event_time", "TENANT", "Region", "amount", "Order Line-No"});
  const Record record = decode("1,1772445600,acme,eu,1,x");
  EXPECT_EQ(record.eventTime, kMorning);
  EXPECT_EQ(record.eventId, "x");
}

TEST_F(Decoding, ARecordReadsTheSameWhateverCameBeforeIt) {
  Decoder practised({}, {});
  TextArena text;
  for (const char* value :
       {"1", R"("2")", "null", "01", "1.", "tru", "1 2", R"("\u0033")", "\"\xFF\"", "\"é\"",
        "\"\t\"", R"("a"b")", "{}", "[1]", "", "-0.5e3", R"(1,"amount":2)"}) {
    const std::string record = R"({"amount":)" + std::string(value) + "," + order("a", 0).substr(1);
    const std::string padded = record + std::string(Batch::kPadding, '"');
    const Record read = practised.decode({std::string_view(padded).substr(0, record.size())}, text);
    EXPECT_EQ(read.cause, decode(record).cause) << value;
    EXPECT_EQ(read.amount, decode(record).amount) << value;
  }
}

TEST_F(Decoding, IdsOfSeveralFieldsCannotCollide) {
  settings = {R"(fields.id=["x","y"])"};
  EXPECT_EQ(decodeWith(R"("x":"a/b","y":"c")").eventId, R"(a\/b/c)");
  EXPECT_EQ(decodeWith(R"("x":"a\\","y":"b/c")").eventId, R"(a\\/b\/c)");
  EXPECT_EQ(decodeWith(R"("x":"a")").cause, R"(field "y" is missing)");
}

TEST_F(Decoding, NeedsOnlyWhatThePipelineNames) {
  EXPECT_EQ(decode(R"({"heartbeat":true,"event_time":1})").kind, RecordKind::Heartbeat);
  EXPECT_EQ(decode(R"({"heartbeat":false,"event_time":1})").kind, RecordKind::Invalid);
  EXPECT_EQ(decode(R"({"heartbeat":true})").kind, RecordKind::Invalid);
  settings = {R"(fields.id="")", "fields.keys=[]", R"(fields.amount="")"};
  const Record record = decode(R"({"event_time":1,"":"x"})");
  EXPECT_EQ(record.kind, RecordKind::Event);
  EXPECT_EQ(record.key, makeKey({}));
  EXPECT_FALSE(record.id || record.amount);
}

TEST_F(Decoding, TimesFollowTheirSettings) {
  EXPECT_EQ(decodeWith(R"("event_time":1772445600.0004)").eventTime, kMorning);
  settings = {"fields.time_format=ms"};
  EXPECT_EQ(decodeWith(R"("event_time":"1500")").eventTime, fromMillis(1500));
  settings = {"fields.time_format=%d/%m/%Y %H:%M", "fields.time_zone=Europe/Paris"};
  const Record record = decodeWith(R"("event_time":"02/03/2026 11:00")");
  EXPECT_EQ(record.eventTime, kMorning);
  EXPECT_EQ(record.arrival, kMorning + std::chrono::seconds(5));
  EXPECT_EQ(decodeWith(R"("event_time":"2/3/26 11:00:00")").eventTime, kMorning);
  EXPECT_EQ(decodeWith(R"("event_time":1772445600)").cause,
            R"(field "event_time" does not follow fields.time_format)");
  for (const auto& [format, text] : std::vector<std::pair<std::string, std::string>>{
           {"excel", "46083.458333333"},
           {"%Y%m%d%H%M%S", "20260302110000"},
           {"%Y|%m|%d %-H:%M:%S.%f", "2026|03|02 11:00:00.000999"},
           {"%H:%M %d %b %Y %Z", "05:00 02 Mar 2026 EST"}}) {
    settings[0] = "fields.time_format=" + format;
    EXPECT_EQ(decodeWith(R"("event_time":")" + text + '"').eventTime, kMorning) << format;
  }
}

TEST_F(Decoding, AZoneInAPatternCountsOnceWhereverItStands) {
  const auto read = [this](const std::string& format, const std::string& text) {
    settings = {"fields.time_zone=Asia/Tokyo", "fields.time_format=" + format};
    return decodeWith(R"("event_time":")" + text + '"').eventTime;
  };
  for (const auto& [format, text] : std::vector<std::pair<std::string, std::string>>{
           {"%a %b %d %T %Z %Y", "Mon Mar 02 11:00:00 CET 2026"},
           {"%F %R%Z", "2026-03-02 11:00CET"},
           {"%F %R %Z", "2026-03-02 11:00 GMT+1"},
           {"%F %R %Z", "2026-03-02 05:00 -05:00"},
           {"%F %R (%Z)", "2026-03-02 11:00 (Europe/Paris)"},
           {"%Z %F %R", "EST 2026-03-02 05:00"},
           {"%F %T %z %Z", "2026-03-02 11:00:00 +0100 CET"},
           {"%F %T %z %Z", "2026-03-02 15:30:00 +0530 IST"},
           {"%FT%T%z", "2026-03-02T11:00:00+01:00"},
           {"%FT%T%z", "2026-03-02T10:00:00Z"}}) {
    EXPECT_EQ(read(format, text), kMorning) << text;
  }
  for (const char* text : {"15:30 IST 2026-03-02", "10:00 2026-03-02", "10:00  2026-03-02"}) {
    EXPECT_EQ(read("%R %Z %F", text), std::nullopt) << text;
  }
}

TEST_F(Decoding, ADecimalCommaIsNeverGuessedOrMisread) {
  for (const char* text : {R"("12,50")", R"("1,234")"}) {
    EXPECT_EQ(amountOf(text), R"(field "amount" needs fields.decimal, to tell its decimal mark)");
  }
  settings = {R"(fields.decimal=",")"};
  EXPECT_EQ(amountOf(R"("12,50")"), "12.50");
  EXPECT_EQ(amountOf(R"("-1.234.567,5")"), "-1234567.50");
  EXPECT_EQ(amountOf("1.234"), "1.234");
  for (const char* text : {R"("1.5")", R"("0.125")", R"("1234.567")", R"(".123")"}) {
    EXPECT_EQ(amountOf(text), R"(field "amount" does not follow fields.decimal)") << text;
  }
}

TEST_F(Decoding, EachSchemaVersionHasItsOwnFields) {
  settings = {"fields.schema_versions=[1,2]", "fields.v2.amount=total"};
  EXPECT_EQ(decodeWith(R"("total":5,"schema_version":"2")").amount, Decimal::parse("5"));
  EXPECT_EQ(decodeWith(R"("total":5,"schema_version":1)").amount, Decimal::parse("1"));
  EXPECT_EQ(decodeWith(R"("total":5)").kind, RecordKind::Event);
  const Record refused = decodeWith(R"("schema_version":3)");
  EXPECT_EQ(refused.cause, R"(field "schema_version" is not an accepted version)");
  EXPECT_EQ(refused.value, "3");
}

TEST_F(Decoding, ReadsCellsWithQuotesAndSpaces) {
  useCsv(';', {"event_id", "event_time", "tenant", "region", "amount", "heartbeat"});
  const Record record = decode(" 5\" a ;1772445600; \"x;\"\"y\"\"\n \" ;;2.5;");
  EXPECT_EQ(record.eventId, "5\" a");
  EXPECT_EQ(record.key, makeKey({"x;\"y\"\n ", ""}));
  EXPECT_EQ(record.amount, Decimal::parse("2.5"));
  EXPECT_EQ(decode(";1;;;;1").kind, RecordKind::Heartbeat);
  EXPECT_EQ(decode("a;1;M\xFCller;eu;1;").cause, R"(field "tenant" is not UTF-8 text)");
}

TEST_F(Decoding, NeverHalfReadsARow) {
  useCsv(',', {"event_id", "event_time"});
  EXPECT_EQ(decode("a").cause, "the row has fewer cells than the header");
  EXPECT_EQ(decode("a,1,").cause, "the row has more cells than the header");
  EXPECT_EQ(decode("a,\"1").cause, "a quote is never closed");
  EXPECT_EQ(decode("\"a,\"b,1").cause, "a cell goes on after its closing quote");
  EXPECT_EQ(decode("a,1\nb,2").cause, "the record has more than one row");
  EXPECT_FALSE(decode("a,1,").eventTime);
}

}  // namespace
}  // namespace tidemark::test
