#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "engine/api/client.h"
#include "tests/support/scratch.h"

namespace tidemark::test {

// The example's incidents in a few hundred records: the first `percent` of them, as JSON Lines.
[[nodiscard]] std::string storyInput(int percent);
// Runs `lines` into the store, from a file of their own.
void runLines(const std::filesystem::path& store, const std::string& lines, bool keepOpen = true,
              std::vector<std::string> settings = {});
// Approves all that is too late. Asking again changes nothing more.
[[nodiscard]] Decision approvalFor(const Client& client);
// A store with open and closed windows, pending and applied entries, and a decision.
void makeStoryStore(const std::filesystem::path& store);

// Each gives one answer of a store as text, without wall-clock times.
using Question = std::function<std::string(const Client&)>;
[[nodiscard]] const std::vector<Question>& storeQuestions();
[[nodiscard]] std::string revisionsOf(const Client& client);
[[nodiscard]] std::string allAnswers(const Client& client);

// The message of the Error that `work` throws, or nothing.
[[nodiscard]] std::string failureOf(const std::function<void()>& work);

}  // namespace tidemark::test
