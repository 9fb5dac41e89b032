#include "engine/health/alert_wording.h"

#include <fmt/core.h>

#include "engine/api/wording.h"
#include "engine/base/text.h"

namespace tidemark {
namespace {

struct AlertWords {
  const char* name;
  const char* rule;
  const char* firing;  // these two take the limit
  const char* cleared;
};

constexpr std::array<AlertWords, kAlertKinds> kAlertWords{{
    {"Watermark lag", "is over", "Watermark lag is over {}", "Watermark lag was over {}"},
    {"Lateness p99", "is over", "Lateness p99 is over {}", "Lateness p99 was over {}"},
    {"Drop ratio", "is over", "Drop ratio is over {}", "Drop ratio was over {}"},
    {"Correction ratio", "is over", "Correction ratio is over {}", "Correction ratio was over {}"},
    {"State size", "is over", "State size is over {}", "State size was over {}"},
    {"Recompute backlog", "is over", "Recompute backlog is over {}",
     "Recompute backlog was over {}"},
    {"An entry's cutoff", "is nearer than", "Entries are within {} of the cutoff",
     "Entries were within {} of the cutoff"},
    {"Free disk space", "is under", "Free disk space is under {}", "Free disk space was under {}"},
    {"No data", "lasts over", "No data has come for {}", "No data came for {}"},
    {"Consumer lag", "is over", "Consumer lag is over {}", "Consumer lag was over {}"},
    {"A lost connection", "lasts over", "The broker is unreachable", "The broker was unreachable"},
    {"Failing output", "lasts over", "The output is failing", "The output was failing"},
    {"Records lost unread", "are over", "Records were deleted unread",
     "Records were deleted unread"},
    {"Messages skipped", "are over", "The sink skipped messages", "The sink skipped messages"},
    {"A partition's silence", "lasts over", "A partition has been silent for over {}",
     "A partition was silent for over {}"},
    {"A key's drop in volume", "is over", "A key's volume has dropped by over {}",
     "A key's volume dropped by over {}"},
    {"Outputs taken by another store", "are over", "Another store has the sink",
     "Another store had the sink"},
    {"The Flink job's checkpoint", "is overdue by", "The Flink job has stalled",
     "The Flink job had stalled"},
}};

const AlertWords& wordsFor(AlertKind kind) {
  return kAlertWords.at(static_cast<std::size_t>(kind));
}

}  // namespace

std::string_view alertName(AlertKind kind) {
  return wordsFor(kind).name;
}

std::string_view alertRule(AlertKind kind) {
  return wordsFor(kind).rule;
}

std::string describeAlertValue(AlertKind kind, std::int64_t value) {
  switch (unitOf(kind)) {
    case AlertUnit::Millis: return describeDuration(Duration(value));
    case AlertUnit::PartsPerMillion:
      return fmt::format("{:.3g}%", static_cast<double>(value) / (kPartsPerMillion / 100));
    case AlertUnit::Bytes: return describeBytes(value);
    case AlertUnit::Count: break;
  }
  return describeCount(value);
}

std::string alertTitle(const Alert& alert) {
  const AlertWords& words = wordsFor(alert.kind);
  return fmt::format(fmt::runtime(alert.firing() ? words.firing : words.cleared),
                     describeAlertValue(alert.kind, alert.limit));
}

std::string alertDetail(const Alert& alert) {
  const std::string worst = describeAlertValue(alert.kind, alert.worst);
  const std::string subject = printable(alert.subject);
  switch (alert.kind) {
    case AlertKind::WatermarkLag:
      if (subject.empty()) break;
      return fmt::format("{} at worst, held by partition {}.", worst, subject);
    case AlertKind::RecomputeBacklog: return fmt::format("{} too-late entries at most.", worst);
    case AlertKind::NearCutoff: return fmt::format("{}; the nearest had {} left.", subject, worst);
    case AlertKind::FreeDisk: return fmt::format("The store's disk was down to {}.", worst);
    case AlertKind::NoData: return fmt::format("The longest silence was {}.", worst);
    case AlertKind::ConsumerLag: return fmt::format("{} at worst, with {} unread.", worst, subject);
    case AlertKind::Disconnected:
    case AlertKind::OutputFailing:
      return std::string(trimmed(fmt::format("For {}. {}", worst, asSentence(alert.subject))));
    case AlertKind::SkippedOutput:
      return fmt::format("{} that the sink cannot take so far. The audit log names each.", worst);
    case AlertKind::SinkTaken: return asSentence(alert.subject);
    case AlertKind::JobStalled: return fmt::format("Its checkpoint was {} overdue.", worst);
    case AlertKind::SilentPartition:
      return fmt::format("{} sent nothing for {} while others did.", subject, worst);
    case AlertKind::VolumeDrop:
      return fmt::format("{}: up to {} fewer events than its share of the hour before.", subject,
                         worst);
    case AlertKind::LostRecords: return fmt::format("{} offsets; the last in {}.", worst, subject);
    default: break;
  }
  return fmt::format("{} at worst.", worst);
}

std::string describeAlert(const Alert& alert, const Status& status, const TimeZone& zone) {
  return fmt::format("{}, since {}. {}", alertTitle(alert),
                     describeMinute(alert.fired.on(alert.kind), status, zone), alertDetail(alert));
}

}  // namespace tidemark
