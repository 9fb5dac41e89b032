#include "engine/base/error.h"
#include "tests/expression/fixed_scope.h"
#include "tests/fuzz/fuzzing.h"

void tidemark::fuzz::tryInput(std::string_view input) {
  test::FixedScope scope({{"a", "12.5"}, {"b", "tea"}, {"c", "-99999999999999999999"}, {"d", "1"}});
  require(scope.evaluate(spellText(input.substr(0, 100)) + " IS NULL") == "false");
  try {
    std::ignore = parseAggregation(input);
  } catch (const UsageError& error) {
    require(*error.what() != 0);
  }
  try {
    require(scope.evaluate(input) == scope.evaluate(std::string(input) + ' '));
  } catch (const UsageError& error) {
    require(*error.what() != 0);
  } catch (const EvaluationFault& fault) {
    require(*fault.what() != 0);
  }
}
