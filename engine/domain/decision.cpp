#include "engine/domain/decision.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "engine/base/text.h"

namespace tidemark {
namespace {

std::int64_t entriesIn(const std::vector<Tally>& tallies) {
  std::int64_t entries = 0;
  for (const Tally& tally : tallies) entries += tally.entries;
  return entries;
}

std::string entriesWithAmount(const UnitTotals& totals, std::string_view one = "entry",
                              std::string_view many = "entries") {
  std::string entries = countOf(totals.count, one, many);
  if (!totals.hasAmount()) return entries;
  return fmt::format("{} ({})", entries, totals.describeSums());
}

}  // namespace

std::int64_t Effect::heldCount() const {
  return entriesIn(held);
}

std::int64_t Effect::skippedCount() const {
  return entriesIn(skipped);
}

bool Effect::changesNothing() const {
  return applied.count + rejected.count + duplicates.count + reopened.count + heldCount() +
             excluded.count + restored.count + repairs ==
         0;
}

bool AuditRecord::canBeUndone() const {
  return !undoneBy && effect.applied.count + effect.rejected.count + effect.duplicates.count +
                              effect.excluded.count >
                          0;
}

std::string describeEffect(const Effect& effect, bool asPreview) {
  std::vector<std::string> parts;
  const auto say = [&](std::int64_t count, const char* would, const char* did,
                       const std::string& what) {
    if (count > 0) parts.push_back(fmt::format("{} {}", asPreview ? would : did, what));
  };
  if (effect.changesNothing()) parts.emplace_back(asPreview ? "change nothing" : "changed nothing");
  say(effect.applied.count, "apply", "applied", entriesWithAmount(effect.applied));
  say(effect.rejected.count, "reject", "rejected",
      entriesWithAmount(effect.rejected) +
          (effect.filtered > 0 ? " that the filter leaves out" : ""));
  say(effect.duplicates.count, "reject", "rejected", countOf(effect.duplicates.count, "duplicate"));
  say(effect.reopened.count, "reopen", "reopened", entriesWithAmount(effect.reopened));
  say(effect.excluded.count, "exclude", "excluded",
      entriesWithAmount(effect.excluded, "event", "events"));
  say(effect.restored.count, "restore", "restored",
      entriesWithAmount(effect.restored, "event", "events"));
  say(effect.heldCount(), "keep", "kept",
      countOf(effect.heldCount(), "entry", "entries") + " pending for another reason");
  say(effect.skippedCount(), "skip", "skipped", countOf(effect.skippedCount(), "entry", "entries"));
  say(effect.repairs, "repair", "repaired", countOf(effect.repairs, "result"));
  say(effect.revisions, "write", "wrote", countOf(effect.revisions, "revision"));
  std::string text = (asPreview ? "Would " : "") + absl::StrJoin(parts, "; ") + ".";
  text[0] = absl::ascii_toupper(text[0]);
  return text;
}

std::string describeDeciders(const AuditRecord& record) {
  return record.approvedBy ? record.by + ", approved by " + *record.approvedBy : record.by;
}

std::string describeAudit(const AuditRecord& record) {
  if (!actsOnEvents(record.action)) return record.note;
  return record.note + (record.note.empty() ? "" : " ") + describeEffect(record.effect);
}

std::string describeSideEffects(const SideEffects& effects) {
  if (effects.tried == 0) return {};
  std::vector<std::string> parts;
  if (effects.failing > 0)
    parts.push_back(fmt::format("{} would now be invalid ({})", describeCount(effects.failing),
                                printable(effects.cause)));
  if (effects.filtered > 0)
    parts.push_back(describeCount(effects.filtered) + " would be filtered out");
  if (effects.changed > 0)
    parts.push_back(describeCount(effects.changed) +
                    " would be read with another id, time, key or amount");
  return fmt::format("Of the latest {}, {}.", countOf(effects.tried, "counted record"),
                     effects.any() ? inWords(parts) : "none would be read otherwise");
}

}  // namespace tidemark
