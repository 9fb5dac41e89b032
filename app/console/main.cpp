#include <CLI/CLI.hpp>
#include <unistd.h>

#include <QApplication>
#include <QSocketNotifier>
#include <array>
#include <csignal>
#include <iostream>

#include "app/about/version.h"
#include "ui/shell/main_window.h"
#include "ui/shell/saved_theme.h"

namespace {

using tidemark::ui::Theme;

constexpr int kUsageStatus = 2;

struct Arguments {
  tidemark::ui::OpenRequest request;
  std::string theme;
  bool demo = false;
  std::string incident;
};

void describe(CLI::App& command, Arguments& arguments) {
  tidemark::ui::OpenRequest& request = arguments.request;
  command.set_version_flag(
      "--version", tidemark::describeVersion("tidemark-console",
                                             {{"Qt", qVersion()}, {"Qt Charts", qVersion()}}));
  command
      .add_option(
          "FILE", request.file,
          "A recording or a pipeline file (.toml) to run, a store to attach to, or a server's URL")
      ->type_name("");
  command.add_option("--config", request.config, "The pipeline file for a recording")
      ->type_name("FILE");
  command
      .add_option("--set", request.overrides, "Change a setting of the pipeline; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command
      .add_option("--store", request.store,
                  "Run into this store, and keep it. With nothing to run, attach to it")
      ->type_name("PATH");
  command
      .add_option("--speed", request.speed,
                  "Seconds of the recording to play each second; 0 is flat out")
      ->type_name("N")
      ->check(CLI::Range(0.0, 1e9).description(""));
  command
      .add_option("--theme", arguments.theme, "The look for this run; the View menu remembers one")
      ->check(CLI::IsMember({"light", "dark"}));
  const auto& names = tidemark::kNames<tidemark::Scenario>;
  CLI::Option* demo =
      command.add_flag("--demo", arguments.demo, "Show why a number changes; Space plays it");
  CLI::Option* incident =
      command.add_option("--incident", arguments.incident, "Play one of the demo's incidents")
          ->check(CLI::IsMember(std::vector<std::string>(names.begin() + 1, names.end())));
  for (const char* other : {"FILE", "--config", "--store"}) {
    demo->excludes(other);
    incident->excludes(other);
  }
  command.footer("Without --store, a replay uses a scratch store that is removed on exit.");
}

bool hasDisplay() {
#ifdef Q_OS_LINUX
  return !qEnvironmentVariableIsEmpty("DISPLAY") ||
         !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
         !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
  return true;
#endif
}

std::filesystem::path bundledExample() {
  const std::filesystem::path programs = QApplication::applicationDirPath().toStdString();
  const auto example = programs.parent_path() / "share/tidemark/examples/orders.toml";
  return std::filesystem::exists(example) ? example : std::filesystem::path();
}

// Ctrl+C in the terminal ends the program as Quit does, so that the scratch store is removed.
void quitOnSignals(QApplication& application) {
  static std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return;
  auto* notifier = new QSocketNotifier(ends[0], QSocketNotifier::Read, &application);
  QObject::connect(notifier, &QSocketNotifier::activated, &application,
                   [] { QApplication::exit(); });
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    std::signal(number, [](int received) {
      std::signal(received, SIG_DFL);  // a second one ends it at once
      [[maybe_unused]] const auto written = write(ends[1], "", 1);
    });
  }
}

int showConsole(const Arguments& arguments, char* program) {
  int count = 1;
  std::array<char*, 2> qtArguments{program, nullptr};
  QApplication application(count, qtArguments.data());
  QApplication::setOrganizationName("tidemark");
  QApplication::setApplicationName("console");
  QApplication::setDesktopFileName("tidemark-console");
  QApplication::setApplicationDisplayName("Tidemark");
  QApplication::setApplicationVersion(TIDEMARK_VERSION);
  const Theme::Mode asked = arguments.theme == "dark" ? Theme::Mode::Dark : Theme::Mode::Light;
  Theme::instance().apply(arguments.theme.empty() ? tidemark::ui::savedTheme() : asked);
  quitOnSignals(application);

  auto window = std::make_unique<tidemark::ui::MainWindow>(bundledExample());
  tidemark::ui::OpenRequest request = arguments.request;
  request.demo = tidemark::named<tidemark::Scenario>(arguments.incident);
  if (arguments.demo && !request.demo) request.demo = tidemark::Scenario::Story;
  for (std::filesystem::path* path : {&request.file, &request.store}) {
    if (!tidemark::ServerAddress::isOne(path->string())) continue;
    request.server = std::exchange(*path, {}).string();
    request.credentials = tidemark::Credentials::fromEnvironment();
  }
  if (!request.empty()) window->open(request);
  window->show();
  const int status = QApplication::exec();
  window.reset();
  tidemark::ui::Query::waitForAll();
  return status;
}

int run(int argc, char** argv) {
  CLI::App command("Tidemark's desktop console: watch a pipeline and review what it held back.",
                   "tidemark-console");
  Arguments arguments;
  describe(command, arguments);
  try {
    command.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return command.exit(error) == 0 ? 0 : kUsageStatus;
  }
  if (!hasDisplay()) {
    std::cerr << "tidemark-console: there is no display. Set DISPLAY, or use `tidemark run` and "
                 "`tidemark status`, which need none.\n";
    return 1;
  }
  return showConsole(arguments, argv[0]);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "tidemark-console: " << error.what() << '\n';
    return 1;
  }
}
