#include "engine/store/quarantine/payload_table.h"

#include <utility>

#include "engine/base/text_search.h"

namespace tidemark {
namespace {

// Large enough that little of a page is left empty, and small enough that one payload is quick to
// fetch.
constexpr std::size_t kPayloadBlockBytes = 16000;

struct PayloadSearch {
  std::string text;
  EntryId lastBlock = 0;
  std::vector<EntryId> found;

  void lookIn(EntryId entry, Unpacker sizes, std::string_view bytes) {
    std::size_t end = 0;  // of the payloads that are dealt with
    while (end < bytes.size()) {
      const std::size_t start = findText(bytes, text, end);
      if (start == std::string_view::npos) return;
      for (; end <= start; ++entry) end += sizes.getUnsigned();
      if (start + text.size() <= end) found.push_back(entry - 1);
    }
  }
};

}  // namespace

std::int64_t PayloadWriter::add(EntryId entry, std::string_view payload) {
  if (bytes_.size() + payload.size() > kPayloadBlockBytes) flush();
  if (first_ == 0) first_ = entry;
  const std::int64_t start = std::ssize(bytes_) + 1;
  sizes_.putUnsigned(payload.size());
  bytes_.append(payload);
  return start;
}

void PayloadWriter::flush() {
  if (first_ == 0) return;
  db_.run("INSERT OR FAIL INTO payloads VALUES (?, ?, ?)", std::exchange(first_, 0),
          Blob{std::exchange(sizes_, {}).take()}, Blob{bytes_});
  bytes_.clear();
}

const std::vector<EntryId>& entriesContaining(Database& db, std::string_view text) {
  std::any& memo = db.memo();
  auto* last = std::any_cast<PayloadSearch>(&memo);
  PayloadSearch search =
      last != nullptr && last->text == text ? std::move(*last) : PayloadSearch{std::string(text)};
  memo.reset();  // so that a search that fails is not gone on from
  Statement row =
      db.query("SELECT id, sizes, bytes FROM payloads WHERE id > ? ORDER BY id", search.lastBlock);
  while (row.next()) {
    std::string_view sizes;
    std::string_view bytes;
    row.read(search.lastBlock, sizes, bytes);
    search.lookIn(search.lastBlock, Unpacker(sizes), bytes);
  }
  return memo.emplace<PayloadSearch>(std::move(search)).found;
}

}  // namespace tidemark
