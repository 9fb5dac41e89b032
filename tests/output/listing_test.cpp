#include "engine/output/listing.h"

#include <gmock/gmock.h>

#include <sstream>

#include "engine/base/error.h"
#include "engine/output/row_writer.h"
#include "tests/support/samples.h"

namespace tidemark::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

Revision correctionFor(const std::string& tenant) {
  return {.windowKey = windowKeyOf({tenant, "eu-west"}),
          .number = 3,
          .kind = RevisionKind::Correction,
          .totals = totalsOf(1200, "431.2"),
          .delta = totalsOf(1, "-19.99"),
          .emittedAt = onTheDay("10:07:10"),
          .metric = "orders"};
}

template <class Row>
std::string listed(Format format, const std::vector<Row>& rows, const Pipeline& pipeline = {}) {
  std::ostringstream out;
  writeListing(out, format, pipeline, rows);
  return out.str();
}

TEST(JsonListing, ARevisionHasItsPromisedFields) {
  EXPECT_EQ(listed<Revision>(Format::Json, {correctionFor("t-001")}),
            R"({"metric":"orders","window_start":"2026-03-02T10:00:00.000Z",)"
            R"("window_end":"2026-03-02T10:05:00.000Z",)"
            R"("key":{"tenant":"t-001","region":"eu-west"},"revision":3,"kind":"correction",)"
            R"("is_final":false,"count":1200,"sum":"431.20","count_delta":1,"sum_delta":"-19.99",)"
            R"("emitted_at":"2026-03-02T10:07:10.000Z"})"
            "\n");
}

TEST(JsonListing, AResultHasItsStateAndItsDecision) {
  Result result{correctionFor("a"), ResultState::Settled};
  result.latest.decision = 4;
  EXPECT_THAT(listed<Result>(Format::Json, {result}),
              EndsWith("\"decision\":4,\"state\":\"settled\"}\n"));
}

TEST(JsonListing, APipelineThatOnlyCountsHasNoSums) {
  const Pipeline counting{.fields = {.keys = {}, .amount = ""}};
  EXPECT_THAT(listed<Proposal>(Format::Json, {{"p1", windowKeyOf({}), {1, {}}, {3, {}}}}, counting),
              AllOf(HasSubstr(R"("id":"p1")"),
                    EndsWith("\"key\":{},\"before\":{\"count\":1},\"after\":{\"count\":3}}\n")));
}

TEST(JsonListing, OnlyOnePaneHasADistinctCount) {
  const Pipeline byUser{.fields = {.distinct = "user_id"}};
  Revision revision = correctionFor("a");
  revision.totals.distinct = 40;
  revision.delta.distinct = 1;
  EXPECT_THAT(listed<Revision>(Format::Json, {revision}, byUser),
              AllOf(HasSubstr(R"("distinct":40,)"), HasSubstr(R"("distinct_delta":1,)")));
  EXPECT_THAT(listed<Proposal>(Format::Json, {{.after = revision.totals}}, byUser),
              HasSubstr(R"("after":{"count":1200,"sum":"431.20","distinct":40})"));
  EXPECT_THAT(listed<AuditRecord>(Format::Json,
                                  {{.effect = {.applied = {1200, revision.totals.sum}}}}, byUser),
              Not(HasSubstr("distinct")));
}

TEST(JsonListing, OnlyAPayloadThatIsNotUtf8AlsoComesInBase64) {
  EXPECT_THAT(listed<Entry>(Format::Json, {{.id = 7, .payload = "caf\xE9"}}),
              AllOf(HasSubstr(R"("id":7,)"), HasSubstr(R"("event_id":null)"),
                    HasSubstr("\"payload\":\"caf\uFFFD\",\"payload_base64\":\"Y2Fm6Q==\"")));
  EXPECT_THAT(listed<Entry>(Format::Json, {{.payload = "café"}}), Not(HasSubstr("base64")));
}

TEST(CsvListing, HasItsHeaderEvenWithNoRows) {
  EXPECT_EQ(listed<Proposal>(Format::Csv, {}),
            "id,window_start,window_end,tenant,region,before_count,before_sum,after_count,"
            "after_sum\n");
}

TEST(CsvListing, AKeyNamedLikeAColumnIsToldApart) {
  const Pipeline byState{.fields = {.keys = {"state", "city"}}};
  EXPECT_THAT(listed<Result>(Format::Csv, {}, byState),
              AllOf(HasSubstr(",key.state,city,"), EndsWith(",state\n")));
}

TEST(CsvListing, TextIsNeverAFormulaAndNumbersStayNumbers) {
  const std::vector<std::pair<std::string, std::string>> cases{{"=1+1", "'=1+1"},
                                                               {"+a", "'+a"},
                                                               {"-1+1", "'-1+1"},
                                                               {" @sum", "' @sum"},
                                                               {"-7", "-7"},
                                                               {"a;=1", "\"a;=1\""},
                                                               {"a,\"b\"\n", "\"a,\"\"b\"\"\n\""}};
  for (const auto& [tenant, cell] : cases) {
    EXPECT_THAT(listed<Revision>(Format::Csv, {correctionFor(tenant)}),
                HasSubstr("Z," + cell + ",eu-west,3,correction,false,1200,431.20,1,-19.99,"));
  }
}

TEST(TableListing, AlignsByDisplayWidthAndEscapesUsersText) {
  Result small{correctionFor("\x1b[2J")};
  small.latest.totals = totalsOf(5, "1234.5");
  EXPECT_EQ(listed<Result>(Format::Table, {{correctionFor("東京")}, small}),
            "Window (UTC)            Key                Count       Sum  State        Rev  Kind\n"
            "2026-03-02 10:00–10:05  東京 / eu-west     1,200    431.20  provisional    3  "
            "correction\n"
            "2026-03-02 10:00–10:05  \\x1B[2J / eu-west      5  1,234.50  provisional    3  "
            "correction\n");
}

TEST(TableListing, ShortensProseToFitTheTerminal) {
  std::istringstream table(listed<Entry>(Format::Table, {{.cause = std::string(300, 'x')}}));
  std::string line;
  std::getline(std::getline(table, line), line);
  EXPECT_EQ(displayWidth(line), 120);
  EXPECT_THAT(line, EndsWith("x…"));
}

TEST(TableListing, WritesAsItGoesAndRepeatsHeadingsWhenAColumnWidens) {
  std::ostringstream out;
  Listing<Revision> listing(out, Format::Table, Pipeline());
  for (int row = 0; row < 2500; ++row) listing.add(correctionFor("a"));
  const std::size_t written = out.str().size();
  EXPECT_GT(written, 0);
  listing.add(correctionFor("a much longer name"));
  EXPECT_EQ(listing.finish(), 2501);
  EXPECT_THAT(out.str().substr(written),
              AllOf(testing::StartsWith("\nWindow"), HasSubstr("a much longer name")));
}

TEST(Listing, AFailedWriteIsAnError) {
  std::ostream broken(nullptr);
  for (const Format format : {Format::Table, Format::Csv, Format::Json}) {
    EXPECT_THROW(writeListing<Revision>(broken, format, {}, {correctionFor("a")}), Error);
  }
}

}  // namespace
}  // namespace tidemark::test
