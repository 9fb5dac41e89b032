#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/format/field_map.h"
#include "engine/format/problem.h"
#include "engine/infer/sampled_records.h"

namespace tidemark {

struct SampledFields;

// Looks for the fields that a pipeline requires in the first records of an input.
class FieldCheck {
 public:
  FieldCheck(const Pipeline& pipeline, const Dialect& dialect);

  void add(std::span<const RawRecord> records);

  // Whether more records would change nothing.
  [[nodiscard]] bool isDecided() const;
  // Whether there were records, and they had all that they need.
  [[nodiscard]] bool fitsSoFar() const { return parsed_ > 0 && missing().empty(); }
  // Throws UsageError for the fields that none of the records had: SettingsNeeded, if it can tell.
  void requireFit(const std::string& file) const;
  [[nodiscard]] std::vector<Problem> problems() const;
  // Of the fields that expressions name and that no record had.
  [[nodiscard]] std::vector<std::string> notices(const std::string& file) const;

 private:
  struct Need {
    std::string table;
    std::string setting;
    std::vector<std::string> names;  // all that the setting lists
    std::size_t index = 0;           // of the one that is needed
    bool met = false;
  };

  void add(const RawRecord& raw, TextArena& text);
  void note(const Mapping& mapping, const std::string& setting, const std::vector<Slot>& slots);
  [[nodiscard]] std::vector<Need> missing() const;
  [[nodiscard]] std::vector<std::string> suggestions(const SampledFields& columns) const;
  void refuseIfWrapped(const SampledFields& columns, const std::string& file) const;

  Pipeline pipeline_;
  FieldMap fields_;
  std::vector<Need> needs_;
  std::vector<Slot> unseen_;  // of those that expressions name
  SampledRecords sampled_;
  std::size_t records_ = 0;
  std::size_t parsed_ = 0;
  std::size_t bytes_ = 0;
  bool sawEvent_ = false;
  std::string firstFailure_;
};

}  // namespace tidemark
