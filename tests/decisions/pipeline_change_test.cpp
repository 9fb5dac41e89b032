#include "engine/base/error.h"
#include "engine/runtime/spool.h"
#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

TEST(PipelineChange, ALongerAllowanceOrCutoffReopensNothing) {
  Driver run;
  run.reach("13:00");
  run.change({"lateness.allowed=10h", "lateness.cutoff=20h"});
  run.stop();
  EXPECT_EQ(run.receive({"closed", "12:20"}), "too_late");
  EXPECT_EQ(run.receive({"settled", "10:00"}), "past_cutoff");
  run.reach("20:00");
  EXPECT_EQ(run.receive({"kept open", "12:40"}), "late");
}

TEST(PipelineChange, AShorterAllowanceClosesAtOnceAndIsAudited) {
  Driver run;
  run.at("10:00").receive({"x", "10:00"});
  run.reach("10:10");
  run.change({"lateness.allowed=1m"});
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:05 a 1 for 1.00 final"));
  EXPECT_THAT(run.client().auditRecord(1).note, HasSubstr("lateness.allowed"));
}

TEST(PipelineChange, WhatResultsMeanCannotChange) {
  Driver run;
  for (const Lines& settings : {Lines{"window.size=1m"}, Lines{"fields.distinct=user"},
                                Lines{"window.type=sliding", "window.slide=1m"},
                                Lines{"window.type=session", "window.gap=1m"}}) {
    EXPECT_THROW(run.change(settings), UsageError) << settings[0];
  }
}

TEST(PipelineChange, ASettingOfALaterVersionIsRefusedAndTheEngineGoesOn) {
  Driver run;
  run.at("10:00").receive({"x", "10:00"});
  const SpooledRequest sent(run.store(), {.id = "later",
                                          .action = Action::PipelineChange,
                                          .newPipeline = "[window]\ncolour = 'red'\n",
                                          .why = "a test"});
  run.serveRequests();
  EXPECT_THAT([&] { sent.throwIfRefused(); },
              testing::ThrowsMessage<Refusal>(HasSubstr("window.colour")));
  EXPECT_EQ(run.receive({"y", "10:00"}), "on_time");
}

TEST(PipelineChange, AStoredRecordIsReadAgainAsItWasFirstRead) {
  Driver run;
  run.at("10:00").receive({"x", "10:00", 5});
  run.change({"fields.amount=total"});
  run.receiveLine(R"({"event_id":"y","event_time":"2026-03-02T10:00Z","shop":"a","total":2})");
  run.reach("11:00");
  EXPECT_EQ(run.decide({.action = Action::Recompute}).effect.revisions, 0);
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:05 a 2 for 7.00 final"));
  EXPECT_THAT(run.faults(), IsEmpty());
}

}  // namespace
}  // namespace tidemark::test
