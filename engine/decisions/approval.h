#pragma once

#include "engine/decisions/plan.h"

// Who may make a decision, and how one waits for a second person.

namespace tidemark {

// `wanted` is the request's new pipeline, if it has one.
[[nodiscard]] Clearance clearanceOf(const Engine& engine, const Request& request, const Plan& plan,
                                    const std::optional<Pipeline>& wanted);

// Inside the writer's transaction, instead of applying the plan. Returns the request's id.
AuditId askForSecondPerson(Database& db, const Engine& engine, const Request& request,
                           const Plan& plan, const std::optional<Pipeline>& wanted);

// prepareRequest() for the approval of a request, which gives the decision that it holds; or for
// declining one.
[[nodiscard]] Request prepareAnswer(Database& db, const Decision& answer, const Progress& progress);

// Whether an unanswered request would no longer do what it first showed.
[[nodiscard]] bool isStale(Database& db, Engine& engine, AuditId request);

}  // namespace tidemark
