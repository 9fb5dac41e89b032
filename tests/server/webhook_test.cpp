#include "engine/server/webhook.h"

#include "engine/base/error.h"
#include "engine/runtime/local_client.h"
#include "engine/server/serving.h"
#include "tests/server/loopback.h"
#include "tests/server/served_store.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Posting : public ServedStore {
 protected:
  void SetUp() override {
    run({kRaiseAlert});
    client.emplace(store);
  }

  std::unique_ptr<Webhook> hookTo(const Receiver& receiver, Duration timeout = 1min) {
    return std::make_unique<Webhook>(
        *client, HttpTarget(receiver.url()), client->status().readAt + 1ms,
        [this](std::string text) { complaints.push_back(std::move(text)); },
        WebhookTiming{5ms, timeout, {1ms, 1ms}, 100ms});
  }
  // Until the one alert is delivered or given up on.
  void post(const Receiver& receiver, Duration timeout = 1min) {
    const std::unique_ptr<Webhook> hook = hookTo(receiver, timeout);
    waitUntil([&] { return hook->deliveries().delivered + hook->deliveries().failed == 1; });
  }

  std::optional<LocalClient> client;
  std::vector<std::string> complaints;
};

TEST_F(Posting, AnAlertGoesOutWhenItFiresAndWhenItClearsAndNotAgain) {
  const Receiver receiver;
  {
    const std::unique_ptr<Webhook> hook = hookTo(receiver);
    waitUntil([&] { return hook->deliveries().delivered == 1; });
    run({kClearAlert});
    waitUntil([&] { return hook->deliveries().delivered == 2; });
  }
  hookTo(receiver).reset();
  const auto message = [](const char* start, const char* state) {
    return AllOf(testing::StartsWith(start), HasSubstr(R"("pipeline":"orders","id":1,)"),
                 HasSubstr(R"("alert":"free_disk")"), HasSubstr(R"("problems":[)"),
                 HasSubstr(state));
  };
  EXPECT_THAT(receiver.bodies(),
              ElementsAre(message(R"({"text":"[FIRING] orders: )", R"("state":"firing")"),
                          message(R"({"text":"[CLEARED] orders: )", R"("state":"cleared")")));
  EXPECT_THAT(complaints, IsEmpty());
}

TEST_F(Posting, ASilencedAlertIsShownAndGoesOutOnlyIfItOutlastsTheSilence) {
  const Receiver receiver;
  client->decide({.action = Action::Silence, .alert = AlertKind::FreeDisk, .silenceFor = 2h});
  hookTo(receiver).reset();
  EXPECT_THAT(receiver.bodies(), IsEmpty());
  EXPECT_TRUE(client->status().alerts.at(0).silencedUntil);
  client->decide({.action = Action::Silence, .alert = AlertKind::FreeDisk});
  post(receiver);
  EXPECT_THAT(receiver.bodies(), ElementsAre(HasSubstr("[FIRING]")));
}

TEST_F(Posting, AFailureThatMayPassIsTriedAgain) {
  const Receiver receiver({503, 429, 204});
  post(receiver);
  EXPECT_EQ(receiver.bodies().size(), 3);
  EXPECT_THAT(complaints, IsEmpty());
}

TEST_F(Posting, RetriesEndAndTheComplaintKeepsTheSecret) {
  const Receiver receiver({500});
  post(receiver);
  EXPECT_EQ(receiver.bodies().size(), 3);
  EXPECT_THAT(complaints, ElementsAre(AllOf(HasSubstr("status 500"), Not(HasSubstr("s3cret")))));
}

TEST_F(Posting, ARefusalOrARedirectIsFinal) {
  for (const int status : {403, 307}) {
    const Receiver receiver({status});
    post(receiver);
    EXPECT_EQ(receiver.bodies().size(), 1) << status;
  }
}

TEST_F(Posting, SilenceTimesOut) {
  const Receiver receiver({Receiver::kNoAnswer});
  post(receiver, 50ms);
  EXPECT_THAT(complaints, ElementsAre(HasSubstr("Timeout")));
}

TEST_F(Posting, ASilentReceiverHoldsUpNeitherTheEngineNorTheEnd) {
  const Receiver receiver({Receiver::kNoAnswer});
  {
    const std::unique_ptr<Webhook> hook = hookTo(receiver, 1h);
    waitUntil([&] { return receiver.bodies().size() == 1; });
    run({"name=renamed"});
    EXPECT_EQ(client->status().pipeline.name, "renamed");
  }
  EXPECT_THAT(complaints, ElementsAre(HasSubstr("the run ended first")));
}

TEST_F(Posting, AShortRunStillPostsAndItsTextMentionsNobody) {
  const Receiver receiver;
  {
    Serving serving({.webhook = receiver.url()}, store);
    run({"name=<!channel>"}, serving.around({}));
  }
  EXPECT_THAT(receiver.bodies(), ElementsAre(HasSubstr("[FIRING] &lt;!channel&gt;: ")));
}

TEST_F(Posting, OnlyAnHttpUrlIsTaken) {
  for (const char* url : {"", "hook", "file:///hook", "ftp://127.0.0.1/", "${NO_SUCH_HOOK}"}) {
    EXPECT_THROW(Serving({.webhook = url}, store), UsageError) << url;
  }
}

}  // namespace
}  // namespace tidemark::test
