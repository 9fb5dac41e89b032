#include "ui/decision/fix_offer.h"

#include <algorithm>
#include <map>

#include "engine/infer/event_types.h"

namespace tidemark::ui {

namespace {

constexpr std::int64_t kEntriesToSample = 200;
constexpr std::size_t kMostTypes = 8;

std::vector<Entry> sampleOf(const Client& client, const Decision& retry) {
  std::vector<Entry> sample;
  for (const EntryId id : retry.entries) {
    if (std::ssize(sample) < kEntriesToSample) sample.push_back(client.entry(id));
  }
  if (!sample.empty()) return sample;
  EntryFilter filter = retry.filter;
  filter.reasons = {Reason::Invalid};
  filter.status = EntryStatus::Pending;
  client.entries(filter, {}, {0, kEntriesToSample},
                 [&](const Entry& entry) { sample.push_back(entry); });
  if (sample.empty()) throw Error("No pending invalid entry matches, so there is nothing to fix.");
  return sample;
}

}  // namespace

FixOffer FixOffer::find(const Client& client, const Pipeline& pipeline, const Decision& retry) {
  const std::vector<Entry> sample = sampleOf(client, retry);
  FixOffer offer{FieldMapping(pipeline, sample.front())};
  std::map<std::string, EntryId> types;
  for (const Entry& entry : sample) {
    for (const PayloadField& field : payloadFields(entry.payload)) {
      if (offer.typeField.empty() && isNamedLikeEventType(field.path)) offer.typeField = field.path;
      if (field.path == offer.typeField) types.try_emplace(field.value, entry.id);
    }
  }
  if (types.size() > kMostTypes) return offer;
  for (const auto& [type, entry] : types) {
    const Preview trial =
        client.preview({.action = Action::Retry,
                        .entries = {entry},
                        .settings = {offer.mapping.settingToLeaveOut(offer.typeField, {type})}});
    if (trial.effect.filtered > 0 && trial.sideEffects.tried > 0 && !trial.sideEffects.any())
      offer.otherTypes.push_back(type);
  }
  return offer;
}

}  // namespace tidemark::ui
