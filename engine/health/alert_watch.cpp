#include "engine/health/alert_watch.h"

#include <algorithm>

namespace tidemark {
namespace {

struct AlertDelays {
  Duration toFire;
  Duration toClear;
};

AlertDelays delaysOf(AlertKind kind, std::int64_t limit) {
  using namespace std::chrono_literals;
  switch (kind) {
    case AlertKind::LatenessP99:
    case AlertKind::DropRatio:
    case AlertKind::CorrectionRatio: return {2min, 5min};
    case AlertKind::WatermarkLag: return {30s, 5min};
    case AlertKind::ConsumerLag: return {30s, 2min};
    // One stray record does not end a silence.
    case AlertKind::NoData: return {0s, Duration(limit)};
    case AlertKind::Disconnected:
    case AlertKind::JobStalled:
    case AlertKind::OutputFailing: return {0s, 1min};
    default: return {0s, 2min};
  }
}

// By a fifth of the limit.
bool isWellWithin(AlertKind kind, std::int64_t value, std::int64_t limit) {
  return !isBeyond(kind, value, limit - limit / 5) && !isBeyond(kind, value - limit / 5, limit);
}

}  // namespace

void AlertWatch::judge(const AlertReading& reading, const Pipeline& pipeline) {
  const AlertKind kind = reading.kind;
  tracks_.resize(kAlertKinds);
  Track& track = tracks_[static_cast<std::size_t>(kind)];
  const std::optional<std::int64_t> limit = limitOf(kind, pipeline);
  const bool instant = reading.from == reading.to.on(kind);
  if (!instant && reading.from <= track.goneAt) return;
  if (!limit || !reading.value) {
    if (instant && track.alert) track.goneAt = reading.from;
    return clear(track, reading.to);
  }
  const std::int64_t value = track.last = *reading.value;
  const bool isWorse = track.alert && isBeyond(kind, value, track.alert->worst);
  // These name all that is missing now, where the others name the cause of their worst reading.
  const bool namesOthers = track.alert && track.alert->subject != reading.subject &&
                           (kind == AlertKind::SilentPartition || kind == AlertKind::VolumeDrop);
  if (isWorse || namesOthers) {
    if (isWorse) track.alert->worst = value;
    if (!reading.subject.empty()) track.alert->subject = reading.subject;
    changes_.push_back(*track.alert);
  }
  if (track.alert ? !isWellWithin(kind, value, *limit) : !isBeyond(kind, value, *limit)) {
    track.turnedAt.reset();
    return;
  }
  track.turnedAt = track.turnedAt.value_or(reading.from);
  const AlertDelays delays = delaysOf(kind, *limit);
  const Duration lasted = reading.to.on(kind) - *track.turnedAt;
  if (lasted < (track.alert ? delays.toClear : delays.toFire)) return;
  if (track.alert) return clear(track, reading.to);
  track.turnedAt.reset();
  track.alert = {++lastId_, kind, reading.to, std::nullopt, *limit, value, reading.subject};
  changes_.push_back(*track.alert);
}

void AlertWatch::followLimits(const Pipeline& pipeline, Moment now) {
  for (Track& track : tracks_) {
    if (!track.alert) continue;
    const std::optional<std::int64_t> limit = limitOf(track.alert->kind, pipeline);
    if (limit == track.alert->limit) continue;
    if (limit && isBeyond(track.alert->kind, track.last, *limit)) {
      track.alert->limit = *limit;
      changes_.push_back(*track.alert);
    } else {
      clear(track, now);
    }
  }
}

void AlertWatch::clear(Track& track, Moment at) {
  track.turnedAt.reset();
  if (!track.alert) return;
  track.alert->cleared = at;
  changes_.push_back(*std::exchange(track.alert, std::nullopt));
}

std::vector<Alert> AlertWatch::firing() const {
  std::vector<Alert> alerts;
  for (const Track& track : tracks_) {
    if (track.alert) alerts.emplace_back(*track.alert).recovering = track.turnedAt.has_value();
  }
  std::ranges::sort(alerts, {}, &Alert::id);
  return alerts;
}

}  // namespace tidemark
