#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/node_hash_map.h>

#include <vector>

#include "engine/sink/messages.h"

namespace tidemark {

// The results on a topic whose last message is of a generation that was taken over.
class StrayResults {
 public:
  struct Stray {
    Window window;
    SeriesName series;
    bool isRetracted = false;
  };

  // Each takes the message that `message` has just read, in the order of its partition.
  void add(const RevisionReader& message);
  void remove(const RevisionReader& message);

  [[nodiscard]] bool empty() const { return strays_.empty(); }
  // The earliest start at or after `time`, or the distant future.
  [[nodiscard]] Time firstFrom(Time time) const;
  [[nodiscard]] std::vector<Stray> startingIn(TimeRange starts, std::size_t most) const;
  void remove(const Stray& stray);

 private:
  // A window's start and end, and an index into series_.
  using Name = std::tuple<Time, Time, std::size_t>;
  struct Last {
    Generation generation = 0;
    bool isRetraction = false;
  };

  void remove(Window window, const SeriesName& series);

  absl::node_hash_map<std::string, std::size_t> indexes_;  // by the packed SeriesName
  std::vector<const std::string*> series_;
  absl::btree_map<Name, Last> strays_;
};

}  // namespace tidemark
