#pragma once

#include "engine/demo/scenario.h"
#include "ui/core/session.h"

// The demo's sentences. Every figure and name in them is read from the store.

namespace tidemark::ui {

// What has happened to one window and key so far.
struct Story {
  WindowKey windowKey;
  std::vector<Revision> revisions;
  std::optional<AuditRecord> decision;  // that caused the latest revision, if one did
  std::optional<Proposal> proposal;

  // Blocks, and throws Error.
  [[nodiscard]] static Story of(const Client& client, const WindowKey& windowKey);
};

// One plain sentence on why the number is what it is.
[[nodiscard]] QString tellStory(const Story& story, const Session& session);
// A few words on one revision.
[[nodiscard]] QString tellStep(const Revision& revision, const Session& session);
// What an incident has done to the whole pipeline so far.
[[nodiscard]] QString tellIncident(Scenario incident, const Status& status);

// 10:00, or with its seconds if it has any.
[[nodiscard]] QString clockFace(Time time, const Session& session);

}  // namespace tidemark::ui
