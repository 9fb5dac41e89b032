// How responsive the console is: the time to its first window, the longest stall of the window
// thread, and its memory, while it is worked as an operator would. docs/performance.md has figures.

#include <fmt/core.h>

#include <QApplication>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTemporaryDir>
#include <QUrl>
#include <QWindow>
#include <fstream>

#include "bench/console/slow_link.h"
#include "bench/console/stall_meter.h"
#include "engine/base/error.h"
#include "engine/runtime/run.h"
#include "ui/charts/time_series_chart.h"
#include "ui/core/jobs.h"
#include "ui/kit/table_view.h"
#include "ui/shell/main_window.h"
#include "ui/shell/workspace.h"

namespace tidemark::bench {
namespace {

using namespace std::chrono_literals;
using ui::PageId;

constexpr StallMeter::Millis kFirstWindowLimit{1000};
constexpr StallMeter::Millis kStallLimit{100};
constexpr std::array kTour{
    std::pair(PageId::Overview, "Overview"),     std::pair(PageId::Windows, "Windows"),
    std::pair(PageId::Quarantine, "Quarantine"), std::pair(PageId::Approvals, "Approvals"),
    std::pair(PageId::Lateness, "Lateness"),     std::pair(PageId::Audit, "Audit")};

// Runs the event loop until `done`, or for `most`.
bool runUntil(const std::function<bool()>& done, Duration most) {
  const auto end = std::chrono::steady_clock::now() + most;
  QEventLoop loop;
  QTimer check;
  QObject::connect(&check, &QTimer::timeout, &loop, [&] {
    if (done() || std::chrono::steady_clock::now() > end) loop.quit();
  });
  check.start(10ms);
  loop.exec();
  return done();
}

void waitFor(const char* what, const std::function<bool()>& done) {
  if (!runUntil(done, 5min)) throw Error("Gave up waiting for {}.", what);
}

void watchFor(Duration length) {
  runUntil([] { return false; }, length);
}

template <class Widget>
Widget& find(const QWidget& window, const QString& name) {
  Widget* found = nullptr;
  waitFor(qPrintable(name), [&] {
    for (Widget* widget : window.findChildren<Widget*>()) {
      const bool named =
          widget->accessibleName() == name || widget->property("text").toString().startsWith(name);
      if (named && widget->isVisible() && widget->isEnabled()) found = widget;
    }
    return found != nullptr;
  });
  return *found;
}

void open(ui::MainWindow& window, StallMeter& meter, const ui::OpenRequest& request) {
  meter.startStage("Open");
  window.open(request);
  waitFor("it to open", [&] { return window.workspace() != nullptr; });
}

// Flat out, going from page to page until the replay ends, and then for `rounds` more.
void replay(ui::MainWindow& window, StallMeter& meter, const std::string& file, int rounds) {
  open(window, meter, {.file = file, .speed = 0});
  while (window.replay()->running()) {
    for (const auto& [page, name] : kTour) {
      meter.startStage(fmt::format("{}, from {} records", name,
                                   window.session()->status().health.activity.fates.read()));
      window.workspace()->navigate(page);
      watchFor(2s);
    }
  }
  if (!window.replay()->error().isEmpty())
    throw Error("{}", window.replay()->error().toStdString());
  for (int round = 0; round < rounds; ++round) {
    meter.startStage("Every page, 20 times");
    for (std::size_t visit = 0; visit < 20 * kTour.size(); ++visit) {
      window.workspace()->navigate(kTour.at(visit % kTour.size()).first);
      Q_EMIT window.session()->storeChanged();
      watchFor(50ms);
    }
  }
}

// Too-late orders for twelve hours of windows and 50 keys.
void makeQuarantine(const std::filesystem::path& store, std::int64_t entries) {
  const Time now = *parseIso("2026-03-02T18:00:00Z");
  const std::filesystem::path file = store.string() + ".jsonl";
  std::ofstream out(file);
  for (std::int64_t id = 0; id <= entries; ++id) {
    const Time happened = id == 0 ? now : now - 1h - Duration(12h) * id / entries;
    out << fmt::format(R"({{"event_id":"o-{}","event_time":"{}","arrival_time":"{}",)"
                       R"("tenant":"t-{}","region":"eu","amount":{}.25}})",
                       id, formatIso(happened), formatIso(now), id % 50, id * 7919 % 500)
        << '\n';
  }
  out.close();
  runPipeline({.store = store, .input = file, .overrides = {"recompute.every=off"}}, RunControl());
  remove(file);
}

void review(ui::MainWindow& window, StallMeter& meter, const std::filesystem::path& store) {
  open(window, meter, {.file = store});
  meter.startStage("Overview");
  watchFor(1s);
  meter.startStage("Quarantine");
  window.workspace()->navigate(PageId::Quarantine);
  auto& entries = find<ui::TableView>(window, "Entries");
  const auto* model = static_cast<ui::PagedModel*>(entries.model());
  const auto step = [&](const char* name, const std::function<void()>& act) {
    meter.startStage(name);
    act();
    watchFor(100ms);
    waitFor("the entries", [&] { return model->loaded() && model->rowCount() > 0; });
  };
  step("The first entries", [] {});
  step("Scroll to the end", [&] { entries.scrollToBottom(); });
  step("Sort by amount",
       [&] { entries.horizontalHeader()->setSortIndicator(5, Qt::DescendingOrder); });
  step("Scroll to the middle",
       [&] { entries.verticalScrollBar()->setValue(model->rowCount() / 2); });
  step("Select all", [&] { find<QPushButton>(window, "Select all matches").click(); });
  meter.startStage("Preview an approval");
  find<QPushButton>(window, "Approve ").click();
  find<QPlainTextEdit>(window, "Reason").setPlainText("benchmark");
  auto& apply = find<QPushButton>(window, "Apply ");
  meter.startStage(apply.text().toStdString());
  apply.click();
  find<QPushButton>(window, "Done");
  watchFor(1s);
  for (const auto& [page, name] : kTour) {
    meter.startStage(name);
    window.workspace()->navigate(page);
    watchFor(2s);
  }
}

// With all of the store's time in the charts.
void browse(ui::MainWindow& window, StallMeter& meter, const std::filesystem::path& store) {
  open(window, meter, {.file = store});
  window.session()->setRange(ui::TimeAxis::Arrival, TimeRange());
  for (const auto& [page, name] : std::span(kTour).first(2)) {
    meter.startStage(fmt::format("{}, until its charts show", name));
    window.workspace()->navigate(page);
    waitFor("the charts", [&] {
      return std::ranges::any_of(window.findChildren<ui::TimeSeriesChart*>(),
                                 [](const ui::TimeSeriesChart* chart) {
                                   return chart->isVisible() && !chart->data().empty();
                                 });
    });
    meter.startStage(name);
    watchFor(1s);
  }
}

// Every table in sight has its rows, some chart its lines, and no job is left.
bool isUsable(const ui::MainWindow& window) {
  const auto inSight = [](auto widgets) {
    widgets.removeIf([](const QWidget* widget) { return !widget->isVisible(); });
    return widgets;
  };
  const auto charts = inSight(window.findChildren<ui::TimeSeriesChart*>());
  const auto isDrawn = [](const ui::TimeSeriesChart* chart) { return !chart->data().empty(); };
  const auto isLoaded = [](const ui::TableView* table) {
    return static_cast<ui::PagedModel*>(table->model())->loaded();
  };
  return (charts.empty() || std::ranges::any_of(charts, isDrawn)) &&
         std::ranges::all_of(inSight(window.findChildren<ui::TableView*>()), isLoaded) &&
         ui::Jobs::of(*window.session()).findChildren<ui::Job*>().empty();
}

// A pipeline of a server on loopback, as if it were 100 ms away. Returns the slowest page's time.
Duration visitServer(ui::MainWindow& window, StallMeter& meter, QUrl url) {
  const SlowLink link(static_cast<quint16>(url.port()), 100ms);
  url.setPort(link.port());
  open(window, meter,
       {.server = url.toString().toStdString(), .credentials = Credentials::fromEnvironment()});
  Duration slowest{};
  const auto visit = [&](PageId page, const char* name) {
    const auto began = std::chrono::steady_clock::now();
    meter.startStage(fmt::format("{}, until it is usable", name));
    window.workspace()->navigate(page);
    waitFor(name, [&] { return isUsable(window); });
    slowest =
        std::max(slowest, std::chrono::ceil<Duration>(std::chrono::steady_clock::now() - began));
    meter.startStage(name);
    watchFor(2s);
  };
  for (const auto& [page, name] : kTour) visit(page, name);
  visit(PageId::Events, "Events");
  fmt::print("Slowest page {} ms\n", slowest.count());
  return slowest;
}

int measure(int count, char** arguments) {
  const std::vector<std::string> words(arguments + 1, arguments + count);
  if (words.size() != 2 || (words[0] != "replay" && words[0] != "quarantine" &&
                            words[0] != "browse" && words[0] != "server")) {
    throw UsageError(
        "Usage: bench_console replay FILE | quarantine ENTRIES | browse STORE | server URL");
  }
  const QTemporaryDir folder;
  qputenv("XDG_CONFIG_HOME", folder.path().toUtf8());
  const QApplication application(count, arguments);
  QApplication::setOrganizationName("tidemark");
  ui::Theme::instance().apply(ui::Theme::Mode::Light);
  auto window = std::make_unique<ui::MainWindow>();
  window->resize(1366, 768);
  window->show();
  waitFor("the window", [&] { return window->windowHandle()->isExposed(); });
  const StallMeter::Millis firstWindow = processAge();
  fmt::print("First window after {:.0f} ms\n", firstWindow.count());

  const std::filesystem::path store = folder.filePath("bench.db").toStdString();
  if (words[0] == "quarantine") makeQuarantine(store, std::stoll(words[1]));
  StallMeter meter;
  if (words[0] == "replay") replay(*window, meter, words[1], 4);
  if (words[0] == "quarantine") review(*window, meter, store);
  if (words[0] == "browse") browse(*window, meter, words[1]);
  const bool isSlow =
      words[0] == "server" && visitServer(*window, meter, QUrl(ui::qt(words[1]))) > 1s;
  meter.startStage({});
  fmt::print("Longest stall {:.0f} ms\n", meter.longest().count());
  window.reset();
  ui::Query::waitForAll();
  return firstWindow <= kFirstWindowLimit && meter.longest() <= kStallLimit && !isSlow ? 0 : 1;
}

}  // namespace
}  // namespace tidemark::bench

int main(int count, char** arguments) try {
  return tidemark::bench::measure(count, arguments);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputc('\n', stderr);
  return 2;
}
