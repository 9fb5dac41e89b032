#include "engine/store/quarantine/entry_index.h"

#include <absl/container/flat_hash_map.h>

#include <limits>

#include "engine/store/blobs.h"
#include "engine/store/quarantine/entry_table.h"

namespace tidemark {
namespace {

static_assert(sizeof(IndexRow) == 48, "it must have no padding");

struct StoredIndexBlock {
  std::string indexRows;
  std::vector<std::string> keys;
  std::vector<std::string> causes;

  static auto packed(auto& self) { return std::tie(self.indexRows, self.keys, self.causes); }
};

// Lists each text once.
class TextList {
 public:
  std::uint16_t placeOf(std::string_view text) {
    const auto [found, isNew] = places_.try_emplace(std::string(text), texts_.size());
    if (isNew) texts_.emplace_back(text);
    return static_cast<std::uint16_t>(found->second);
  }
  [[nodiscard]] std::vector<std::string> take() { return std::move(texts_); }

 private:
  absl::flat_hash_map<std::string, std::size_t> places_;
  std::vector<std::string> texts_;
};

IndexBlock indexBlockFromEntries(Database& db, std::int64_t number) {
  IndexBlock block;
  TextList keys;
  TextList causes;
  Statement row = db.query(
      "SELECT id - ?1, status, reason, decision, coalesce(window_end, ?3), "
      "coalesce(event_time, ?3), coalesce(arrived_at, ?3), amount, key, cause "
      "FROM entries WHERE id >= ?1 AND id < ?2 ORDER BY id",
      firstInIndexBlock(number), firstInIndexBlock(number + 1), kDistantPast);
  while (row.next()) {
    IndexRow& indexRow = block.indexRows.emplace_back();
    row.read(indexRow.place, indexRow.status, indexRow.reason, indexRow.decision,
             indexRow.windowEnd, indexRow.eventTime, indexRow.arrivedAt);
    const auto amount = row.take<std::optional<Decimal>>();
    indexRow.amount = amount ? amount->approximate() : std::numeric_limits<double>::lowest();
    indexRow.key = keys.placeOf(row.take<std::string_view>());
    indexRow.cause = causes.placeOf(row.take<std::string_view>());
  }
  block.keys = keys.take();
  block.causes = causes.take();
  return block;
}

}  // namespace

IndexBlock readIndexBlock(Database& db, std::int64_t block) {
  Statement row = db.query("SELECT sheet FROM entry_outlines WHERE id = ?", block);
  if (!row.next()) return indexBlockFromEntries(db, block);
  auto stored = unpackChecked<StoredIndexBlock>(db, row.take<std::string_view>(), "some entries");
  std::string bytes;
  decompress(db, stored.indexRows, bytes);
  std::vector<IndexRow> indexRows;
  appendRawItems(bytes, indexRows);
  return {std::move(indexRows), std::move(stored.keys), std::move(stored.causes)};
}

void writeIndexBlock(Database& db, std::int64_t block) {
  if (lastEntryId(db) < firstInIndexBlock(block + 1) - 1) return;
  IndexBlock made = indexBlockFromEntries(db, block);
  const StoredIndexBlock stored{compress(rawBytesOf<IndexRow>(made.indexRows)),
                                std::move(made.keys), std::move(made.causes)};
  db.run("INSERT OR REPLACE INTO entry_outlines VALUES (?, ?)", block, Blob{packChecked(stored)});
}

bool indexAgreesWithEntries(Database& db) {
  for (Statement row = db.query("SELECT id FROM entry_outlines"); row.next();) {
    const auto block = row.take<std::int64_t>();
    if (readIndexBlock(db, block) != indexBlockFromEntries(db, block)) return false;
  }
  return true;
}

}  // namespace tidemark
