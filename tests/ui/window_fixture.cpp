#include "tests/ui/window_fixture.h"

namespace tidemark::test {
namespace {

template <class Control>
Control* controlNamed(const QWidget& parent, const QString& name) {
  Control* found = nullptr;
  std::ignore = eventually([&] {
    for (Control* control : parent.findChildren<Control*>()) {
      const bool named = control->accessibleName() == name || control->objectName() == name;
      if (named && control->isVisible() && control->isEnabled()) found = control;
    }
    return found != nullptr;
  });
  return found;
}

}  // namespace

void WindowTest::SetUp() {
  ui::forgetRecentItems();
  recording = scratch.write("orders.jsonl", exampleOrders());
  window = std::make_unique<ui::MainWindow>(
      scratch.write("example.toml", "name = \"shop\"\n[source]\nfile = \"orders.jsonl\"\n"));
  window->resize(1366, 700);
  window->show();
  window->activateWindow();
  ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
}

void WindowTest::TearDown() {
  window.reset();
  StoreTest::TearDown();
}

bool WindowTest::shows(const std::string& text) const {
  return eventually([&] { return textIn(*window).find(text) != std::string::npos; });
}

bool WindowTest::modeBecomes(const QString& word) const {
  return eventually([&] {
    const auto* mode = window->findChild<ui::StatusLabel*>("mode");
    if (mode == nullptr || mode->cell().text != word) return false;
    // A replay says that it has ended before the session has polled its last commit.
    const ui::Session* session = window->session();
    return word != "REPLAY ENDED" ||
           session->status().commits == session->client()->status().commits;
  });
}

void WindowTest::press(const char* keys) const {
  QWidget* focus = window->focusWidget();
  QTest::keySequence(focus != nullptr ? focus : window.get(), QKeySequence(keys));
}

void WindowTest::type(const QString& name, const QString& text) const {
  auto* line = controlNamed<QLineEdit>(*window, name);
  ASSERT_NE(line, nullptr) << name.toStdString();
  line->setFocus();
  line->selectAll();
  QTest::keyClick(line, Qt::Key_Delete);
  QTest::keyClicks(line, text);
}

void WindowTest::choose(const QString& name, const QString& item) const {
  auto* box = controlNamed<QComboBox>(*window, name);
  ASSERT_NE(box, nullptr) << name.toStdString();
  const int wanted = box->findText(item);
  ASSERT_GE(wanted, 0) << item.toStdString();
  for (int left = box->count(); left > 0 && box->currentIndex() != wanted; --left) {
    QTest::keyClick(box, box->currentIndex() < wanted ? Qt::Key_Down : Qt::Key_Up);
  }
}

void WindowTest::pickFile(const std::filesystem::path& path) const {
  auto* name = controlNamed<QLineEdit>(*window, "fileNameEdit");
  ASSERT_NE(name, nullptr);
  name->setText(ui::qt(path.string()));
  QTest::keyClick(name, Qt::Key_Return);
  window->activateWindow();
  ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
}

}  // namespace tidemark::test
