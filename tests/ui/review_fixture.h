#pragma once

#include <QTableView>
#include <string>
#include <vector>

#include "tests/ui/fixture.h"
#include "ui/shell/workspace.h"

namespace tidemark::test {

// Orders that are all alike but for their ids: PREFIX-0, PREFIX-1 and so on.
struct Orders {
  std::string prefix;
  int count = 1;
  std::string happened;  // in March 2026: "02T10:15"
  std::string arrived;
  std::string members = R"("region":"eu","amount":"10.00")";
};
[[nodiscard]] std::string linesOf(const std::vector<Orders>& batches);

// Each row's cells, joined by " | ".
using Rows = std::vector<std::string>;

// The console's pages on a real store of one-hour windows by region, worked as an operator would.
// A step that cannot be done throws.
class ReviewTest : public StoreTest {
 protected:
  void receive(const std::vector<Orders>& batches, std::vector<std::string> settings = {});
  // Hours 10 and 11 of 2 March hold 1,000.00 each, and are closed. So is hour 3, which is also past
  // the cutoff. Then come 30 and 20 orders for the first two, and 5 for the last.
  void receiveOutage();

  [[nodiscard]] ui::Workspace& console();
  [[nodiscard]] const Client& client() { return *session().client(); }
  void TearDown() override;

  void click(const QString& button);
  void choose(const QString& box, const QString& item);
  void type(const QString& box, const QString& text);
  void clickRow(const QString& table, int row, Qt::KeyboardModifiers modifiers = {});
  void pickFile(const std::filesystem::path& file);
  // Gives the reason, presses the button, and waits for the receipt.
  void confirm(const QString& why, const QString& button);

  // The widget in sight that a screen reader calls `name`.
  [[nodiscard]] QWidget* control(const QString& name);
  [[nodiscard]] QTableView* table(const QString& name);
  // Once it shows so many rows, these columns of them.
  [[nodiscard]] Rows rowsOf(const QString& name, int count, const std::vector<int>& columns);
  [[nodiscard]] testing::AssertionResult says(const std::string& text);
  // The sum of the results of 2 March, as the store has it.
  [[nodiscard]] std::string published();

 private:
  std::unique_ptr<ui::Workspace> console_;
};

}  // namespace tidemark::test
