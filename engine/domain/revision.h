#pragma once

#include <cstdint>
#include <optional>

#include "engine/base/decimal.h"
#include "engine/base/names.h"
#include "engine/base/time.h"
#include "engine/domain/key.h"
#include "engine/domain/totals.h"

namespace tidemark {

using Window = TimeRange;
using AuditId = std::int64_t;
using RevisionId = std::int64_t;    // counts every revision of a store from 1, as written
using RecordNumber = std::int64_t;  // counts every record of a store from 1, as read

// One window and key: the thing that has revisions.
struct WindowKey {
  Window window;
  Key key;

  auto operator<=>(const WindowKey&) const = default;
  static auto packed(auto& self) { return std::tie(self.window, self.key); }
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const WindowKey& windowKey) {
    return Hash::combine(std::move(hash), toMillis(windowKey.window.from), windowKey.key);
  }
};

enum class RevisionKind : std::uint8_t {
  Early,
  OnTime,
  Correction,
  Final,
  Recompute,
  Approved,
  Retraction
};
template <>
inline constexpr auto kNames<RevisionKind> =
    std::array{"early", "on_time", "correction", "final", "recompute", "approved", "retraction"};

[[nodiscard]] constexpr bool isFinal(RevisionKind kind) {
  return kind >= RevisionKind::Final;
}

struct Revision {
  RevisionId id = 0;
  RevisionId previous = 0;  // of the same window and key; 0 for its first
  WindowKey windowKey;
  std::int64_t number = 0;
  RevisionKind kind = RevisionKind::Early;
  Totals totals;
  Totals delta;
  Time emittedAt;
  RecordNumber recordsRead = 0;  // it holds no record after this one
  std::optional<AuditId> decision;
  std::string
      metric;  // the pipeline's name at its window and key's first revision; the store fills it in

  bool operator==(const Revision&) const = default;
};

// What the next revision of a window and key follows. Its id is 0 if there is none yet.
struct LastRevision {
  Window window;
  Totals totals;
  RevisionId id = 0;
  std::int64_t number = 0;

  static auto packed(auto& self) {
    return std::tie(self.window, self.totals, self.id, self.number);
  }
};

// How far a window has come. It only ever moves down this list.
enum class Stage : std::uint8_t { Open, Complete, Closed, PastCutoff, Expired };

// A window has reached a stage once its end is at or before that stage's frontier. Frontiers never
// go back, which is why a longer allowance or cutoff reopens nothing.
struct Frontiers {
  Time complete = kDistantPast;
  Time closed = kDistantPast;
  Time cutoff = kDistantPast;
  Time expired = kDistantPast;
  Time ended = kDistantPast;      // closed by the end of an input, ahead of the watermark
  Time archived = kDistantPast;   // ids filed under windows that end by then are in the ledger
  Time forgotten = kDistantPast;  // and these are known only to a copy in the same window

  [[nodiscard]] Stage stageOf(Window window) const {
    if (window.to > complete) return Stage::Open;
    if (window.to > closed) return Stage::Complete;
    if (window.to > cutoff) return Stage::Closed;
    return window.to > expired ? Stage::PastCutoff : Stage::Expired;
  }
  static auto packed(auto& self) {
    return std::tie(self.complete, self.closed, self.cutoff, self.expired, self.ended,
                    self.archived, self.forgotten);
  }
};

enum class ResultState : std::uint8_t { Provisional, Final, Settled };
template <>
inline constexpr auto kNames<ResultState> = std::array{"provisional", "final", "settled"};

// A session that is open can have outgrown published bounds that lie behind any frontier.
[[nodiscard]] inline ResultState stateOf(bool isFinal, Window window, const Frontiers& frontiers) {
  if (!isFinal) return ResultState::Provisional;
  return window.to > frontiers.cutoff ? ResultState::Final : ResultState::Settled;
}

// A window and key's latest revision.
struct Result {
  Revision latest;
  ResultState state = ResultState::Provisional;
};

}  // namespace tidemark
