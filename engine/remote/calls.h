#pragma once

#include "engine/remote/wire_types.h"

// The one table of a pipeline's calls. The server's routes, the right that each needs, the OpenAPI
// file and the remote client all come from it, so no call can be made that is not guarded.

namespace tidemark {

inline constexpr std::string_view kApiRoot = "/api/v1";
// Of an answer with rows or progress: one object a line, and the result or the error last.
inline constexpr std::string_view kLinesType = "application/x-ndjson";

struct Right {
  Role role;
  std::string_view what;  // "only an approver may ..."
};
inline constexpr Right kAnyUser{Role::Viewer, "read"};

template <class T>
inline constexpr bool kIsCallback = false;
template <class Function>
inline constexpr bool kIsCallback<std::function<Function>> = true;

// The type of the rows that some parameters visit, or void.
template <class... Parameters>
struct RowOf : std::type_identity<void> {};
template <class Other, class... Rest>
struct RowOf<Other, Rest...> : RowOf<Rest...> {};
template <class Row, class... Rest>
struct RowOf<Visitor<Row>, Rest...> : std::type_identity<Row> {};

// Callbacks come last among a call's parameters, and the others are sent.
template <class Member>
struct Signature;
template <class Returned, class... Parameters>
struct Signature<Returned (Client::*)(Parameters...) const> {
  using Answer = Returned;
  using Arguments = std::tuple<std::decay_t<Parameters>...>;
  using Row = RowOf<std::decay_t<Parameters>...>::type;
  static constexpr std::size_t kSent = (0 + ... + !kIsCallback<std::decay_t<Parameters>>);
};

// POST /api/v1/pipelines/{pipeline}/{name}, with an object of its arguments.
template <auto kMember>
struct Call {
  std::string_view name;
  Right needs;  // at least: what is in its arguments may need more
  std::string_view arguments;
  std::string_view summary;
};

inline constexpr std::tuple kCalls{
    Call<&Client::info>{"info", kAnyUser, "", "The store, and the user of the token."},
    Call<&Client::status>{"status", kAnyUser, "", "Every health figure."},
    Call<&Client::timeline>{"timeline", kAnyUser, "clock, maxSamples", "Health over time."},
    Call<&Client::alerts>{"alerts", kAnyUser, "filter", "Each spell of an alert."},
    Call<&Client::busiestKeys>{"busiest-keys", kAnyUser, "count",
                               "The keys with the most events lately."},
    Call<&Client::keyValues>{"key-values", kAnyUser, "", "The values of each key field."},
    Call<&Client::countResults>{"count-results", kAnyUser, "filter", "How many results match."},
    Call<&Client::results>{"results", kAnyUser, "filter, order, page",
                           "The latest total of each window and key."},
    Call<&Client::revisions>{"revisions", kAnyUser, "filter", "Revisions, in the order written."},
    Call<&Client::history>{"history", kAnyUser, "windowKey",
                           "The revisions of one window and key."},
    Call<&Client::rollUp>{"roll-up", kAnyUser, "request", "Results added up by period."},
    Call<&Client::compare>{"compare", kAnyUser, "request", "Results then and now, with causes."},
    Call<&Client::totalsOverTime>{"totals-over-time", kAnyUser, "request",
                                  "Results added up for a chart."},
    Call<&Client::arrivalTotals>{"arrival-totals", kAnyUser, "soFar", "Totals by arrival time."},
    Call<&Client::arrivalMap>{"arrival-map", kAnyUser, "clock, mostPoints",
                              "Event time against arrival time."},
    Call<&Client::countEntries>{"count-entries", kAnyUser, "filter", "How many entries match."},
    Call<&Client::entries>{"entries", kAnyUser, "filter, order, page", "Quarantine entries."},
    Call<&Client::entryIndexRows>{"entry-index-rows", kAnyUser, "filter",
                                  "Only their reasons, causes and times."},
    Call<&Client::entry>{"entry", kAnyUser, "id", "One entry."},
    Call<&Client::groups>{"groups", kAnyUser, "filter", "Pending entries by cause."},
    Call<&Client::entryBreakdown>{"entry-breakdown",
                                  {Role::Operator, "break payloads down"},
                                  "filter, request",
                                  "Entries by a field of the payload."},
    Call<&Client::events>{
        "events", {Role::Operator, "search events"}, "filter, limit", "The events in the results."},
    Call<&Client::eventBreakdown>{"event-breakdown",
                                  {Role::Operator, "break payloads down"},
                                  "filter, request",
                                  "Events by a field of the payload."},
    Call<&Client::countProposals>{"count-proposals", kAnyUser, "", "How many proposals wait."},
    Call<&Client::proposals>{"proposals", kAnyUser, "page", "Changes that wait past the cutoff."},
    Call<&Client::countAudit>{"count-audit", kAnyUser, "filter",
                              "How many lines the audit log has."},
    Call<&Client::audit>{"audit", kAnyUser, "filter, page", "The audit log."},
    Call<&Client::auditRecord>{"audit-record", kAnyUser, "id", "One line of the audit log."},
    Call<&Client::changesOf>{"changes-of", kAnyUser, "id", "The results that a decision changed."},
    Call<&Client::preview>{
        "preview", {Role::Operator, "decide"}, "decision", "What a decision would do."},
    Call<&Client::decide>{"decide",
                          {Role::Operator, "decide"},
                          "decision",
                          "Makes a decision. Its preview says if it needs more."},
    Call<&Client::receiptOf>{
        "receipt-of", {Role::Operator, "decide"}, "decision", "Whether a decision was made."},
    Call<&Client::requests>{"requests", kAnyUser, "", "Decisions that need a second person."},
    Call<&Client::checkPipeline>{"check-pipeline",
                                 {Role::Operator, "try a pipeline on payloads"},
                                 "toml, name",
                                 "What a pipeline file would change."},
    Call<&Client::trace>{"trace", kAnyUser, "eventId", "What became of each copy of an event."},
    Call<&Client::reconcile>{"reconcile", kAnyUser, "request", "Results against a batch count."},
    Call<&Client::verify>{"verify", kAnyUser, "", "Checks the whole store."},
    Call<&Client::analyseLateness>{"analyse-lateness", kAnyUser, "pipeline, plan",
                                   "Tries other lateness settings."},
};

template <auto kMember>
inline constexpr const Call<kMember>& kCall = std::get<Call<kMember>>(kCalls);

}  // namespace tidemark
