#include "tests/windowing/simulation.h"

#include "tests/support/property.h"

namespace tidemark::test {
namespace {

// RC_PARAMS="seed=7 max_success=1000" tries more.
void simulate(WindowType type) {
  const auto seeds = rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
  checkProperty(64, [&] {
    Simulation simulation(type, *seeds, RC_LOG());
    const auto steps = rc::gen::container<std::vector<std::uint64_t>>(seeds);
    for (const std::uint64_t seed : *rc::gen::resize(200, steps)) simulation.step(seed);
    simulation.finish();
  });
}

TEST(AgreesWithTheReference, TumblingWindows) {
  simulate(WindowType::Tumbling);
}

TEST(AgreesWithTheReference, SlidingWindows) {
  simulate(WindowType::Sliding);
}

TEST(AgreesWithTheReference, Sessions) {
  simulate(WindowType::Session);
}

}  // namespace
}  // namespace tidemark::test
