#pragma once

#include <algorithm>
#include <span>

#include "engine/base/text.h"
#include "engine/infer/sampled_fields.h"

namespace tidemark {

// The points that a name gets for having one of some words.
struct Hint {
  int points;
  std::string_view words;
};
// A field that has the pipeline's default name is the one, whatever else speaks against it.
inline constexpr int kDefaultName = 1000;

// The best hint for it, less the worst against it.
inline int pointsOf(const SampledField& column, std::span<const Hint> hints) {
  int best = 0;
  int against = 0;
  for (const Hint& hint : hints) {
    if (!column.hasWord(hint.words)) continue;
    best = std::max(best, hint.points);
    against = std::min(against, hint.points);
  }
  return best + against;
}

// The first of those with the most points, if any has some.
const SampledField* bestOf(const SampledFields& columns, auto points) {
  const SampledField* best = nullptr;
  int most = 0;
  for (const SampledField& column : columns.all) {
    if (const int own = points(column); own > most) {
      best = &column;
      most = own;
    }
  }
  return best;
}

inline std::string quotedName(const SampledField& column) {
  return fmt::format("\"{}\"", printable(column.name(), 60));
}

}  // namespace tidemark
