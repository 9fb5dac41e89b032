#pragma once

#include <gmock/gmock.h>

#include <QAbstractButton>
#include <QTest>
#include <functional>
#include <memory>

#include "engine/base/error.h"
#include "tests/support/scratch.h"
#include "ui/core/session.h"

// Every test here runs in a QApplication on the offscreen platform, with settings and a cache of
// its own.

inline void PrintTo(const QString& text, std::ostream* out) {
  *out << '"' << text.toStdString() << '"';
}

namespace tidemark::test {

class TestServer;

// Runs the event loop until `condition` holds. False if it never does.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

// The text of every label in sight under `parent`, a line each.
[[nodiscard]] std::string textIn(const QWidget& parent);
// Waits for that text to hold `words`.
[[nodiscard]] testing::AssertionResult comesToSay(const QWidget& parent, const std::string& words);

// Waits for an enabled control in sight that has this accessible name or object name, or throws.
template <class Control = QWidget>
[[nodiscard]] Control* controlIn(const QWidget& parent, const QString& name) {
  Control* found = nullptr;
  const auto appears = [&] {
    for (Control* control : parent.findChildren<Control*>()) {
      const bool named = control->accessibleName() == name || control->objectName() == name;
      const bool takesInput = control->isEnabled() && control->focusPolicy() != Qt::NoFocus;
      if (named && takesInput && control->isVisible()) found = control;
    }
    return found != nullptr;
  };
  if (!eventually(appears)) throw Error("No control is called {}.", name.toStdString());
  return found;
}

// Replaces its text, key by key.
void typeInto(QWidget* editor, const QString& text);

// In the file dialog that `parent` opens.
void pickFileIn(const QWidget& parent, const std::filesystem::path& file);

// The button in sight whose text or accessible name contains `text`, or null.
[[nodiscard]] QAbstractButton* buttonIn(const QWidget& parent, const QString& text);
// Waits for that button to be enabled, and clicks it with the mouse.
[[nodiscard]] bool clickButton(const QWidget& parent, const QString& text);

// The example's three hours of orders and incidents, in fewer records.
[[nodiscard]] std::string exampleOrders(std::int64_t records = 4000);

// A real store in a scratch folder.
class StoreTest : public testing::Test {
 protected:
  // Runs JSON Lines through the engine into store(). It may be called again, to add more.
  void record(std::string_view lines, std::vector<std::string> overrides = {},
              bool keepOpen = false);
  [[nodiscard]] std::filesystem::path store() const { return scratch.path("test.db"); }
  // Opened at the first call. Destroy the widgets that use it before the test ends.
  [[nodiscard]] ui::Session& session();

  void TearDown() override;

  Scratch scratch;

 private:
  std::shared_ptr<TestServer> server_;  // with TIDEMARK_TEST_REMOTE
  std::unique_ptr<ui::Session> session_;
  int recordings_ = 0;
};

}  // namespace tidemark::test
