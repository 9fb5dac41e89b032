#pragma once

#include "engine/runtime/local_client.h"

// What stands between a user and a store, besides the role that a call needs. Each goes by type,
// wherever that is within a call's arguments or its answer, so a new call is covered too.

namespace tidemark {

// Throws Forbidden for what the user may not ask, and UsageError for what no caller of a Client
// would pass.
class ArgumentGuard {
 public:
  ArgumentGuard(const User& user, const LocalClient& client) : user_(user), client_(client) {}

  void operator()(Decision& decision) const;
  void operator()(EntryFilter& filter) const;
  void operator()(Pipeline& pipeline) const;
  void operator()(KeyMatch& match) const;
  void operator()(TimeRange& range) const;
  void operator()(Page& page) const;
  void operator()(RollUpRequest& request) const;
  void operator()(CompareRequest& request) const;
  void operator()(TotalsRequest& request) const;
  void operator()(ArrivalTotals& totals) const;
  void operator()(OutsideTotals& totals) const;
  void operator()(WaitGrid& grid) const;

  // Of samples, bars, keys or points.
  static void checkHowMany(std::int64_t count);

 private:
  void checkKeyFields(const std::vector<std::size_t>& fields) const;

  const User& user_;
  const LocalClient& client_;
};

// Takes out of an answer what the user may not see.
class AnswerGuard {
 public:
  explicit AnswerGuard(const User& user) : user_(user) {}

  void operator()(StoreInfo& info) const { info.user = user_; }
  void operator()(Entry& entry) const;
  void operator()(TracedCopy& copy) const;

 private:
  const User& user_;
};

}  // namespace tidemark
