#include "engine/domain/query.h"

#include <absl/strings/ascii.h>

#include <algorithm>

namespace tidemark {

EntryFilter entriesOf(const EntryGroup& group) {
  EntryFilter filter{
      .reasons = {group.reason}, .reasonsAsGrouped = true, .status = EntryStatus::Pending};
  if (group.reason == Reason::Invalid) filter.cause = group.cause;
  return filter;
}

EntryFilter entriesOf(const Proposal& proposal) {
  return {.reasons = {Reason::TooLate, Reason::PastCutoff},
          .status = EntryStatus::Pending,
          .eventTime = proposal.eventTime,
          .key = matchOf(proposal.windowKey.key)};
}

std::vector<KeyMatch> matchOf(const Key& key) {
  std::vector<KeyMatch> matches;
  for (std::string& part : keyParts(key)) matches.push_back({matches.size(), std::move(part)});
  return matches;
}

bool keyMatches(const Key& key, const std::vector<KeyMatch>& matches) {
  if (matches.empty()) return true;
  const std::vector<std::string> parts = keyParts(key);
  return std::ranges::all_of(matches, [&](const KeyMatch& match) {
    return match.field < parts.size() && parts[match.field] == match.value;
  });
}

bool keyContains(const Key& key, const std::string& text) {
  return text.empty() || std::ranges::any_of(keyParts(key), [wanted = absl::AsciiStrToLower(text)](
                                                                const std::string& part) {
           return absl::AsciiStrToLower(part).find(wanted) != std::string::npos;
         });
}

}  // namespace tidemark
