#include "engine/store/quarantine/entry_block.h"

#include <algorithm>

#include "engine/base/compression.h"
#include "engine/store/blobs.h"
#include "engine/store/quarantine/entry_table.h"

namespace tidemark {

namespace {

enum class AmountForm : std::uint8_t { None, Hundredths, Exact };

std::optional<Time> unlessNever(Time time) {
  return time == kDistantPast ? std::nullopt : std::optional(time);
}

}  // namespace

// Like things lie together, and times as differences, so that they compress well.
struct EntryBlock::Stored {
  std::string kinds;
  std::string times;
  std::string amounts;
  std::vector<std::string> texts;
  std::vector<EntryInputs> inputs;

  static auto packed(auto& self) {
    return std::tie(self.kinds, self.times, self.amounts, self.texts, self.inputs);
  }
};

EntryBlock EntryBlock::fromRows(Database& db, std::int64_t number) {
  EntryBlock block;
  visitOwnRows(db, firstEntryOf(number), firstEntryOf(number + 1) - 1, [&](const EntryRow& row) {
    const EntryId next = firstEntryOf(number) + std::ssize(block.rows_);
    if (row.id != next) db.failDamaged(fmt::format("entry {} is missing", next));
    block.append(row);
  });
  return block;
}

EntryBlock EntryBlock::read(Database& db, std::int64_t number) {
  Statement found = db.query("SELECT rows FROM entry_blocks WHERE id = ?", number);
  if (!found.next()) return fromRows(db, number);
  std::string bytes;
  decompress(db, checked(db, found.take<std::string_view>(), "some entries"), bytes);
  auto stored = unpack<Stored>(bytes);
  Unpacker kinds(stored.kinds);
  Unpacker times(stored.times);
  Unpacker amounts(stored.amounts);
  const EntryStatuses statuses(db, number);

  EntryBlock block;
  block.texts_ = std::move(stored.texts);
  block.inputs_ = std::move(stored.inputs);
  block.rows_.resize(kEntriesPerBlock);
  Slim before;
  for (std::size_t place = 0; Slim & row : block.rows_) {
    row.id = firstEntryOf(number) + static_cast<EntryId>(place);
    row.status = statuses.statusAt(place);
    row.decision = statuses.decisionAt(place++);
    row.reason = kinds.get<Reason>();
    row.ownsId = kinds.get<bool>();
    row.cause = kinds.get<std::uint16_t>();
    row.window.from = before.window.from + kinds.get<Duration>();
    row.window.to = row.window.from + kinds.get<Duration>();
    row.eventTime = row.window.from + times.get<Duration>();
    row.arrivedAt = before.arrivedAt + times.get<Duration>();
    row.key = amounts.get<std::uint16_t>();
    if (const auto form = kinds.get<AmountForm>(); form != AmountForm::None) {
      row.amount = form == AmountForm::Exact ? amounts.get<Decimal>()
                                             : Decimal::fromHundredths(amounts.get<std::int64_t>());
    }
    before = row;
  }
  return block;
}

void EntryBlock::Packed::write(Database& db) const {
  db.run("INSERT OR REPLACE INTO entry_blocks VALUES (?, ?, ?, ?)", number, filedEnds.from,
         filedEnds.to, Blob{rows});
}

EntryBlock::Packed EntryBlock::toPacked() const {
  Packer kinds;
  Packer times;
  Packer amounts;
  Slim before;
  for (const Slim& row : rows_) {
    kinds.put(row.reason);
    kinds.put(row.ownsId);
    kinds.put(row.cause);
    kinds.put(row.window.from - before.window.from);
    kinds.put(row.window.to - row.window.from);
    times.put(row.eventTime - row.window.from);
    times.put(row.arrivedAt - before.arrivedAt);
    amounts.put(row.key);
    if (!row.amount) {
      kinds.put(AmountForm::None);
    } else if (const std::optional<std::int64_t> hundredths = row.amount->hundredths()) {
      kinds.put(AmountForm::Hundredths);
      amounts.put(*hundredths);
    } else {
      kinds.put(AmountForm::Exact);
      amounts.put(*row.amount);
    }
    before = row;
  }
  const auto [first, last] = std::ranges::minmax(rows_, {}, &Slim::filedEnd);
  return {blockOfEntry(first.id),
          {first.filedEnd(), last.filedEnd()},
          withChecksum(
              compress(pack(Stored{kinds.take(), times.take(), amounts.take(), texts_, inputs_})))};
}

void EntryBlock::append(const EntryRow& row) {
  if (!row.distinct.empty() || !row.measures.empty()) {
    inputs_.resize(rows_.size());
    inputs_.push_back({row.distinct, row.measures});
  }
  rows_.push_back({.id = row.id,
                   .window = row.window.value_or(Slim().window),
                   .eventTime = row.eventTime.value_or(kDistantPast),
                   .arrivedAt = row.arrivedAt.value_or(kDistantPast),
                   .amount = row.amount,
                   .decision = row.decision.value_or(0),
                   .key = placeOf(row.key ? std::string_view(*row.key) : ""),
                   .cause = placeOf(row.cause),
                   .status = row.status,
                   .reason = row.reason,
                   .ownsId = row.ownsId});
}

const EntryRow& EntryBlock::expand(const Slim& slim, EntryRow& row) const {
  row.id = slim.id;
  row.status = slim.status;
  row.reason = slim.reason;
  row.eventTime = unlessNever(slim.eventTime);
  row.window = row.eventTime ? std::optional(slim.window) : std::nullopt;
  row.arrivedAt = unlessNever(slim.arrivedAt);
  if (const std::string& key = texts_.at(slim.key); key.empty()) {
    row.key.reset();
  } else {
    row.key = key;
  }
  row.amount = slim.amount;
  row.cause = texts_.at(slim.cause);
  row.ownsId = slim.ownsId;
  row.decision = slim.decision == 0 ? std::nullopt : std::optional(slim.decision);
  if (const std::size_t place = (slim.id - 1) % kEntriesPerBlock; place < inputs_.size()) {
    row.distinct = inputs_[place].distinct;
    row.measures = inputs_[place].measures;
  } else {
    row.distinct.clear();
    row.measures.clear();
  }
  return row;
}

std::uint16_t EntryBlock::placeOf(std::string_view text) {
  const auto [found, isNew] =
      placeOfText_.try_emplace(text, static_cast<std::uint16_t>(texts_.size()));
  if (isNew) texts_.emplace_back(text);
  return found->second;
}

const EntryRow* EntryCursor::find(EntryId id) {
  if (id < 1) return nullptr;
  if (blockOfEntry(id) != number_) {
    block_ = EntryBlock::read(db_, blockOfEntry(id));
    number_ = blockOfEntry(id);
  }
  const auto place = static_cast<std::size_t>(id - firstEntryOf(number_));
  return place < block_.rows().size() ? &block_.expand(block_.rows()[place], row_) : nullptr;
}

bool mayHoldPending(Database& db, std::int64_t block, Time firstEnd, Time lastEnd) {
  return !db.first<bool>(
      "SELECT first_end > ?3 OR last_end < ?2 OR (SELECT pending = 0 FROM entry_statuses WHERE id "
      "= ?1) FROM entry_blocks WHERE id = ?1",
      block, firstEnd, lastEnd);
}

bool blocksAgreeWithRows(Database& db) {
  EntryRow inBlock;
  EntryRow own;
  for (Statement found = db.query("SELECT id FROM entry_blocks"); found.next();) {
    const auto number = found.take<std::int64_t>();
    const EntryBlock stored = EntryBlock::read(db, number);
    const EntryBlock made = EntryBlock::fromRows(db, number);
    const auto agree = [&](const EntryBlock::Slim& a, const EntryBlock::Slim& b) {
      return stored.expand(a, inBlock) == made.expand(b, own);
    };
    if (!std::ranges::equal(stored.rows(), made.rows(), agree)) return false;
  }
  return true;
}

}  // namespace tidemark
