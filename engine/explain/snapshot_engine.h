#pragma once

#include "engine/store/catalog.h"
#include "engine/store/store_ledger.h"
#include "engine/windowing/engine.h"

namespace tidemark {

// The engine as a reader's snapshot has it. It can be asked questions, and cannot be changed.
struct SnapshotEngine {
  explicit SnapshotEngine(Database& db)
      : ledger(db), engine(currentPipeline(db).pipeline, ledger, ledger, ledger) {}

  StoreLedger ledger;
  Engine engine;
};

}  // namespace tidemark
