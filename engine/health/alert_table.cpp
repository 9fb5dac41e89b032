#include "engine/health/alert_table.h"

#include <algorithm>

#include "engine/store/blobs.h"
#include "engine/store/sqlite/conditions.h"

namespace tidemark {

WatchState storedWatch(Database& db) {
  const auto stored = db.first<std::optional<std::string>>("SELECT state FROM alert_watch");
  return stored ? unpackChecked<WatchState>(db, *stored, "the state of the alerts") : WatchState();
}

std::vector<Alert> storeWatch(Database& db, WatchState& state) {
  std::vector<Alert> changes = state.alerts.takeChanges();
  for (const Alert& alert : changes) {
    const Moment end = alert.cleared.value_or(Moment());
    db.run("INSERT OR REPLACE INTO alerts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", alert.id, alert.kind,
           alert.fired.wall, alert.fired.clock,
           alert.cleared ? std::optional(end.wall) : std::nullopt, end.clock, alert.limit,
           alert.worst, alert.subject);
  }
  db.run("INSERT OR REPLACE INTO alert_watch VALUES (1, ?)", Blob{packChecked(state)});
  return changes;
}

std::vector<Alert> readAlerts(Database& db, const AlertFilter& filter) {
  Conditions where;
  if (filter.onlyFiring) where.add("cleared_at IS NULL");
  where.add("fired_clock IS NULL OR fired_clock < ?", filter.clock.to);
  where.add("cleared_clock IS NULL OR cleared_clock >= ?", filter.clock.from);
  Statement row =
      where.query(db,
                  "SELECT id, kind, fired_at, fired_clock, cleared_at, cleared_clock, "
                  "threshold, worst, subject FROM alerts",
                  " ORDER BY cleared_at IS NULL DESC, id DESC", {.limit = filter.latest});
  const std::vector<Alert> firing = storedWatch(db).alerts.firing();
  std::vector<Alert> alerts;
  while (row.next()) {
    Alert& alert = alerts.emplace_back();
    std::optional<Time> clearedAt;
    std::optional<Time> clearedClock;
    row.read(alert.id, alert.kind, alert.fired.wall, alert.fired.clock, clearedAt, clearedClock,
             alert.limit, alert.worst, alert.subject);
    if (clearedAt) alert.cleared = {*clearedAt, clearedClock};
    const auto watched = std::ranges::find(firing, alert.id, &Alert::id);
    alert.recovering = watched != firing.end() && watched->recovering;
  }
  std::ranges::sort(alerts, {}, &Alert::id);
  return alerts;
}

void storeSilence(Database& db, AlertKind kind, TimeRange span) {
  db.run("UPDATE silences SET until = ?2 WHERE kind = ?1 AND until > ?2", kind, span.from);
  db.run("INSERT INTO silences VALUES (?, ?, ?)", kind, span.from, span.to);
}

void markSilenced(Database& db, std::vector<Alert>& alerts, Time now) {
  for (Alert& alert : alerts) {
    alert.silencedUntil = db.first<std::optional<Time>>(
        "SELECT until FROM silences WHERE kind = ?1 AND since <= ?2 AND until > ?2", alert.kind,
        alert.cleared ? alert.cleared->wall : now);
  }
}

std::string storedVolumes(Database& db) {
  return db.first<std::string>("SELECT state FROM volume_watch");
}

void storeVolumes(Database& db, std::string_view saved) {
  db.run("INSERT OR REPLACE INTO volume_watch VALUES (1, ?)", Blob{saved});
}

}  // namespace tidemark
