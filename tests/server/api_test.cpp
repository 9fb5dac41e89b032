#include <simdjson.h>

#include <atomic>
#include <cstdlib>
#include <future>

#include "engine/remote/calls.h"
#include "engine/remote/remote_client.h"
#include "engine/server/call_slots.h"
#include "engine/server/users_file.h"
#include "tests/server/loopback.h"
#include "tests/server/team_fixture.h"

namespace tidemark::test {
namespace {

class Api : public TeamTest {
 protected:
  HttpAnswer send(const std::string& path, const std::string& token,
                  std::optional<std::string> body = {}, std::vector<std::string> headers = {}) {
    return HttpTarget(server->url())
        .send({.path = path,
               .body = std::move(body),
               .headers = std::move(headers),
               .bearerToken = token});
  }
  HttpAnswer call(const std::string& name, const std::string& body,
                  std::vector<std::string> headers = {}) {
    return send("/api/v1/pipelines/store/" + name, server->tokenOf("ana"), body,
                std::move(headers));
  }
  static std::unique_ptr<const Client> clientOf(const std::string& url,
                                                const Credentials& credentials) {
    return remoteClient(std::make_shared<ServerLink>(ServerAddress{url}, credentials), "store");
  }
};

TEST_F(Api, EveryPathOfItsOpenApiFileNeedsATokenAndItsRole) {
  EXPECT_EQ(send("/healthz", "").status, 200);
  const std::string& viewers = server->tokenOf("vi", Role::Viewer);
  simdjson::dom::parser parser;
  const simdjson::dom::object paths =
      parser.parse(send("/api/v1/openapi.json", viewers).body)["paths"];
  EXPECT_EQ(paths.size(), std::tuple_size_v<decltype(kCalls)> + 3);
  for (const auto [name, methods] : paths) {
    std::string path(name);
    const std::size_t slot = path.find("{pipeline}");
    const bool posts = slot != std::string::npos;
    if (posts) path.replace(slot, 10, "store");
    const std::optional<std::string> body = posts ? std::optional("{}") : std::nullopt;
    EXPECT_EQ(send(path, "", body).status, 401) << path;
    EXPECT_EQ(send(path, viewers + "0", body).status, 401) << path;
    const std::string_view role = methods[posts ? "post" : "get"]["x-role"];
    EXPECT_EQ(send(path, viewers, body).status == 403, role != "viewer") << path;
  }
}

TEST_F(Api, ListsItsPipelinesAsStatusDoes) {
  EXPECT_THAT(send("/api/v1/pipelines", server->tokenOf("ana")).body,
              testing::StartsWith(
                  R"([{"name":"store","failure":null,"status":{"metric":"orders","read":6,)"));
}

TEST_F(Api, ATokenIsNotStoredAndEndsWithItsUser) {
  const std::string token = server->tokenOf("bo");
  EXPECT_THAT(contentOf(server->usersFile()), testing::Not(HasSubstr(token.substr(4))));
  EXPECT_EQ(bo().info().user.name, "bo");
  UsersFile(server->usersFile()).remove("bo");
  EXPECT_THROW(std::ignore = bo().status(), NotSignedIn);
}

TEST_F(Api, AUsersFileThatOthersMayUseAdmitsNobody) {
  const Client& client = ana();
  permissions(server->usersFile(), std::filesystem::perms::others_write,
              std::filesystem::perm_options::add);
  EXPECT_THROW(std::ignore = client.status(), NotSignedIn);
}

TEST_F(Api, NoNameCanPassForAnother) {
  const UsersFile users(server->usersFile());
  for (const char* name : {"", "a b", "an\u0430", "x\"]\n[y"})
    EXPECT_THROW(std::ignore = users.add({name}), UsageError) << name;
  EXPECT_THROW(std::ignore = users.add({"Owner"}), Refusal);
}

TEST_F(Api, RefusesWhatItDoesNotUnderstand) {
  for (const char* body :
       {"{", "[]", "{}", R"({"decision":{"why":"x"}})",
        R"({"decision":{"action":"reject","why":"x","filter":{"reason":["invalid"]}}})",
        R"({"decision":{"action":"reject","why":"x","signed_in_as":"approver"}})",
        R"({"decision":{"action":"reject","why":"x","filter":{"key":[{"field":9}]}}})"})
    EXPECT_EQ(call("decide", body).status, 400) << body;
  EXPECT_EQ(call("timeline", R"({"clock":{},"max_samples":0})").status, 400);
  EXPECT_EQ(call("entry", R"({"id":99})").status, 404);
  EXPECT_EQ(
      call("decide", R"({"decision":{"action":"exclude","records":[0,-1],"why":"x"}})").status,
      409);
  EXPECT_EQ(
      ana()
          .analyseLateness(ana().status().pipeline, {.arrivals = {kDistantFuture, kDistantPast}})
          .recording.records,
      0);
  EXPECT_EQ(call("drop", "{}").status, 404);
  EXPECT_EQ(run.client().status().lastAudit, 0);
}

TEST_F(Api, ABodyHasALimitHoweverItIsSent) {
  const std::string most = "{}" + std::string(HttpServer::kLongestBody - 2, ' ');
  EXPECT_EQ(call("status", most).status, 200);
  EXPECT_EQ(call("status", most + ' ').status, 413);
  EXPECT_EQ(call("status", most + ' ', {"Expect:"}).status, 413);
  EXPECT_EQ(call("status", most + ' ', {"Transfer-Encoding: chunked"}).status, 413);
}

TEST_F(Api, APayloadArrivesExactly) {
  const std::string bytes("\xff\x00 not JSON", 11);
  run.receiveLine(bytes);
  run.commit();
  EXPECT_EQ(ana().entry(4).payload, bytes);
}

TEST_F(Api, ADecisionWhoseAnswerIsLostActsOnce) {
  run.stop();
  const std::string token = server->tokenOf("ana");
  int sent = 0;
  const Responder lossy([&](const Responder::Request& request) {
    const HttpAnswer answer = call("decide", request.body);
    return ++sent == 1 ? Responder::Answer{502} : Responder::Answer{200, answer.body};
  });
  const AuditRecord receipt = clientOf(lossy.url(""), {token})->decide({.why = "once"});
  EXPECT_EQ(lossy.requests().size(), 2U);
  EXPECT_EQ(receipt.effect.applied.count, 1);
  EXPECT_EQ(ana().countAudit({}), 1);
}

TEST_F(Api, ADecisionThatItsSenderGivesUpIsWithdrawn) {
  // The engine holds the store, and nobody serves its spool.
  const Progress giveUp = [](std::string_view stage, double) {
    if (stage == "Applying") throw Cancelled();
  };
  EXPECT_THROW(ana().decide({.why = "never"}, giveUp), Cancelled);
  EXPECT_EQ(decide(ana(), {}).effect.applied.count, 1);
  EXPECT_EQ(ana().countAudit({}), 1);
}

TEST_F(Api, AUserWhoseCallsHangHoldsUpNobodyElse) {
  std::atomic<std::size_t> waiting = 0;
  std::atomic<bool> hangUp = false;
  std::vector<std::future<void>> calls;
  calls.reserve(CallSlots::kMostOfOneUser);
  const Client& stuck = ana();
  for (std::size_t call = 0; call < CallSlots::kMostOfOneUser; ++call) {
    calls.push_back(std::async(std::launch::async, [&] {
      bool isCounted = false;
      stuck.decide({.why = "hangs"}, [&](std::string_view stage, double) {
        if (stage == "Applying" && !std::exchange(isCounted, true)) ++waiting;
        if (hangUp) throw Cancelled();
      });
    }));
  }
  waitUntil([&] { return waiting == calls.size(); });
  EXPECT_EQ(bo().countEntries({}), 3);
  hangUp = true;
  for (std::future<void>& call : calls) EXPECT_THROW(call.get(), Cancelled);
  EXPECT_EQ(stuck.countAudit({}), 0);
}

TEST_F(Api, AClientSaysThatTheLinkIsDownAndRecovers) {
  EXPECT_EQ(ana().countEntries({}), 3);
  server->stop();
  EXPECT_THROW(std::ignore = ana().countEntries({}), LinkDown);
  server->start();
  EXPECT_EQ(ana().countEntries({}), 3);
}

TEST_F(Api, AListingThatBreaksOffIsAnError) {
  const Responder cut(
      [](const Responder::Request&) { return Responder::Answer{200, "{\"row\":{}}\n"}; });
  EXPECT_THROW(clientOf(cut.url(""), {"token"})->entries({}, {}, {}, [](const Entry&) {}),
               LinkDown);
}

TEST_F(Api, ATokenCrossesTheNetworkOnlyUnderTls) {
  for (const char* url : {"http://example.invalid:7878", "http://127.0.0.1.example.invalid",
                          "https://ana:x@example.invalid"})
    EXPECT_THROW(std::ignore = ServerAddress::parse(url), UsageError) << url;
  EXPECT_EQ(ServerAddress::parse("http://localhost:1/a%20b/").pipeline, "a b");
  EXPECT_THROW(ApiServer({{run.store()}, server->usersFile(), {"0.0.0.0"}}), UsageError);
}

TEST_F(Api, AClientChecksTheCertificateAndItsName) {
  const std::string certificate = run.folder().path("cert.pem");
  const std::string key = run.folder().path("key.pem");
  const std::string command = fmt::format(
      "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test "
      "-addext subjectAltName=IP:127.0.0.1 -out '{}' -keyout '{}' 2>/dev/null",
      certificate, key);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread forks
  ASSERT_EQ(std::system(command.c_str()), 0);
  TestServer secure({run.store()}, TlsIdentity{contentOf(certificate), contentOf(key)});
  const std::string token = secure.tokenOf("ana");
  EXPECT_EQ(clientOf(secure.url(), {token, certificate})->countEntries({}), 3);
  EXPECT_THROW(std::ignore = clientOf(secure.url(), {token})->status(), NotSignedIn);
  EXPECT_THROW(std::ignore = clientOf(fmt::format("https://localhost:{}", secure.port()),
                                      {token, certificate})
                                 ->status(),
               NotSignedIn);
  EXPECT_THROW(TestServer({run.store()}, TlsIdentity{contentOf(certificate), "no key"}), Error);
}

}  // namespace
}  // namespace tidemark::test
