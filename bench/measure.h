#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <span>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/demo/traffic.h"

// What the benchmarks share.

namespace tidemark::bench {

using Seconds = std::chrono::duration<double>;

inline Seconds timeOf(const std::function<void()>& job) {
  const auto started = std::chrono::steady_clock::now();
  job();
  return std::chrono::steady_clock::now() - started;
}

class Scoreboard {
 public:
  // `job` returns how many rows it found, which shows that it did the work.
  void measure(std::string_view what, std::optional<Seconds> target,
               const std::function<std::int64_t()>& job) {
    std::int64_t rows = 0;
    const Seconds took = timeOf([&] { rows = job(); });
    report(what, rows, took, target);
  }

  void report(std::string_view what, std::int64_t rows, Seconds took,
              std::optional<Seconds> target) {
    const bool missed = target && took > *target;
    allMet_ = allMet_ && !missed;
    fmt::print("{:<44}{:>12}{:>9.0f} ms{:>12}{}\n", what, describeCount(rows), took.count() * 1000,
               target ? fmt::format("{:.0f} ms", target->count() * 1000) : "",
               missed ? "  MISSED" : "");
    std::ignore = std::fflush(stdout);
  }
  [[nodiscard]] bool allMet() const { return allMet_; }

 private:
  bool allMet_ = true;
};

// For the input and the stores. It is made in the current folder, as /tmp may be memory.
class WorkFolder {
 public:
  WorkFolder() { std::filesystem::create_directory(folder_); }
  ~WorkFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;

  [[nodiscard]] std::filesystem::path path(std::string_view name) const { return folder_ / name; }

  // The file is on disk when this returns, so that writing it does not slow what is measured.
  [[nodiscard]] std::filesystem::path write(const std::function<void(std::ostream&)>& fill) const {
    std::filesystem::path file = path("orders.jsonl");
    std::ofstream out(file, std::ios::binary);
    fill(out);
    if (!out.flush()) throw Error("Cannot write {}. Is the disk full?", file.string());
    sync();
    return file;
  }

 private:
  std::filesystem::path folder_ = fmt::format("tidemark-bench-{}", getpid());
};

// A benchmark's one argument is how many records to make. It returns whether it met its targets.
inline int benchmarkMain(std::span<char*> words, const std::function<bool(std::int64_t)>& measure) {
  constexpr std::int64_t kLeastRecords = 10'000;
  std::int64_t records = 10'000'000;
  const std::string_view text = words.size() > 1 ? words[1] : "";
  const bool readable = std::from_chars(text.begin(), text.end(), records).ptr == text.end();
  if (words.size() > 2 || !readable || records < kLeastRecords) {
    fmt::print(stderr,
               "Usage: {} [RECORDS]\nRECORDS is at least {}, and 10000000 by default. Each takes "
               "about 400 bytes in the current folder while this runs.\n",
               words[0], kLeastRecords);
    return 2;
  }
  try {
    return measure(records) ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}

}  // namespace tidemark::bench
