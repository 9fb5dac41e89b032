#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdint>
#include <cstdlib>
#include <sstream>

namespace tidemark::test {

// Checks a RapidCheck property from a fixed seed, so that a failure comes back on every run.
// RC_PARAMS="seed=7 max_success=10000" tries others.
template <class Property>
void checkProperty(int cases, const Property& property) {
  rc::detail::TestParams params = rc::detail::configuration().testParams;
  if (std::getenv("RC_PARAMS") == nullptr) {  // NOLINT(concurrency-mt-unsafe): nothing sets it
    params.seed = 1;
    params.maxSuccess = cases;
  }
  const rc::detail::TestResult result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata(), params);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

// From all of [least, limit) in every case, where RapidCheck would start near `least`.
inline std::int64_t anyIn(std::int64_t least, std::int64_t limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, limit));
}

}  // namespace tidemark::test
