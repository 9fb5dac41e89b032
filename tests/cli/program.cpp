#include "tests/cli/program.h"

#include <fcntl.h>
#include <simdjson.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <sstream>
#include <thread>
#include <utility>

#include "engine/base/error.h"

namespace tidemark::test {
namespace {

void flatten(simdjson::dom::element value, const std::string& path, JsonRow& row) {
  const std::string prefix = path.empty() ? "" : path + '.';
  if (value.is_object()) {
    for (const auto [name, member] : simdjson::dom::object(value)) {
      flatten(member, prefix + std::string(name), row);
    }
  } else if (value.is_array()) {
    int index = 0;
    for (const simdjson::dom::element item : simdjson::dom::array(value)) {
      flatten(item, prefix + std::to_string(index++), row);
    }
  } else {
    row[path] = value.is_string() ? std::string(std::string_view(value)) : simdjson::minify(value);
  }
}

std::vector<JsonRow> parseRows(const std::string& text) {
  simdjson::dom::parser parser;
  std::vector<JsonRow> parsed;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    flatten(parser.parse(line).value(), "", parsed.emplace_back());
  }
  return parsed;
}

}  // namespace

Process::Process(const Scratch& folder, const Words& words, int output) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Error("Cannot make a pipe.");
  input_ = ends[1];

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  for (const auto& [descriptor, name] : {std::pair(STDOUT_FILENO, "out"), {STDERR_FILENO, "err"}}) {
    posix_spawn_file_actions_addopen(&actions, descriptor, captured_.path(name).c_str(),
                                     O_WRONLY | O_CREAT, 0600);
  }
  if (output >= 0) posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, folder.path().c_str());

  Words all = words;
  all.insert(all.begin(), TIDEMARK_PROGRAM);
  std::vector<char*> argv(all.size() + 1);
  for (std::size_t index = 0; index < all.size(); ++index) argv[index] = all[index].data();
  const int failure = posix_spawn(&pid_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  if (failure != 0) throw Error("Cannot start {}.", argv[0]);
}

Process::~Process() {
  if (pid_ != 0) {
    signal(SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  if (input_ >= 0) close(input_);
}

void Process::feed(std::string_view input) const {
  ASSERT_EQ(write(input_, input.data(), input.size()), std::ssize(input));
}

void Process::signal(int number) const {
  if (pid_ != 0) kill(pid_, number);
}

Outcome Process::wait(bool keepInput) {
  if (!keepInput) close(std::exchange(input_, -1));
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          contentOf(captured_.path("out")), contentOf(captured_.path("err"))};
}

Outcome ProgramTest::succeed(const Words& words) const {
  Outcome outcome = attempt(words);
  EXPECT_EQ(outcome.status, 0) << testing::PrintToString(words) << '\n' << outcome.err;
  return outcome;
}

std::vector<JsonRow> ProgramTest::rows(Words words) const {
  words.insert(words.end(), {"--format", "json"});
  return parseRows(succeed(words).out);
}

std::vector<std::string> ProgramTest::column(const std::string& path, const Words& words) const {
  std::vector<std::string> values;
  for (const JsonRow& row : rows(words)) values.push_back(row.at(path));
  return values;
}

std::int64_t ProgramTest::recordsRead() const {
  const Outcome outcome = attempt({"status", "--format", "json"});
  return outcome.status == 0 ? std::stoll(parseRows(outcome.out).at(0).at("read")) : 0;
}

void ProgramTest::waitUntilRead(std::int64_t records) const {
  using namespace std::chrono_literals;
  const auto giveUp = std::chrono::steady_clock::now() + 2min;
  while (recordsRead() < records) {
    if (std::chrono::steady_clock::now() > giveUp) throw Error("Record {} never showed.", records);
    std::this_thread::sleep_for(20ms);
  }
}

std::string orderLine(std::string_view id, std::string_view placed, std::string_view arrived,
                      std::string_view amount, std::string_view tenant) {
  return fmt::format(
      R"({{"event_id":"{}","event_time":"2026-03-02T{}Z","arrival_time":"2026-03-02T{}Z",)"
      R"("tenant":"{}","region":"eu","amount":{}}})"
      "\n",
      id, placed, arrived, tenant, amount);
}

}  // namespace tidemark::test
