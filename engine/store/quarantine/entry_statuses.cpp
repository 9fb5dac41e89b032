#include "engine/store/quarantine/entry_statuses.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace tidemark {

EntryStatuses::EntryStatuses(Database& db, std::int64_t block) : block_(block) {
  Statement row = db.query("SELECT digits FROM entry_statuses WHERE id = ?", block);
  if (!row.next()) return;
  const auto digits = row.take<std::string_view>();
  const std::size_t width = digits.size() / kEntriesPerBlock;
  for (const char* at = digits.data(); std::int64_t& number : numbers_) {
    const auto [end, error] = std::from_chars(at, at + width, number);
    if (error != std::errc() || end != at + width || number < 0 ||
        number % kStatuses >= std::ssize(kNames<EntryStatus>)) {
      db.failDamaged("the statuses of some entries cannot be read");
    }
    at = end;
  }
}

void EntryStatuses::write(Database& db) const {
  const std::size_t width = fmt::format_int(std::ranges::max(numbers_)).size();
  std::string digits(width * kEntriesPerBlock, '0');
  std::int64_t pending = 0;
  for (std::size_t place = 0; place < numbers_.size(); ++place) {
    const fmt::format_int number(numbers_[place]);
    std::copy_n(number.data(), number.size(), &digits[(place + 1) * width - number.size()]);
    pending += statusAt(place) == EntryStatus::Pending ? 1 : 0;
  }
  db.run("INSERT OR REPLACE INTO entry_statuses VALUES (?, ?, ?, ?)", block_, pending, width,
         Blob{digits});
}

}  // namespace tidemark
