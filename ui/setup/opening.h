#pragma once

#include <variant>

#include "engine/remote/server_link.h"
#include "ui/replay/demo.h"
#include "ui/setup/setup.h"

namespace tidemark::ui {

// What to open, as on the command line.
struct OpenRequest {
  std::filesystem::path file;    // a recording, a pipeline file or a store
  std::filesystem::path config;  // the pipeline file for a recording
  std::filesystem::path store;   // to run into; empty: a scratch store
  std::vector<std::string> overrides;
  std::optional<double> speed;  // RunControl's. None: flat out, or a demo's own
  std::optional<Scenario> demo;
  std::optional<Time> startAt;
  std::optional<bool> paused;
  bool setUp = false;  // a recording is shown before it is replayed, even if the defaults read it
  bool runsStore = false;  // with its own pipeline, instead of attaching to it
  bool acceptNewTopic = false;
  bool takeOverSink = false;
  // An address to sign in at, and what the environment gave for it.
  std::string server;
  Credentials credentials;
  // A pipeline of a server that the user is signed in to.
  std::shared_ptr<const ServerLink> link;
  std::string pipeline;

  [[nodiscard]] bool empty() const {
    return file.empty() && config.empty() && store.empty() && overrides.empty() && !demo &&
           server.empty();
  }
  // For a message: a file's name, a topic's, or "the demo".
  [[nodiscard]] QString name() const;
  // Empty unless `file` is one, going by its name.
  [[nodiscard]] std::filesystem::path recording() const;
};

// A store to attach to, something for the embedded engine to run, or a recording to set up.
using Opening = std::variant<OpenStore, ReplayPlan, Demo, Setup>;

// Blocks, and throws Error.
[[nodiscard]] Opening openingFor(const OpenRequest& request);

}  // namespace tidemark::ui
