#include "engine/server/webhook.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <csignal>
#include <sstream>

#include "engine/base/text.h"
#include "engine/health/alert_wording.h"
#include "engine/output/fields.h"

namespace tidemark {
namespace {

// A row of `tidemark alerts --format json`, after the line that chat services show, and before the
// problems as `tidemark status` has them now.
std::string webhookBody(const Alert& alert, const Status& status) {
  const Pipeline& pipeline = status.pipeline;
  const std::string line = fmt::format("[{}] {}: {}. {}", alert.firing() ? "FIRING" : "CLEARED",
                                       pipeline.name, alertTitle(alert), alertDetail(alert));
  std::ostringstream out;
  writeOnlyRow(out, Format::Json, [&](RowWriter& writer) {
    Fields fields(writer, pipeline);
    // Partitions' names come from the input, and Slack makes a link or a mention of <this>.
    fields.text("text", withoutMentions(absl::StrReplaceAll(
                            line, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}})));
    fields.text("pipeline", pipeline.name);
    fields.put(alert);
    fields.list("problems", findProblems(status),
                [&](const Diagnosis& problem) { fields.put(problem); });
  });
  return out.str();
}

}  // namespace

Webhook::Webhook(const Client& client, HttpTarget target, Time since, Complain complain,
                 WebhookTiming timing)
    : client_(client),
      target_(std::move(target)),
      since_(since),
      complain_(std::move(complain)),
      timing_(std::move(timing)),
      thread_([this] { work(); }) {}

Webhook::~Webhook() {
  {
    const MutexLock lock(mutex_);
    giveUpAt_ = Wall::now() + timing_.lastCall;
  }
  ending_.notify_one();
  thread_.join();
}

void Webhook::work() {
  // A receiver that hangs up must not end the process.
  sigset_t brokenPipe{};
  sigemptyset(&brokenPipe);
  sigaddset(&brokenPipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &brokenPipe, nullptr);

  std::string lastFailure;
  for (bool goOn = true; goOn;) {
    goOn = pause(timing_.lookEvery);
    try {
      postNews();
    } catch (const std::exception& error) {
      if (lastFailure == error.what()) continue;
      lastFailure = error.what();
      complain_("The webhook cannot read the alerts. " + lastFailure);
    }
  }
}

void Webhook::postNews() {
  for (const Alert& alert : client_.alerts({})) {
    if (alert.cleared && alert.cleared->wall < since_ && !toldFiring_.contains(alert.id)) continue;
    const auto told = toldFiring_.find(alert.id);
    if (told != toldFiring_.end() && told->second == alert.firing()) continue;
    // Whoever was paged for it must still learn that it is over.
    if (alert.silencedUntil && told == toldFiring_.end()) continue;
    deliver(alert);
    toldFiring_[alert.id] = alert.firing();
  }
}

void Webhook::deliver(const Alert& alert) {
  const std::string body = webhookBody(alert, client_.status());
  const auto attempt = [&]() -> std::optional<PostFailure> {
    if (outOfTime()) return PostFailure{"the run ended first"};
    return target_.post(body, timing_.timeout, [this] { return outOfTime(); });
  };
  std::optional<PostFailure> failure = attempt();
  for (const Duration wait : timing_.retryAfter) {
    if (!failure || !failure->mayPass || !pause(wait)) break;
    failure = attempt();
  }
  ++(failure ? failed_ : delivered_);
  if (!failure) return;
  complain_(fmt::format("The webhook at {} was not told \"{}\": {}. `tidemark alerts` lists it.",
                        target_.host(), alertTitle(alert), failure->cause));
}

bool Webhook::pause(Duration length) {
  MutexLock lock(mutex_);
  return !ending_.wait_for(lock, length,
                           [this] { return giveUpAt_.load() != Wall::time_point::max(); });
}

}  // namespace tidemark
