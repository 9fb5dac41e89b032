#include "tests/ui/window_fixture.h"

#include <QMimeData>
#include <QtEvents>

namespace tidemark::test {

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

testing::AssertionResult WindowTest::shows(const std::string& text) const {
  return comesToSay(*window, text);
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
  typeInto(controlIn<QLineEdit>(*window, name), text);
}

void WindowTest::choose(const QString& name, const QString& item) const {
  auto* box = controlIn<QComboBox>(*window, name);
  const int wanted = box->findText(item);
  ASSERT_GE(wanted, 0) << item.toStdString();
  for (int left = box->count(); left > 0 && box->currentIndex() != wanted; --left) {
    QTest::keyClick(box, box->currentIndex() < wanted ? Qt::Key_Down : Qt::Key_Up);
  }
}

void WindowTest::drop(const std::filesystem::path& path) const {
  QMimeData file;
  file.setUrls({QUrl::fromLocalFile(ui::qt(path.string()))});
  QDragEnterEvent enter({9, 9}, Qt::CopyAction, &file, Qt::LeftButton, {});
  QDropEvent dropped({9, 9}, Qt::CopyAction, &file, Qt::LeftButton, {});
  QApplication::sendEvent(window.get(), &enter);
  QApplication::sendEvent(window.get(), &dropped);
}

void WindowTest::pickFile(const std::filesystem::path& path) const {
  pickFileIn(*window, path);
  window->activateWindow();
  ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
}

}  // namespace tidemark::test
