#include "tests/ui/fixture.h"

#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <sstream>

#include "engine/base/login_name.h"
#include "engine/demo/traffic.h"
#include "engine/runtime/run.h"
#include "tests/support/test_server.h"
#include "ui/kit/theme.h"

namespace tidemark::test {
namespace {

class QtEnvironment : public testing::Environment {
 public:
  void SetUp() override {
    home_ = std::make_unique<Scratch>();
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("XDG_CONFIG_HOME", home_->path("config").c_str());
    qputenv("XDG_CACHE_HOME", home_->path("cache").c_str());

    application_ = std::make_unique<QApplication>(count_, arguments_.data());
    QApplication::setOrganizationName("tidemark");
    ui::Theme::instance().apply(ui::Theme::Mode::Light);
  }

  void TearDown() override {
    ui::Query::waitForAll();
    application_.reset();
    home_.reset();
  }

 private:
  std::string name_ = "ui_tests";
  int count_ = 1;
  std::array<char*, 2> arguments_{name_.data(), nullptr};
  std::unique_ptr<Scratch> home_;
  std::unique_ptr<QApplication> application_;
};

[[maybe_unused]] const auto* const kQtEnvironment =
    testing::AddGlobalTestEnvironment(new QtEnvironment);

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  constexpr int kTimeoutMillis = 30'000;
  return QTest::qWaitFor(condition, kTimeoutMillis);
}

std::string textIn(const QWidget& parent) {
  std::string text;
  for (const QLabel* label : parent.findChildren<QLabel*>()) {
    if (label->isVisible()) text += label->text().toStdString() + '\n';
  }
  return text;
}

testing::AssertionResult comesToSay(const QWidget& parent, const std::string& words) {
  if (eventually([&] { return textIn(parent).find(words) != std::string::npos; })) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "The console says:\n" << textIn(parent);
}

void typeInto(QWidget* editor, const QString& text) {
  editor->setFocus();
  QTest::keySequence(editor, QKeySequence::SelectAll);
  QTest::keyClick(editor, Qt::Key_Delete);
  QTest::keyClicks(editor, text);
}

void pickFileIn(const QWidget& parent, const std::filesystem::path& file) {
  auto* name = controlIn<QLineEdit>(parent, "fileNameEdit");
  name->setText(QString::fromStdString(file));
  QTest::keyClick(name, Qt::Key_Return);
}

QAbstractButton* buttonIn(const QWidget& parent, const QString& text) {
  for (QAbstractButton* button : parent.findChildren<QAbstractButton*>()) {
    const bool named = button->text().contains(text) || button->accessibleName().contains(text);
    if (named && button->isVisible()) return button;
  }
  return nullptr;
}

bool clickButton(const QWidget& parent, const QString& text) {
  QAbstractButton* button = nullptr;
  const bool found = eventually([&] {
    button = buttonIn(parent, text);
    return button != nullptr && button->isEnabled();
  });
  if (found) QTest::mouseClick(button, Qt::LeftButton);
  return found;
}

std::string exampleOrders(std::int64_t records) {
  std::ostringstream lines;
  writeTraffic(lines, {.records = records, .tenants = 2, .partitions = 8});
  return lines.str();
}

void StoreTest::record(std::string_view lines, std::vector<std::string> overrides, bool keepOpen) {
  const auto input = scratch.write("recording-" + std::to_string(++recordings_) + ".jsonl", lines);
  runPipeline(
      {.store = store(), .input = input, .overrides = std::move(overrides), .keepOpen = keepOpen},
      RunControl());
}

ui::Session& StoreTest::session() {
  if (!session_ && secure_getenv("TIDEMARK_TEST_REMOTE") != nullptr) {
    server_ = std::make_shared<TestServer>(std::vector{store()});
    session_ = std::make_unique<ui::Session>(ui::OpenStore::of(server_->connect(loginName())));
  }
  if (!session_) session_ = std::make_unique<ui::Session>(ui::OpenStore::at(store()));
  return *session_;
}

void StoreTest::TearDown() {
  session_.reset();
  ui::Query::waitForAll();
}

}  // namespace tidemark::test
