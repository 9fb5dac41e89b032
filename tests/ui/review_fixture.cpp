#include "tests/ui/review_fixture.h"

#include <QComboBox>

#include "engine/base/error.h"
#include "ui/core/paged_model.h"
#include "ui/decision/review_panel.h"

namespace tidemark::test {

std::string linesOf(const std::vector<Orders>& batches) {
  std::string lines;
  for (const Orders& orders : batches) {
    for (int number = 0; number < orders.count; ++number) {
      lines += fmt::format(R"({{"event_id":"{}-{}","event_time":"2026-03-{}:00Z",)"
                           R"("arrival_time":"2026-03-{}:00Z",{}}})",
                           orders.prefix, number, orders.happened, orders.arrived, orders.members);
      lines += '\n';
    }
  }
  return lines;
}

void ReviewTest::receive(const std::vector<Orders>& batches, std::vector<std::string> settings) {
  settings.insert(settings.begin(),
                  {"window.size=1h", R"(fields.keys=["region"])", "recompute.every=off"});
  record(linesOf(batches), std::move(settings), true);
}

void ReviewTest::receiveOutage() {
  const std::string us = R"("region":"us","amount":"10.00")";
  receive({{"night", 100, "02T03:10", "02T03:10"},
           {"ten", 100, "02T10:10", "02T10:10"},
           {"eleven", 100, "02T11:10", "02T11:10"},
           {"today", 1, "03T09:30", "03T09:30"},
           {"late", 20, "02T10:20", "03T09:31"},
           {"late-us", 10, "02T10:20", "03T09:31", us},
           {"later", 20, "02T11:20", "03T09:31"},
           {"old", 5, "02T03:20", "03T09:31"}});
}

ui::Workspace& ReviewTest::console() {
  if (!console_) {
    console_ = std::make_unique<ui::Workspace>(session(), nullptr);
    console_->resize(1366, 744);
    console_->show();
    if (!QTest::qWaitForWindowActive(console_.get())) throw Error("The console did not open.");
  }
  return *console_;
}

void ReviewTest::TearDown() {
  console_.reset();
  StoreTest::TearDown();
}

void ReviewTest::click(const QString& button) {
  if (!clickButton(console(), button)) {
    throw Error("No button says {}. The console says:\n{}", button.toStdString(),
                textIn(console()));
  }
}

QWidget* ReviewTest::control(const QString& name) {
  return controlIn(console(), name);
}

QTableView* ReviewTest::table(const QString& name) {
  return qobject_cast<QTableView*>(control(name));
}

void ReviewTest::choose(const QString& box, const QString& item) {
  auto* combo = qobject_cast<QComboBox*>(control(box));
  if (!eventually([&] { return combo->findText(item) >= 0; })) {
    throw Error("{} does not offer {}.", box.toStdString(), item.toStdString());
  }
  combo->showPopup();
  combo->view()->setCurrentIndex(combo->model()->index(combo->findText(item), 0));
  QTest::keyClick(combo->view(), Qt::Key_Return);
}

void ReviewTest::type(const QString& box, const QString& text) {
  typeInto(control(box), text);
}

void ReviewTest::clickRow(const QString& table, int row, Qt::KeyboardModifiers modifiers) {
  QTableView* view = this->table(table);
  const auto* model = qobject_cast<ui::PagedModel*>(view->model());
  if (!eventually([&] { return model->loaded() && model->rowCount() > row; })) {
    throw Error("{} has no row {}.", table.toStdString(), row);
  }
  view->setFocus();
  QTest::mouseClick(view->viewport(), Qt::LeftButton, modifiers,
                    view->visualRect(model->index(row, 0)).center());
}

void ReviewTest::pickFile(const std::filesystem::path& file) {
  pickFileIn(console(), file);
}

void ReviewTest::confirm(const QString& why, const QString& button) {
  type("Reason", why);
  // The page's button that opened the review may have the same words.
  for (const ui::ReviewPanel* panel : console().findChildren<ui::ReviewPanel*>()) {
    if (panel->isVisible() && !clickButton(*panel, button))
      throw Error("The review has no button {}.", button.toStdString());
  }
  if (!eventually([&] { return buttonIn(console(), "Done") != nullptr; })) {
    throw Error("There is no receipt. The console says:\n{}", textIn(console()));
  }
}

Rows ReviewTest::rowsOf(const QString& name, int count, const std::vector<int>& columns) {
  const auto* model = qobject_cast<ui::PagedModel*>(table(name)->model());
  // If the count never comes, the caller's expectation shows what there is.
  std::ignore = eventually([&] { return model->loaded() && model->rowCount() == count; });
  Rows rows;
  for (int row = 0; row < model->rowCount(); ++row) {
    QStringList cells;
    for (const int column : columns) cells << model->index(row, column).data().toString();
    rows.push_back(cells.join(" | ").toStdString());
  }
  return rows;
}

testing::AssertionResult ReviewTest::says(const std::string& text) {
  return comesToSay(console(), text);
}

std::string ReviewTest::published() {
  Decimal sum;
  client().results({.windows = {.to = *parseIso("2026-03-03")}}, {}, {},
                   [&](const Result& result) { sum += result.latest.totals.sum; });
  return sum.toString();
}

}  // namespace tidemark::test
