#include <QSettings>
#include <QTableView>
#include <QUuid>
#include <fstream>

#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"
#include "engine/kafka/producer.h"
#include "tests/server/loopback.h"
#include "tests/support/input/encoding.h"
#include "tests/ui/window_fixture.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;

// On the broker that scripts/test starts.
class ConnectTest : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    if (!qEnvironmentVariableIsSet("TIDEMARK_KAFKA_DIR")) GTEST_SKIP() << "There is no broker.";
    QSettings().remove("kafka");
    producer_ = std::make_unique<Producer>(Cluster{brokerFact("address")}, topic);
    std::ignore = producer_->awaitPartitions();
  }

  static std::string brokerPath(const std::string& name) {
    return qEnvironmentVariable("TIDEMARK_KAFKA_DIR").toStdString() + '/' + name;
  }
  static std::string brokerFact(const std::string& name) {
    std::string fact;
    std::ifstream(brokerPath(name)) >> fact;
    return fact;
  }

  void sell(int count, Duration ago = {}) {
    const Time now = wallClockNow() - ago;
    for (const int last = sold_ + count; sold_ < last; ++sold_) {
      ASSERT_TRUE(producer_->send(
          {.value =
               fmt::format(R"({{"sale_id":"s{}","sold_at":"{}","shop":"{}","price":2.50}})", sold_,
                           formatIso(now - 1s + sold_ * 1ms), sold_ % 2 == 0 ? "a" : "b")}));
    }
    ASSERT_TRUE(producer_->flush(30s));
  }

  void sellInAvro(int count) {
    for (int at = 0; at < count; ++at)
      ASSERT_TRUE(
          producer_->send({.value = schemaPrefix(1) +
                                    avroOrder(fmt::format("s{}", at), toMillis(wallClockNow()))}));
    ASSERT_TRUE(producer_->flush(30s));
  }

  void previewTheTopic(const std::string& expected = "no invalid record in 40") const {
    ASSERT_TRUE(clickButton(*window, "Test the connection"));
    ASSERT_TRUE(shows("Connected to"));
    type("Find a topic", ui::qt(topic));
    auto* table = window->findChild<QTableView*>();
    ASSERT_TRUE(eventually([&] { return table->model()->index(0, 0).data() == ui::qt(topic); }));
    table->selectRow(0);
    ASSERT_TRUE(clickButton(*window, ui::qt("Preview " + topic)));
    ASSERT_TRUE(shows(expected));
  }

  bool hasRead(std::int64_t records) const {
    return eventually([&] {
      return window->session() != nullptr &&
             window->session()->status().health.activity.fates.onTime == records;
    });
  }

  const std::string topic = "sales-" + QUuid::createUuid().toString(QUuid::Id128).toStdString();

 private:
  std::unique_ptr<Producer> producer_;
  int sold_ = 0;
};

TEST_F(ConnectTest, RunsAPreviewedTopicIntoAStoreAndCanStopAndGoOn) {
  sell(40);
  ASSERT_TRUE(clickButton(*window, "Connect to Kafka"));
  type("Brokers", ui::qt(brokerFact("address")));
  ASSERT_NO_FATAL_FAILURE(previewTheTopic());
  ASSERT_TRUE(clickButton(*window, "Run into a store"));
  pickFile(store());
  ASSERT_TRUE(modeBecomes("LIVE")) << textIn(*window);
  EXPECT_EQ(window->workspace()->transport(), nullptr);
  EXPECT_TRUE(hasRead(40));

  const auto fromMenu = [&](const QString& text) {
    for (QAction* action : window->findChildren<QAction*>()) {
      if (action->text().remove('&') == text) action->trigger();
    }
  };
  ui::MainWindow watcher;
  watcher.open({.file = store()});
  ASSERT_TRUE(eventually([&] { return watcher.workspace() != nullptr; }));
  EXPECT_EQ(watcher.findChild<ui::StatusLabel*>("mode")->cell().text, "ATTACHED");

  fromMenu("Stop the engine");
  ASSERT_TRUE(modeBecomes("STOPPED"));
  sell(5);
  fromMenu("Run the engine here");
  ASSERT_TRUE(modeBecomes("LIVE")) << textIn(*window);
  EXPECT_TRUE(hasRead(45));
}

TEST_F(ConnectTest, SignsInAndKeepsThePasswordOutOfEveryFile) {
  sell(40);
  const std::string password = brokerFact("password");
  press("Ctrl+Shift+K");
  type("Brokers", ui::qt(brokerFact("sasl-address")));
  choose("Security", "SASL over TLS");
  type("CA certificate", ui::qt(brokerPath("certificate.pem")));
  type("User", "tidemark");
  type("Password", "wrong\r");
  ASSERT_TRUE(shows("Not connected."));

  type("Password", ui::qt(password));
  ASSERT_NO_FATAL_FAILURE(previewTheTopic());
  ASSERT_TRUE(clickButton(*window, "Save pipeline file"));
  pickFile(scratch.path("sales.toml"));
  ASSERT_TRUE(shows("Saved the pipeline"));
  ASSERT_TRUE(clickButton(*window, "Try it live"));
  ASSERT_TRUE(modeBecomes("LIVE")) << textIn(*window);
  EXPECT_TRUE(hasRead(40));

  QSettings settings;
  settings.sync();
  const std::string saved = contentOf(scratch.path("sales.toml"));
  EXPECT_THAT(saved, testing::HasSubstr("${TIDEMARK_SOURCE_KAFKA_SASL_PASSWORD}"));
  EXPECT_THAT(saved + contentOf(settings.fileName().toStdString()),
              testing::Not(testing::HasSubstr(password)));
}

