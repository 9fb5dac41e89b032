#pragma once

#include "engine/base/error.h"
#include "tests/support/engine/matchers.h"
#include "tests/support/test_server.h"

namespace tidemark::test {

// A running engine and its server. 08:00 holds 100 and is past the cutoff; 11:00 holds 10 and is
// closed. An entry waits for each, and a third is invalid.
class TeamTest : public testing::Test {
 protected:
  explicit TeamTest(const Lines& settings = {}) : run(settings) {
    run.at("08:01").receive({"old", "08:01", 100});
    run.at("11:01").receive({"new", "11:01", 10});
    run.reach("12:00");
    run.receive({"late", "11:02", 1, "a", "s3cret"});
    run.receive({"past", "08:02", 30, "a", "s3cret"});
    run.receiveLine(
        R"({"event_id":"bad","event_time":"2026-03-02T11:59Z","shop":"a","amount":"s3cret"})");
    run.commit();
    server.emplace(std::vector{run.store()});
  }

  const Client& viewer() { return server->as("vi", Role::Viewer); }
  const Client& onCall() { return server->as("op", Role::Operator); }
  const Client& ana() { return server->as("ana"); }
  const Client& bo() { return server->as("bo"); }

  AuditRecord decide(const Client& who, Decision decision) {
    return run.decideThrough(who, std::move(decision));
  }
  // The code of the error, or "done".
  std::string outcomeOf(const Client& who, const Decision& decision) {
    const AuditId before = run.client().status().lastAudit;
    try {
      decide(who, decision);
      return "done";
    } catch (const Error& error) {
      EXPECT_EQ(run.client().status().lastAudit, before) << error.what();
      return std::string(nameOf(error.code()));
    }
  }
  std::string settled() { return run.results().front(); }

  static Decision setting(const std::string& assignment) {
    return {.action = Action::PipelineChange, .settings = {assignment}};
  }

  Driver run;
  std::optional<TestServer> server;
};

}  // namespace tidemark::test
