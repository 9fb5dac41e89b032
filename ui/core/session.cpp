#include "ui/core/session.h"

#include <QScopeGuard>

#include "engine/base/error.h"
#include "engine/runtime/local_client.h"
#include "ui/core/cell.h"

namespace tidemark::ui {
namespace {

constexpr Duration kBusyPoll{250};
constexpr Duration kIdlePoll{1000};

}  // namespace

OpenStore OpenStore::at(const std::filesystem::path& path) {
  return of(std::make_shared<const LocalClient>(path));
}

OpenStore OpenStore::of(const std::shared_ptr<const Client>& client) {
  return {client, client->status(), client->info()};
}

Session::Session(OpenStore store, QObject* parent)
    : QObject(parent),
      client_(std::move(store.client)),
      status_(std::move(store.status)),
      info_(std::move(store.info)) {
  nextPoll_.setSingleShot(true);
  connect(&nextPoll_, &QTimer::timeout, this, &Session::poll);
  nextPoll_.start(kBusyPoll);
}

Session::~Session() {
  decisions_->withdrawn = true;
}

AuditRecord Session::Decisions::make(const Client& client, const Decision& decision,
                                     const Progress& progress) {
  ++underWay;
  const QScopeGuard ended([this] { --underWay; });
  return client.decide(decision, [&](std::string_view stage, double done) {
    if (withdrawn) throw Cancelled();
    if (progress) progress(stage, done);
  });
}

void Session::poll() {
  polling_.refresh([client = client_] { return client->status(); },
                   [this](Status status) { accept(std::move(status)); },
                   [this](const QString& why) { lose(why); });
}

void Session::replaceStore(OpenStore store) {
  polling_.cancel();
  client_ = std::move(store.client);
  info_ = std::move(store.info);
  status_ = std::move(store.status);
  lostBecause_.clear();
  nextPoll_.start(kBusyPoll);
  Q_EMIT storeReplaced();
  Q_EMIT statusChanged();
  Q_EMIT storeChanged();
}

void Session::accept(Status status) {
  const bool changed = status.commits != status_.commits || status.engine != status_.engine ||
                       status.run.isStale(status.readAt) != status_.run.isStale(status_.readAt) ||
                       lost();
  status_ = std::move(status);
  lostBecause_.clear();
  nextPoll_.start(changed || status_.engine == EngineState::Behind ? kBusyPoll : kIdlePoll);
  if (!changed) return;
  Q_EMIT statusChanged();
  Q_EMIT storeChanged();
}

void Session::lose(const QString& why) {
  nextPoll_.start(kIdlePoll);
  if (std::exchange(lostBecause_, why) != why) Q_EMIT statusChanged();
}

void Session::setZone(const TimeZone& zone) {
  if (zone.name() == zone_.name()) return;
  zone_ = zone;
  Q_EMIT zoneChanged();
}

TimeRange Session::range(TimeAxis axis) const {
  if (const auto* fixed = std::get_if<TimeRange>(&rangeChoice(axis))) return *fixed;
  if (!status_.health.clock) return {};
  return {.from = *status_.health.clock - std::get<Duration>(rangeChoice(axis))};
}

void Session::setRange(TimeAxis axis, const RangeChoice& choice) {
  if (choice == rangeChoice(axis)) return;
  rangeOf(axis) = {choice};
  Q_EMIT rangeChanged();
}

void Session::zoomTo(TimeAxis axis, TimeRange range) {
  ChosenRange& chosen = rangeOf(axis);
  if (RangeChoice(range) == chosen.choice) return;
  chosen.beforeZoom.push_back(std::exchange(chosen.choice, range));
  Q_EMIT rangeChanged();
}

void Session::zoomOut(TimeAxis axis) {
  if (!zoomed(axis)) return;
  ChosenRange& chosen = rangeOf(axis);
  chosen.choice = chosen.beforeZoom.back();
  chosen.beforeZoom.pop_back();
  Q_EMIT rangeChanged();
}

QString Session::day(Time time) const {
  const Time clock = status_.health.clock.value_or(time);
  const bool sameYear = zone_.format("%Y", time) == zone_.format("%Y", clock);
  return qt(zone_.format(sameYear ? "%e %b" : "%e %b %Y", time)).trimmed();
}

QString Session::dateTime(Time time) const {
  return day(time) + ' ' + timeOfDay(time);
}

QString Session::minute(Time time) const {
  return day(time) + qt(zone_.format(" %H:%M", time));
}

QString Session::timeOfDay(Time time) const {
  return qt(zone_.format("%H:%M:%S", time));
}

QString Session::span(TimeRange range) const {
  if (range == TimeRange{}) return "Any time";
  if (range.from == kDistantPast) return "Before " + minute(range.to);
  if (range.to == kDistantFuture) return "From " + minute(range.from);
  const Duration length = range.to - range.from;
  const bool brief =
      length < std::chrono::minutes(10) && (length % std::chrono::minutes(1) != Duration::zero());
  const char* pattern = brief ? "%H:%M:%S" : "%H:%M";
  const bool oneDay =
      length < std::chrono::hours(23) && day(range.from) == day(range.to - Duration(1));
  return day(range.from) + ' ' + qt(zone_.format(pattern, range.from)) + " – " +
         (oneDay ? QString() : day(range.to) + ' ') + qt(zone_.format(pattern, range.to));
}

QString Session::period(TimeRange range) const {
  const bool isDay =
      range.from > kDistantPast && range == periodAround(range.from, Period::Day, zone_);
  return isDay ? day(range.from) : span(range);
}

std::optional<Time> Session::parseTime(const QString& text) const {
  return parseIso(text.trimmed().toStdString(), zone_);
}

}  // namespace tidemark::ui
