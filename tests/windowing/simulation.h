#pragma once

#include <ostream>
#include <set>

#include "engine/demo/random.h"
#include "tests/support/engine/laws.h"

namespace tidemark::test {

// A random life of one store: records, crashes, decisions and pipeline changes, beside the
// reference. A twin takes the same input and is never restarted. Any difference throws Error.
class Simulation {
 public:
  // Writes what it does to `story`, in the words of a timeline test.
  Simulation(WindowType type, std::uint64_t seed, std::ostream& story);

  // Each step has a seed of its own, so that a failing case shrinks by leaving steps out.
  void step(std::uint64_t seed);
  void finish();

 private:
  [[nodiscard]] Event newEvent(Random& dice);
  [[nodiscard]] Event someRecord(Random& dice);
  void send(const Event& event);
  void endInput();
  void change(const Lines& settings);
  void interrupt(Random& dice);
  void review(Random& dice);
  void excludeOrRestore(Random& dice);
  // Throws if it is refused for a reason that cannot hold in this history.
  [[nodiscard]] bool isRefused(const Decision& exclusion);
  // `expect` does to the reference what the decision should do.
  void decide(Decision decision, const std::function<void(AuditId)>& expect);

  std::ostream& story_;
  Random setup_;
  Duration unit_;  // a millisecond, to meet every boundary; or enough to span hours
  Lines settings_;
  std::int64_t partitions_;
  Driver run_;
  Driver twin_;
  Reference reference_;
  Time clock_ = Moment("10:00").time;
  std::vector<Event> sent_;
  std::set<AuditId> ofExclusions_;  // those decisions and their undos
};

}  // namespace tidemark::test
