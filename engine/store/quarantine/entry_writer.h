#pragma once

#include <optional>
#include <vector>

#include "engine/store/quarantine/entry_block.h"
#include "engine/store/quarantine/entry_columns.h"
#include "engine/store/quarantine/payload_table.h"

namespace tidemark {

// Adds entries. Their rows never change afterwards: see StagedEntries.
class EntryWriter {
 public:
  EntryWriter(Database& db, TextTable& texts) : db_(db), columns_(db, texts), payloads_(db) {}

  // The next entry, which is pending. It cannot be read before the next flush().
  void add(const EntryRow& row, const EntryDetails& details, std::string_view payload) {
    add(row, details, payload, payloads_.add(row.id, payload));
  }
  // For one whose payload is stored already, from `start` on in its block.
  void add(const EntryRow& row, const EntryDetails& details, std::string_view payload,
           std::int64_t start);
  void flush();
  // After a flush(), once entries have been read anew.
  void forgetLastBlock() { lastBlock_.reset(); }

 private:
  struct Unwritten {
    EntryRow row;
    EntryDetails details;
    std::int64_t payloadStart = 0;
    std::size_t payloadSize = 0;
    std::size_t eventIdAt = 0;  // in the payload
  };

  void writeRows();

  Database& db_;
  EntryColumns columns_;
  PayloadWriter payloads_;
  // The first `unwrittenCount_` are not in the table yet. The rest keep the memory of their texts.
  std::vector<Unwritten> unwritten_;
  std::size_t unwrittenCount_ = 0;
  std::optional<EntryBlock> lastBlock_;  // read when first needed
};

}  // namespace tidemark
