#pragma once

#include <gmock/gmock.h>

#include "engine/runtime/run.h"
#include "tests/support/scratch.h"

namespace tidemark::test {

// No disk has this much room, so the alert fires at the first commit.
inline constexpr const char* kRaiseAlert = "alerts.free_disk=900000GiB";
inline constexpr const char* kClearAlert = "alerts.free_disk=off";

class ServedStore : public testing::Test {
 protected:
  // Two orders on time, a copy, one that is too late, and a broken line.
  void run(std::vector<std::string> settings, const RunObserver& observer = {}) const {
    std::string lines;
    for (const auto& [id, placed, arrived] : {std::array{"a", "10:00", "10:00"},
                                              {"a", "10:00", "10:02"},
                                              {"b", "11:00", "11:00"},
                                              {"c", "10:01", "11:00"}}) {
      lines += std::string(R"({"tenant":"t","region":"r","amount":2.5,"partition":"p\"\n1",)") +
               R"("event_id":")" + id + R"(","event_time":"2026-03-02T)" + placed +
               R"(:00Z","arrival_time":"2026-03-02T)" + arrived + ":00Z\"}\n";
    }
    runPipeline({.store = store,
                 .input = folder.write("orders.jsonl", lines + "{broken\n"),
                 .overrides = std::move(settings),
                 .keepOpen = true},
                RunControl(), observer);
  }

  Scratch folder;
  std::filesystem::path store = folder.path("orders.db");
};

}  // namespace tidemark::test
