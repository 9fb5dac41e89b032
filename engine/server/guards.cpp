#include "engine/server/guards.h"

#include <absl/strings/str_replace.h>

#include <algorithm>

#include "engine/base/error.h"
#include "engine/config/pipeline_file.h"

namespace tidemark {
namespace {

constexpr Duration kLongestSpan = std::chrono::years(10'000);

// With any other setting, a replay tells what is in the payloads.
bool isAboutTiming(const std::string& key) {
  return std::ranges::any_of(
      std::array{"lateness.", "watermark.", "emit.", "recompute.", "store.", "fields.remember_ids"},
      [&](const char* start) { return key.starts_with(start); });
}

}  // namespace

void ArgumentGuard::operator()(Decision& decision) const {
  decision.by = user_.name;
  decision.signedInAs = user_.role;
}

void ArgumentGuard::operator()(EntryFilter& filter) const {
  if (!filter.text.empty() || !filter.where.empty())
    user_.require(Role::Operator, "search payloads");
}

void ArgumentGuard::operator()(Pipeline& pipeline) const {
  const Pipeline stored = client_.pipeline();
  pipeline.source = stored.source;
  pipeline.sink = stored.sink;
  pipeline.maxStateBytes = std::min(pipeline.maxStateBytes, stored.maxStateBytes);
  std::ignore = withOverrides(pipeline, {});  // which checks it
  if (!std::ranges::all_of(changedSettings(stored, pipeline), isAboutTiming))
    user_.require(Role::Operator, "read payloads under other settings");
}

void ArgumentGuard::operator()(KeyMatch& match) const {
  checkKeyFields({match.field});
}

// One that ends before it begins is empty.
void ArgumentGuard::operator()(TimeRange& range) const {
  range.to = std::max(range.from, range.to);
}

void ArgumentGuard::operator()(Page& page) const {
  constexpr std::int64_t kFurthest = std::int64_t{1} << 60;
  if (page.offset < 0 || page.offset > kFurthest)
    throw UsageError("A page's offset is from 0 to 2^60.");
  page.limit = std::min(page.limit, kFurthest);
}

void ArgumentGuard::operator()(RollUpRequest& request) const {
  if (request.groupBy) checkKeyFields(*request.groupBy);
}

void ArgumentGuard::operator()(CompareRequest& request) const {
  if (request.groupBy) checkKeyFields(*request.groupBy);
  if (request.mostEventIds != 0) checkHowMany(request.mostEventIds);
}

void ArgumentGuard::operator()(TotalsRequest& request) const {
  checkHowMany(request.maxBars);
  if (request.distinct &&
      std::ranges::count(distinctIdsOf(client_.pipeline()), *request.distinct) == 0)
    throw UsageError("The pipeline has no such distinct count.");
}

void ArgumentGuard::operator()(ArrivalTotals& totals) const {
  if (totals.step <= Duration() || totals.step > kLongestSpan || totals.readUpTo < 0)
    throw UsageError("Totals by arrival need a step above 0, and no negative record.");
}

void ArgumentGuard::operator()(OutsideTotals& totals) const {
  checkKeyFields(totals.keyFields);
  const auto isWhole = [&](const auto& row) {
    const auto& [window, key] = row.first;
    return window.from < window.to && keyParts(key).size() == totals.keyFields.size();
  };
  if (std::ranges::adjacent_find(totals.keyFields, std::greater_equal()) !=
          totals.keyFields.end() ||
      !std::ranges::all_of(totals.rows, isWhole)) {
    throw UsageError(
        "Their key fields must ascend, and each row needs a window and a value for each of them.");
  }
}

void ArgumentGuard::operator()(WaitGrid& grid) const {
  const auto isWait = [](Duration wait) { return wait >= Duration() && wait <= kLongestSpan; };
  if (!std::ranges::all_of(grid.outOfOrderness, isWait) ||
      !std::ranges::all_of(grid.allowed, isWait))
    throw UsageError("A wait is from 0 to 10,000 years.");
}

void ArgumentGuard::checkHowMany(std::int64_t count) {
  constexpr std::int64_t kMost = 100'000;
  if (count < 1 || count > kMost) throw UsageError("Ask for 1 to {}, not {}.", kMost, count);
}

void ArgumentGuard::checkKeyFields(const std::vector<std::size_t>& fields) const {
  const std::size_t keys = client_.pipeline().fields.keys.size();
  if (std::ranges::any_of(fields, [&](std::size_t field) { return field >= keys; }))
    throw UsageError("The pipeline has {} key fields, which are numbered from 0.", keys);
}

void AnswerGuard::operator()(Entry& entry) const {
  if (user_.role > Role::Viewer) return;
  entry.detail.clear();
  entry.payload.clear();
  entry.context.clear();
  entry.received.reset();
  entry.amendedPayload.reset();
}

void AnswerGuard::operator()(TracedCopy& copy) const {
  if (user_.role > Role::Viewer) return;
  copy.payload.clear();
  copy.received.reset();
  if (copy.entry && !copy.entry->detail.empty())
    absl::StrReplaceAll({{' ' + copy.entry->detail, ""}}, &copy.story);
}

}  // namespace tidemark
