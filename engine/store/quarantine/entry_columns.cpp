#include "engine/store/quarantine/entry_columns.h"

namespace tidemark {

std::optional<std::int64_t> EntryColumns::numberOf(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(texts_.numberOf(text));
}

std::int64_t EntryColumns::numberOf(Window window) {
  constexpr std::size_t kMostRecent = 10'000;
  if (recentWindows_.size() == kMostRecent) recentWindows_.clear();
  std::int64_t& number = recentWindows_[toMillis(window.to)];
  if (number == 0) {
    db_.run("INSERT OR IGNORE INTO entry_windows VALUES (NULL, ?, ?)", window.from, window.to);
    number = db_.first<std::int64_t>(
        "SELECT id FROM entry_windows WHERE window_end = ? AND window_start = ?", window.to,
        window.from);
  }
  return number;
}

// Each time is the difference from the one before it.
void EntryColumns::bind(Statement& to, const EntryRow& row) {
  to.bindAll(row.reason, row.ownsId);
  if (row.window) {
    to.bindAll(numberOf(*row.window), (*row.eventTime - row.window->from).count());
  } else {
    to.bindAll(textOrNull(""), textOrNull(""));
  }
  to.bindAll(
      row.arrivedAt ? std::optional((*row.arrivedAt - row.eventTime.value_or(Time())).count())
                    : std::nullopt,
      numberOf(row.key ? std::string_view(*row.key) : ""),
      row.amount ? std::optional(CompactDecimal{*row.amount}) : std::nullopt, numberOf(row.cause),
      packedIf(!row.distinct.empty() || !row.measures.empty(),
               EntryInputs{row.distinct, row.measures}));
}

}  // namespace tidemark
