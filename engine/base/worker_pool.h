#pragma once

#include <cstddef>
#include <functional>

namespace tidemark {

// One for each core that this process may use, up to the number that one engine can keep busy.
[[nodiscard]] std::size_t workerCount();

// Each step is given the number of its worker, which is below `workers`.
struct WorkerSteps {
  std::function<bool(std::size_t)> take;    // one worker at a time; false if nothing is left
  std::function<void(std::size_t)> work;    // side by side
  std::function<void(std::size_t)> finish;  // one at a time, in the order of taking
};

// Returns when all is finished. If a step throws, whatever was taken earlier is finished, nothing
// later is, and the exception is thrown from here.
void runWorkers(std::size_t workers, const WorkerSteps& steps);

}  // namespace tidemark
