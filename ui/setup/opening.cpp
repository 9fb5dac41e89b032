#include "ui/setup/opening.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/config/pipeline_file.h"
#include "engine/remote/remote_client.h"
#include "engine/runtime/store_file.h"
#include "ui/core/cell.h"

namespace tidemark::ui {
namespace {

ReplayPlan playedAsAsked(ReplayPlan plan, const OpenRequest& request) {
  plan.speed = request.speed.value_or(plan.speed);
  plan.paused = request.paused.value_or(plan.paused);
  if (request.startAt) plan.startAt = request.startAt;
  return plan;
}

// None if it has a pipeline, or needs none. A pipe is never sampled, as that would use it up.
std::optional<Setup> setupFor(const OpenRequest& request) {
  std::error_code unknown;
  const bool chosen =
      !request.config.empty() || !request.store.empty() || !request.overrides.empty();
  if ((chosen && !request.setUp) || !is_regular_file(request.recording(), unknown)) return {};
  const std::atomic<bool> neverStop = false;
  const Pipeline asked = withOverrides({}, request.overrides);
  const Sample sample = Sample::ofFile(request.file, asked.source, neverStop);
  if (!request.setUp && std::ranges::none_of(sample.preview(asked, 0).problems, &Problem::stopsRun))
    return {};
  return Setup::ofFile(request.file, sample, request.overrides);
}

}  // namespace

QString OpenRequest::name() const {
  if (demo) return "the demo";
  if (link || !server.empty()) return userText(link ? pipeline : server);
  if (!file.empty()) return userText(file.filename().string());
  if (!config.empty()) return userText(config.filename().string());
  for (const std::string& assignment : overrides) {
    if (assignment.starts_with("source.topic=")) {
      return userText(assignment.substr(assignment.find('=') + 1)).remove('"');
    }
  }
  return store.empty() ? "the pipeline" : userText(store.filename().string());
}

std::filesystem::path OpenRequest::recording() const {
  return file.extension() == ".toml" ? "" : file;
}

Opening openingFor(const OpenRequest& request) {
  if (request.link) return OpenStore::of(remoteClient(request.link, request.pipeline));
  if (request.demo) {
    Demo demo = prepareDemo(*request.demo, request.overrides);
    demo.plan = playedAsAsked(std::move(demo.plan), request);
    return demo;
  }
  const bool plain = request.config.empty() && request.overrides.empty();
  if (request.file.empty() && plain && !request.runsStore) return OpenStore::at(request.store);
  if (!request.file.empty() && isStore(request.file)) {
    if (plain && request.store.empty()) return OpenStore::at(request.file);
    throw UsageError(
        "{} is a store, and has its own pipeline. Leave out --set, --config and --store.",
        request.file.string());
  }
  if (std::optional<Setup> setup = setupFor(request)) return *std::move(setup);
  const bool namesPipeline = !request.file.empty() && request.recording().empty();
  return playedAsAsked({.options = {.store = request.store,
                                    .input = request.recording().string(),
                                    .config = namesPipeline ? request.file : request.config,
                                    .overrides = request.overrides,
                                    .acceptNewTopic = request.acceptNewTopic,
                                    .takeOverSink = request.takeOverSink}},
                       request);
}

}  // namespace tidemark::ui
