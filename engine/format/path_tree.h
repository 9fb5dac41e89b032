#pragma once

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <map>

#include "engine/format/field_reader.h"
#include "engine/format/loose_name.h"

namespace tidemark {

inline constexpr int kDeepestNesting = 256;  // of JSON

// What to do with a key of an object: keep its value, look inside it, or both.
struct PathStep {
  std::string key;
  std::string letters;  // of its loose name
  Slot slot = kNoField;
  const std::vector<PathStep>* inside = nullptr;
};
using PathSteps = std::vector<PathStep>;

// The wanted names by the path to an object. Any dot in a name may be part of a key.
class PathTree {
 public:
  explicit PathTree(const std::vector<std::string>& names) {
    for (Slot slot = kNoField + 1; slot < names.size(); ++slot) {
      // items[0].price may be a key as it stands, or a path on which "[0]" is a step into a list.
      for (const std::string& name :
           {names[slot], absl::StrReplaceAll(names[slot], {{"[", ".["}})}) {
        for (std::size_t from = 0; from <= name.size(); from = endOfStep(name, from) + 1)
          addSteps(name, from, slot);
      }
    }
  }

  [[nodiscard]] const PathSteps* root() { return &stepsByPath_[""]; }

 private:
  static std::size_t endOfStep(const std::string& name, std::size_t from) {
    return std::min(name.find('.', from), name.size());
  }

  void addSteps(const std::string& name, std::size_t from, Slot slot) {
    PathSteps& steps = stepsByPath_[name.substr(0, from)];
    for (std::size_t to = endOfStep(name, from); to < name.size(); to = endOfStep(name, to + 1)) {
      stepFor(steps, name.substr(from, to - from)).inside = &stepsByPath_[name.substr(0, to + 1)];
    }
    stepFor(steps, name.substr(from)).slot = slot;
  }

  static PathStep& stepFor(PathSteps& steps, const std::string& key) {
    const auto found = std::ranges::find(steps, key, &PathStep::key);
    return found != steps.end() ? *found : steps.emplace_back(PathStep{key, looseName(key)});
  }

  std::map<std::string, PathSteps> stepsByPath_;
};

// Where a value lies. A field that has the very name is nearer than any with another spelling.
struct PathMatch {
  static constexpr int kOtherSpelling = kDeepestNesting;

  const PathStep* step = nullptr;
  int depth = 0;
  int respelled = 0;

  [[nodiscard]] int distance() const { return depth + respelled * kOtherSpelling; }
  // The first value of a name wins, but a literal name wins over a path.
  [[nodiscard, gnu::always_inline]] Slot slotToSet(std::span<const FieldValue> values) const {
    if (step == nullptr) return kNoField;
    const FieldValue& place = values[step->slot];
    return place.kind == FieldValue::Kind::Absent || distance() < place.distance ? step->slot
                                                                                 : kNoField;
  }
};

// For a key of the object at `where`, which has these steps.
[[nodiscard]] inline PathMatch findStep(const PathSteps* steps, std::string_view key,
                                        PathMatch where) {
  if (steps == nullptr || key.empty()) return {nullptr, where.depth};
  for (const PathStep& step : *steps) {
    if (step.key == key) return {&step, where.depth, where.respelled};
  }
  for (const PathStep& step : *steps) {
    if (spelledAtStart(key, step.letters) == key.size()) return {&step, where.depth, 1};
  }
  return {nullptr, where.depth};
}

}  // namespace tidemark
