#pragma once

#include "tests/ui/fixture.h"
#include "ui/shell/main_window.h"

namespace tidemark::test {

// The whole console on a small screen, with the example's orders to open and no recent items.
class WindowTest : public StoreTest {
 protected:
  void SetUp() override;
  void TearDown() override;

  // Each waits for it.
  [[nodiscard]] testing::AssertionResult shows(const std::string& text) const;
  [[nodiscard]] bool modeBecomes(const QString& word) const;

  // To whatever has the focus.
  void press(const char* keys) const;
  // Replaces the text of the line in sight that has this accessible name or object name.
  void type(const QString& name, const QString& text) const;
  // Likewise for a list to choose from.
  void choose(const QString& name, const QString& item) const;
  void drop(const std::filesystem::path& path) const;
  // In the file dialog that is open.
  void pickFile(const std::filesystem::path& path) const;

  std::filesystem::path recording;
  std::unique_ptr<ui::MainWindow> window;
};

}  // namespace tidemark::test