TEST_F(ConnectTest, KeepsTheDefaultPolicyAfterAnOutageAndOffersAdvice) {
  sell(30);
  sell(10, 11h);
  press("Ctrl+Shift+K");
  type("Brokers", ui::qt(brokerFact("address")));
  ASSERT_NO_FATAL_FAILURE(previewTheTopic());
  EXPECT_TRUE(shows("Windows: 5 min."));
  EXPECT_TRUE(shows("Late events correct a window for 30 min. After 24 h"));
  EXPECT_EQ(
      controlIn<QTableView>(*window, "Sample records")->model()->headerData(0, Qt::Horizontal),
      "Offset");
  ASSERT_TRUE(clickButton(*window, "Allow that"));
  EXPECT_TRUE(shows("Late events correct a window for 12 h"));
}

TEST_F(ConnectTest, TestsAMistypedSinkLetsItBeMendedLiveAndAsksBeforeStopping) {
  sell(40);
  press("Ctrl+Shift+K");
  type("Brokers", ui::qt(brokerFact("address")));
  ASSERT_NO_FATAL_FAILURE(previewTheTopic());
  const auto turnToTheSink = [&] {
    controlIn<QWidget>(*window, "Groups of settings")->setProperty("currentIndex", 4);
  };
  turnToTheSink();
  type("sink.topic", ui::qt(topic + "-typo"));
  ASSERT_TRUE(shows("has no topic " + topic + "-typo"));
  ASSERT_TRUE(clickButton(*window, "Run into a store"));
  pickFile(store());
  ASSERT_TRUE(modeBecomes("LIVE"));

  std::ignore = Producer(Cluster{brokerFact("address")}, topic + "-totals").awaitPartitions();
  press("Ctrl+,");
  turnToTheSink();
  type("sink.topic", ui::qt(topic + "-totals"));
  type("Why you change them", "a typo\r");
  EXPECT_TRUE(eventually([&] {
    return window->session()->status().run.sink.value_or(SinkReport()).revisions.name ==
           topic + "-totals";
  }));

  press("Ctrl+W");
  ASSERT_TRUE(shows("The engine runs in this window, so it stops."));
  ASSERT_TRUE(clickButton(*window, "Close anyway"));
  EXPECT_TRUE(eventually([&] { return window->session() == nullptr; }));
}

TEST_F(ConnectTest, AsksForTheRegistryOfAnAvroTopicAndTestsIt) {
  const Responder registry([](const Responder::Request& request) {
    std::string body = R"({"schema":)";
    appendJsonString(body, kOrderSchema);
    return Responder::Answer{request.head.starts_with("GET /schemas/") ? 200 : 404, body + '}'};
  });
  sellInAvro(40);
  ASSERT_TRUE(clickButton(*window, "Connect to Kafka"));
  type("Brokers", ui::qt(brokerFact("address")));
  ASSERT_NO_FATAL_FAILURE(previewTheTopic("with its schemas in a registry"));
  type("Schema registry", ui::qt(registry.url("/wrong")));
  ASSERT_TRUE(clickButton(*window, ui::qt("Preview " + topic)));
  ASSERT_TRUE(shows("HTTP status 404"));
  type("Schema registry", ui::qt(registry.url("")));
  ASSERT_TRUE(clickButton(*window, ui::qt("Preview " + topic)));
  ASSERT_TRUE(shows("no invalid record in 40"));
  ASSERT_TRUE(clickButton(*window, "Run into a store"));
  pickFile(store());
  EXPECT_TRUE(hasRead(40));
}

TEST_F(ConnectTest, ADatabasesPasswordThatIsTypedIsUsedAndNotKept) {
  if (!qEnvironmentVariableIsSet("TIDEMARK_POSTGRES_DIR")) GTEST_SKIP() << "There is no database.";
  std::string url;
  std::ifstream(qEnvironmentVariable("TIDEMARK_POSTGRES_DIR").toStdString() + "/url") >> url;
  sell(40);
  press("Ctrl+Shift+K");
  type("Brokers", ui::qt(brokerFact("address")));
  ASSERT_NO_FATAL_FAILURE(previewTheTopic());
  controlIn<QWidget>(*window, "Groups of settings")->setProperty("currentIndex", 4);
  type("sink.postgres.table", ui::qt(topic).replace('-', '_'));
  type("sink.postgres.url", ui::qt(url));
  ASSERT_TRUE(shows("The sink answers"));
  ASSERT_TRUE(clickButton(*window, "Run into a store"));
  pickFile(store());
  ASSERT_TRUE(hasRead(40));
  const std::size_t at = url.find('@');
  EXPECT_EQ(
      (contentOf(store()) + contentOf(store().string() + "-wal")).find(url.substr(at - 12, 12)),
      std::string::npos);
}

}  // namespace
}  // namespace tidemark::test
