#include "ui/setup/setting_notes.h"

#include "ui/core/cell.h"

namespace tidemark::ui {
namespace {

SettingNote fieldNote(const char* key, const char* label, const char* hint) {
  return {key, label, hint, {}, true};
}

std::vector<SettingGroup> fieldGroups() {
  return {
      {"Fields",
       "What is counted",
       {fieldNote("fields.event_time", "Event time", "When it happened, which decides its window."),
        fieldNote("fields.id", "Id", "A second record with the same id is not counted again."),
        fieldNote("fields.keys", "Keys", "One result for each window and each value of these."),
        fieldNote("fields.amount", "Amount", "What is added up. Without one, events are counted."),
        fieldNote("fields.distinct", "Distinct",
                  "Its different values are counted, such as users."),
        fieldNote("fields.unit", "Unit",
                  "The key that amounts are measured in. None: the one named like a currency."),
        {"fields.currency", "Only currency",
         "Others are quarantined; any adds them all. None: the first that is read."}}},
      {"Fields",
       "How it arrived",
       {fieldNote("fields.arrival_time", "Arrival time", "When it reached the stream."),
        fieldNote("fields.partition", "Partition", "The slowest one holds the watermark."),
        fieldNote("fields.heartbeat", "Heartbeat",
                  "True in a record that only moves the watermark."),
        fieldNote("fields.schema_version", "Schema version", "Says which version a record has."),
        {"fields.schema_versions", "Accepted versions", "With commas between them. None: any."}}},
      {"Fields",
       "How it is written",
       {{"fields.time_zone", "Time zone", "For times written without one, such as Europe/Paris."},
        {"fields.time_format", "Time format", "Such as %d/%m/%Y %H:%M, or ms. None: recognised."},
        {"fields.decimal", "Decimal mark", "None: recognised.", {"", ".", ","}}}}};
}

std::vector<SettingGroup> timingGroups() {
  return {
      {"Timing",
       "Windows",
       {{"window.type",
         "Type",
         "Tumbling windows follow each other, sliding ones overlap, and a silence ends a session.",
         {"tumbling", "sliding", "session"}},
        {"window.size", "Size", "Such as 30s, 5m, 1h30m or 7d."},
        {"window.slide", "Slide", "How often a new window begins."},
        {"window.gap", "Gap", "Events of a key that are closer than this share a session."},
        {"window.max_length", "Longest session", "No session crosses a multiple of this."},
        {"window.time_zone", "Time zone", "Where windows of whole days begin."}}},
      {"Timing",
       "Late events",
       {{"lateness.allowed", "Allowed lateness", "Later events than this wait in quarantine."},
        {"lateness.cutoff", "Cutoff", "After this, a result changes only with an approval."},
        {"approvals.second_person",
         "Second person",
         "Past the cutoff, another approver must agree.",
         {"false", "true"}},
        {"recompute.every", "Recompute every", "Applies what came too late; off leaves it to you."},
        {"recompute.schedule",
         "Schedule",
         "On hold, it applies nothing until it runs again.",
         {"run", "hold"}}}},
      {"Timing",
       "Watermark",
       {{"watermark.out_of_orderness", "Out of order", "The wait before an on-time result."},
        {"watermark.idle_timeout", "Idle after", "A partition this silent holds nothing back."},
        {"watermark.when_all_idle",
         "When all are idle",
         "Hold the watermark, or advance it with the clock.",
         {"hold", "advance"}},
        {"watermark.max_future", "Furthest time in the future",
         "Events further ahead of the clock are quarantined."},
        {"watermark.max_lag", "Longest partition lag",
         "How far one partition can hold the others back."}}},
      {"Timing",
       "Revisions",
       {{"emit.early_every", "Early every", "Results before a window is complete, or off."},
        {"emit.correction_every", "Correction every", "Results that count late events."},
        {"emit.max_corrections", "Correction limit", "For one window and key."}}}};
}

std::vector<SettingGroup> otherGroups() {
  return {
      {"Alerts",
       "Limits: a value, auto or off",
       {{"alerts.watermark_lag", "Watermark lag", "The watermark is this far behind the clock."},
        {"alerts.lateness_p99", "Lateness p99", "One event in a hundred is later than this."},
        {"alerts.drop_ratio", "Drop ratio", "This share of the events goes to quarantine."},
        {"alerts.correction_ratio", "Correction ratio", "This share of the events is late."},
        {"alerts.state_size", "State size", "Open windows and ids take this much memory."},
        {"alerts.recompute_backlog", "Recompute backlog", "This many events wait as too late."},
        {"alerts.near_cutoff", "Near the cutoff", "Pending entries pass the cutoff within this."},
        {"alerts.free_disk", "Free disk", "The store's disk has less room than this."},
        {"alerts.no_data", "No data", "Nothing has arrived for this long."},
        {"alerts.silent_partition", "Silent partition",
         "One has sent nothing for this long, while others have."},
        {"alerts.volume_drop", "Drop in volume",
         "A key's value has this much less than its usual share."},
        {"alerts.consumer_lag", "Consumer lag", "Unread records have waited this long."},
        {"alerts.disconnected", "Disconnected", "The broker has been out of reach this long."},
        {"alerts.output_failing", "Output failing", "Revisions could not be sent for this long."},
        {"alerts.lost_records", "Lost records", "The broker deleted more than this, unread."},
        {"alerts.skipped_output", "Skipped output",
         "The sink could not take more messages than this."},
        {"alerts.sink_taken", "Sink taken", "Another store writes to the sink. It is auto or off."},
        {"alerts.job_stalled", "Job stalled", "A Flink job's checkpoint is overdue by this."}}},
      {"Store",
       "Pipeline",
       {{"name", "Name", "The metric of every revision."},
        {"store.retention", "Retention", "How long raw records and ids are kept, or off."},
        {"fields.remember_ids", "Remember ids",
         "A copy with a new time is known this long after its window. auto: until the cutoff."},
        {"store.max_state", "Memory limit", "Past this size in memory, a run saves and stops."},
        {"watermark.max_partitions", "Most partitions",
         "With more sending at once, a run stops."}}},
      {"Store",
       "Source",
       {{"source.file", "File", {}},
        {"source.order", "Order", "Sorts a file that has no useful order.", {"", "event_time"}},
        {"source.records", "List of records", "Its path, in JSON that wraps several of them."},
        {"source.brokers", "Brokers", {}},
        {"source.topic", "Topic", {}},
        {"source.format", "Format", {}},
        {"source.schema", "Schema file", {}},
        {"source.message", "Protobuf message", {}},
        {"source.registry.url", "Schema registry", {}},
        {"source.registry.username", "Registry user", {}},
        {"source.registry.password", "Registry password", {}},
        {"source.registry.token", "Registry token", {}},
        {"source.registry.ca_file", "Registry CA", {}},
        {"source.start", "Start at", "For a new store: earliest, latest or a time."}}},
      {"Store",
       "Flink",
       {{"flink.topic", "The job's topic",
         "With one, a Flink job reads the source, and writes here."},
        {"flink.retry_topic", "Retry topic", "Takes entries to the job for its duplicate check."}}},
      {"Store",
       "Output to Kafka",
       {{"sink.topic", "Revisions topic", "Every committed revision is published there."},
        {"sink.dead_letter_topic", "Dead-letter topic", "Gets each quarantined record."},
        {"sink.brokers", "Brokers", "None: the source's."}}},
      {"Store",
       "Output to PostgreSQL",
       {{"sink.postgres.url", "Database",
         "Such as ${DATABASE_URL}. A store never keeps a password."},
        {"sink.postgres.table", "Table",
         "Has a row for each result. It is made if it is missing."}}}};
}

}  // namespace

std::vector<SettingGroup> groupSettings(const std::vector<std::string>& keys) {
  std::vector<SettingGroup> groups;
  std::vector<std::string> left = keys;
  for (const auto& some : {fieldGroups(), timingGroups(), otherGroups()}) {
    for (SettingGroup group : some) {
      std::erase_if(group.notes,
                    [&](const SettingNote& note) { return std::erase(left, note.key) == 0; });
      if (!group.notes.empty()) groups.push_back(std::move(group));
    }
  }
  if (left.empty()) return groups;
  SettingGroup& rest = groups.emplace_back(SettingGroup{"Store", "Other settings"});
  for (const std::string& key : left) {
    rest.notes.push_back({key, userText(key).remove("source.kafka."), userText(key)});
  }
  return groups;
}

QString describeAuto(const std::string& key, const Pipeline& pipeline) {
  constexpr std::string_view kSection = "alerts.";
  if (!key.starts_with(kSection)) return {};
  const std::optional<AlertKind> kind = named<AlertKind>(key.substr(kSection.size()));
  if (!kind) return {};
  return qt(" Auto is " + formatLimit(*kind, {.chosen = defaultLimit(*kind, pipeline)}) + '.');
}

}  // namespace tidemark::ui
