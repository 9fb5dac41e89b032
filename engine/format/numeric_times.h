#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

// Numbers that are likelier to be dates than epoch numbers: 20514, 46095.42, 260314, 2026031410.
class NumericTimes {
 public:
  struct Reading {
    std::string label;
    std::string timeFormat;
  };

  // Returns whether it may be a date.
  bool add(std::string_view time);
  // The ways to read them if nearly all may be dates, with the one as epoch numbers last.
  [[nodiscard]] std::vector<Reading> readings() const;

 private:
  static constexpr std::size_t kForms = 8;

  std::int64_t times_ = 0;
  std::int64_t numbers_ = 0;
  std::array<std::int64_t, kForms> fitting_{};
};

}  // namespace tidemark
