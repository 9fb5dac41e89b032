#include "engine/store/quarantine/entry_index.h"

#include <absl/container/flat_hash_map.h>

#include <limits>

#include "engine/store/blobs.h"
#include "engine/store/quarantine/entry_table.h"

namespace tidemark {
namespace {

static_assert(sizeof(EntryOutline) == 48, "it must have no padding");

struct StoredSheet {
  std::string outlines;
  std::vector<std::string> keys;
  std::vector<std::string> causes;

  static auto packed(auto& self) { return std::tie(self.outlines, self.keys, self.causes); }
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

OutlineSheet sheetFromEntries(Database& db, std::int64_t number) {
  OutlineSheet sheet;
  TextList keys;
  TextList causes;
  Statement row = db.query(
      "SELECT id - ?1, status, reason, decision, coalesce(window_end, ?3), "
      "coalesce(event_time, ?3), coalesce(arrived_at, ?3), amount, key, cause "
      "FROM entries WHERE id >= ?1 AND id < ?2 ORDER BY id",
      firstOnSheet(number), firstOnSheet(number + 1), kDistantPast);
  while (row.next()) {
    EntryOutline& outline = sheet.outlines.emplace_back();
    row.read(outline.place, outline.status, outline.reason, outline.decision, outline.windowEnd,
             outline.eventTime, outline.arrivedAt);
    const auto amount = row.take<std::optional<Decimal>>();
    outline.amount = amount ? amount->approximate() : std::numeric_limits<double>::lowest();
    outline.key = keys.placeOf(row.take<std::string_view>());
    outline.cause = causes.placeOf(row.take<std::string_view>());
  }
  sheet.keys = keys.take();
  sheet.causes = causes.take();
  return sheet;
}

}  // namespace

OutlineSheet readSheet(Database& db, std::int64_t sheet) {
  Statement row = db.query("SELECT sheet FROM entry_outlines WHERE id = ?", sheet);
  if (!row.next()) return sheetFromEntries(db, sheet);
  auto stored = unpackChecked<StoredSheet>(db, row.take<std::string_view>(), "some entries");
  std::string bytes;
  decompress(db, stored.outlines, bytes);
  std::vector<EntryOutline> outlines;
  appendRawItems(bytes, outlines);
  return {std::move(outlines), std::move(stored.keys), std::move(stored.causes)};
}

void writeSheet(Database& db, std::int64_t sheet) {
  if (lastEntryId(db) < firstOnSheet(sheet + 1) - 1) return;
  OutlineSheet made = sheetFromEntries(db, sheet);
  const StoredSheet stored{compress(rawBytesOf<EntryOutline>(made.outlines)), std::move(made.keys),
                           std::move(made.causes)};
  db.run("INSERT OR REPLACE INTO entry_outlines VALUES (?, ?)", sheet, Blob{packChecked(stored)});
}

bool sheetsAgreeWithEntries(Database& db) {
  for (Statement row = db.query("SELECT id FROM entry_outlines"); row.next();) {
    const auto sheet = row.take<std::int64_t>();
    if (readSheet(db, sheet) != sheetFromEntries(db, sheet)) return false;
  }
  return true;
}

}  // namespace tidemark
