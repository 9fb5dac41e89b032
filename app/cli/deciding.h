#pragma once

#include <functional>

#include "app/cli/command.h"

namespace tidemark {

// Fills in what a decision is about, from the command's own options.
using DecisionScope = std::function<void(Decision&, const Pipeline&)>;

// Gives `command` the options that every decision has, and makes it preview or decide.
void decides(Command command, Action action, DecisionScope scope);

// quarantine approve, reject, retry, amend and reopen
void addEntryDecisions(Command quarantine);

}  // namespace tidemark
