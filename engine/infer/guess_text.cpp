#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>

#include "engine/config/pipeline_file.h"
#include "engine/infer/sample.h"

namespace tidemark {
namespace {

// These are written even if they have their defaults, and in this order.
constexpr auto kAlwaysShown = std::to_array<std::string_view>(
    {"name", "fields.id", "fields.event_time", "fields.arrival_time", "fields.keys",
     "fields.amount", "window.size", "watermark.out_of_orderness", "lateness.allowed",
     "lateness.cutoff"});
constexpr auto kTableOrder = std::to_array<std::string_view>(
    {"", "source", "fields", "computed", "measures", "window", "watermark", "lateness"});

std::string tableOf(const std::string& key) {
  const std::size_t dot = key.find('.');
  return dot == std::string::npos ? "" : key.substr(0, dot);
}

std::string asComment(const std::string& text) {
  constexpr std::size_t kWidth = 90;
  std::string comment;
  std::string line = "#";
  const std::vector<std::string> words =
      absl::StrSplit(text, absl::ByAnyChar(" \n"), absl::SkipEmpty());
  for (const std::string& word : words) {
    if (line.size() > 1 && line.size() + word.size() >= kWidth)
      comment += std::exchange(line, "#") + '\n';
    line += ' ' + word;
  }
  return line.size() > 1 ? comment + line + '\n' : comment;
}

std::string asComment(const Problem& problem) {
  std::string comment = asComment((problem.stopsRun ? "TO DECIDE: " : "Check: ") + problem.text);
  for (const Problem::Remedy& remedy : problem.remedies) {
    const std::string key = remedy.assignment.substr(0, remedy.assignment.find('='));
    comment +=
        fmt::format("# {} = {}  # {}\n", key.substr(key.find('.') + 1),
                    spelledSettings(withOverrides({}, {remedy.assignment})).at(key), remedy.label);
  }
  return comment;
}

}  // namespace

std::string formatGuess(const Guess& guess, const std::vector<Problem>& problems) {
  const std::map<std::string, std::string> values = spelledSettings(guess.pipeline);
  std::map<std::string, std::string> defaults = spelledSettings({});
  const auto isShown = [&](const std::string& key) {
    return values.at(key) != defaults[key] || guess.reasons.contains(key) ||
           std::ranges::count(kAlwaysShown, key) > 0;
  };
  std::vector<std::string> keys;
  for (const auto& [key, value] : values) {
    if (isShown(key) || std::ranges::count(problems, key, &Problem::setting) > 0)
      keys.push_back(key);
  }
  std::ranges::stable_sort(keys, {}, [](const std::string& key) {
    return std::tuple(std::ranges::find(kTableOrder, tableOf(key)), tableOf(key),
                      std::ranges::find(kAlwaysShown, key));
  });
  std::string text;
  for (const Problem& problem : problems) {
    if (!values.contains(problem.setting))
      text += asComment(Problem{"", problem.text, problem.stopsRun});
  }
  std::string table;
  for (const std::string& key : keys) {
    if (std::exchange(table, tableOf(key)) != tableOf(key)) text += "\n[" + table + "]\n";
    if (guess.reasons.contains(key)) text += asComment(guess.reasons.at(key));
    if (isShown(key)) {
      text += fmt::format("{} = {}\n", key.substr(table.empty() ? 0 : table.size() + 1),
                          values.at(key));
    }
    for (const Problem& problem : problems) {
      if (problem.setting == key) text += asComment(problem);
    }
  }
  return text;
}

}  // namespace tidemark
