#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "engine/store/quarantine/applied_events.h"
#include "engine/store/quarantine/entry_block.h"
#include "engine/store/quarantine/payload_table.h"
#include "engine/store/text_table.h"

namespace tidemark {

// An entry as it was read again. An empty text stays as it was.
struct NewReading {
  EntryRow row;
  std::optional<std::string> eventId;  // only if that is read anew; empty if it now has none
  std::string detail;
};

// What a decision makes of one entry.
struct EntryChange {
  EntryId id = 0;
  EntryStatus status = EntryStatus::Pending;
  std::unique_ptr<NewReading> reading;  // if more than its status changes
};

// How a retry or an amendment has read its entries.
struct ReadUnder {
  std::int64_t pipelineVersion = 0;
  std::optional<std::string> amended;
};

class EntryWriter {
 public:
  EntryWriter(Database& db, TextTable& texts) : db_(db), texts_(texts), payloads_(db) {}

  // The next entry, which is pending. It cannot be read before the next flush().
  void add(const EntryRow& row, const EntryDetails& details, std::string_view payload) {
    add(row, details, payload, payloads_.add(row.id, payload));
  }
  // For one whose payload is stored already, from `start` on in its block.
  void add(const EntryRow& row, const EntryDetails& details, std::string_view payload,
           std::int64_t start);
  void flush();

  // `changes` are by id.
  void change(std::span<const EntryChange> changes, AuditId decision, const Pipeline& pipeline,
              const ReadUnder& under = {});

 private:
  struct Unwritten {
    EntryRow row;
    EntryDetails details;
    std::int64_t payloadStart = 0;
    std::size_t payloadSize = 0;

    std::size_t eventIdAt = 0;  // in the payload
  };

  void writeRows();
  void bindReading(Statement& to, const EntryRow& row);
  [[nodiscard]] std::int64_t numberOf(Window window);
  [[nodiscard]] std::optional<std::int64_t> numberOf(std::string_view text);
  template <class T>
  [[nodiscard]] std::optional<Blob> packedIf(bool wanted, const T& value);
  void changeBlock(std::span<const EntryChange> changes, AuditId decision,
                   AppliedEventWriter* applied, const ReadUnder& under);
  void rewrite(const NewReading& reading, const ReadUnder& under);

  Database& db_;
  TextTable& texts_;
  PayloadWriter payloads_;
  // The first `unwrittenCount_` are not in the table yet. The rest keep the memory of their texts.
  std::vector<Unwritten> unwritten_;
  std::size_t unwrittenCount_ = 0;
  std::optional<EntryBlock> lastBlock_;                            // read when first needed
  absl::flat_hash_map<std::int64_t, std::int64_t> recentWindows_;  // their numbers, by their ends
  std::deque<std::string> packed_;  // blobs that a statement is bound to
};

}  // namespace tidemark
