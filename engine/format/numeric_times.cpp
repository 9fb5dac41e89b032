#include "engine/format/numeric_times.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/time_text.h"

namespace tidemark {
namespace {

struct DateForm {
  const char* label;
  const char* timeFormat;
  std::size_t digits;
  // What makes its digits those of a date and a time of day. Days are counted, and have none.
  const char* before = nullptr;
  const char* after = nullptr;
};

constexpr std::array kDateForms{DateForm{"Days since 1970", "days", 5},
                                DateForm{"A spreadsheet's days", "excel", 5},
                                DateForm{"Year, month and day", "%y%m%d", 6, "20", "0000"},
                                DateForm{"Year and month", "%Y%m", 6, "", "010000"},
                                DateForm{"The digits of a date", "%Y%m%d", 8, "", "0000"},
                                DateForm{"A date and an hour", "%Y%m%d%H", 10, "", "00"},
                                DateForm{"The digits of a date", "%Y%m%d%H%M", 12, "", ""},
                                DateForm{"The digits of a date", "%Y%m%d%H%M%S", 14, "", ""}};

bool fitsForm(std::string_view number, const DateForm& form) {
  const std::string_view whole = number.substr(0, number.find_first_of(".,"));
  if (whole.size() != form.digits) return false;
  if (form.before == nullptr) return whole >= "10000" && whole <= "60000";
  // A spreadsheet may add .0 to any number.
  if (number.find_first_of("123456789", whole.size()) != std::string_view::npos) return false;
  std::string digits = fmt::format("{}{}{}", form.before, whole, form.after);
  return digits >= "1990" && digits < "2100" && parseWrittenTime(digits.insert(8, "T"), {}, {});
}

}  // namespace

bool NumericTimes::add(std::string_view time) {
  static_assert(kDateForms.size() == kForms);
  if (time.empty() || time == "0") return false;  // which stands for none
  ++times_;
  if (time.find_first_not_of("0123456789.,") != std::string_view::npos ||
      std::ranges::count(time, '.') > 1)
    return false;
  ++numbers_;
  bool fits = false;
  for (std::size_t form = 0; form < kForms; ++form) {
    if (!fitsForm(time, kDateForms.at(form))) continue;
    ++fitting_.at(form);
    fits = true;
  }
  return fits;
}

std::vector<NumericTimes::Reading> NumericTimes::readings() const {
  std::vector<Reading> found;
  bool inSeconds = true;
  for (std::size_t form = 0; form < kForms; ++form) {
    if (numbers_ * 2 <= times_ || fitting_.at(form) * 10 <= numbers_ * 9) continue;
    found.push_back({kDateForms.at(form).label, kDateForms.at(form).timeFormat});
    inSeconds = kDateForms.at(form).digits < 12;
  }
  if (found.empty()) return found;
  found.push_back(inSeconds ? Reading{"Seconds since 1970", "s"}
                            : Reading{"Milliseconds since 1970", "ms"});
  return found;
}

}  // namespace tidemark
