#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/base/text_map.h"
#include "engine/store/quarantine/entry_row.h"
#include "engine/store/quarantine/entry_statuses.h"

namespace tidemark {

// The rows of neighbouring entries, by id. Full blocks are stored compressed, and filters, groups
// and decisions read those: SQLite takes microseconds over a row, so a million would not fit the
// time of a click.
class EntryBlock {
 public:
  // A row without its texts. What an entry lacks is less than any value.
  struct Slim {
    EntryId id = 0;
    Window window{kDistantPast, kDistantPast};
    Time eventTime = kDistantPast;
    Time arrivedAt = kDistantPast;
    std::optional<Decimal> amount;
    AuditId decision = 0;
    std::uint16_t key = 0;  // these two are places in texts()
    std::uint16_t cause = 0;
    EntryStatus status = EntryStatus::Pending;
    Reason reason = Reason::Invalid;
    bool ownsId = false;

    [[nodiscard]] Time filedEnd() const {
      return eventTime == kDistantPast ? kDistantFuture : window.to;
    }
  };

  EntryBlock() = default;
  // From the entries' own rows if it is not stored, as the last one is not.
  [[nodiscard]] static EntryBlock read(Database& db, std::int64_t number);
  [[nodiscard]] static EntryBlock fromRows(Database& db, std::int64_t number);

  void append(const EntryRow& row);
  // A full one as it is stored. Statuses are stored apart.
  struct Packed {
    std::int64_t number = 0;
    TimeRange filedEnds;
    std::string rows;

    void write(Database& db) const;
  };
  [[nodiscard]] Packed toPacked() const;

  [[nodiscard]] bool isFull() const { return std::ssize(rows_) == kEntriesPerBlock; }
  [[nodiscard]] const std::vector<Slim>& rows() const { return rows_; }
  [[nodiscard]] const std::vector<std::string>& texts() const { return texts_; }
  // It reuses the memory of `row`.
  const EntryRow& expand(const Slim& slim, EntryRow& row) const;

 private:
  struct Stored;

  [[nodiscard]] std::uint16_t placeOf(std::string_view text);

  std::vector<Slim> rows_;
  std::vector<std::string> texts_;
  std::vector<EntryInputs> inputs_;  // of the first rows; the others have none
  TextMap<std::uint16_t> placeOfText_;
};

// Finds entries by id. It is quick if they come in order, and of no use once any has changed.
class EntryCursor {
 public:
  explicit EntryCursor(Database& db) : db_(db) {}

  // Null if there is none. It lasts until the next call.
  [[nodiscard]] const EntryRow* find(EntryId id);

 private:
  Database& db_;
  std::int64_t number_ = -1;
  EntryBlock block_;
  EntryRow row_;
};

// Whether the block can have a pending entry whose filedEnd() is in that range.
[[nodiscard]] bool mayHoldPending(Database& db, std::int64_t block, Time firstEnd, Time lastEnd);
[[nodiscard]] bool blocksAgreeWithRows(Database& db);

}  // namespace tidemark
