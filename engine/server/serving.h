#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "engine/runtime/run.h"

namespace tidemark {

struct ServingOptions {
  std::optional<std::string> metrics;  // PORT, which is on loopback, or HOST:PORT
  std::optional<std::string> webhook;  // a URL, in which "${NAME}" reads the environment
};

// What a run tells other systems: its figures to Prometheus, and its alerts to a webhook. Each
// reads the store on threads of its own, so that neither can hold the engine up.
class Serving {
 public:
  // Takes the address at once, so that a wrong one stops the run before it creates anything.
  Serving(const ServingOptions& options, std::filesystem::path store);
  // Gives the alerts of the last commit a few seconds to go out.
  ~Serving();
  Serving(const Serving&) = delete;
  Serving& operator=(const Serving&) = delete;

  // The observer for the run: `observer`, which also gets this one's notices. What it refers to
  // must outlive this.
  [[nodiscard]] RunObserver around(RunObserver observer);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tidemark
