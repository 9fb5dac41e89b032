#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sqlite3.h>

#include <memory>

#include "engine/demo/random.h"
#include "tests/expression/fixed_scope.h"
#include "tests/support/property.h"

namespace tidemark::test {
namespace {

// Expressions on which SQLite's rules are ours: whole numbers, no division, and no mixing of types.
// Operators get no brackets of their own where they fit without, so precedence is compared too.
class RandomExpression {
 public:
  explicit RandomExpression(std::uint64_t seed) : dice_(seed) {}

  std::string any() {
    return expand(pick({"N", "T", "CASE WHEN C THEN 'yes' WHEN NOT (C) THEN 'no' END"}), 4);
  }

 private:
  std::string_view pick(std::initializer_list<std::string_view> forms) {
    return forms.begin()[dice_.below(std::ssize(forms))];
  }

  std::string_view formOf(char type, bool isLeaf) {
    if (type == 'N' && isLeaf) return pick({"0", "1", "2", "7", "- 3", "null"});
    if (type == 'T' && isLeaf)
      return pick({"''", "'a'", "'Ab '", "' b_'", "'%'", "'_b%'", "'é'", "null"});
    if (type == 'C' && isLeaf) return pick({"true", "false", "null"});
    if (type == 'N') {
      return pick({"N + N", "N - N", "N * N", "(N)", "- (N)", "abs(N)", "coalesce(N, N)",
                   "nullif(N, N)", "case when C then N else N end"});
    }
    if (type == 'T')
      return pick({"T || T", "trim(T)", "substr(T, 2, 2)", "substr(T, 1)", "coalesce(T, T, T)",
                   "case when C then T end"});
    return pick({"C and C", "C or C", "not C", "(C)", "N = N", "N <> N", "N < N", "N >= N",
                 "T <= T", "T != T", "T > T", "N in (N, N)", "T not in (T, T)", "N between N and N",
                 "N not between N and N", "T like T", "T not like T", "(N) is null",
                 "(T) is not null"});
  }

  // N, T and C, where they stand alone, are a number, a text and a condition.
  std::string expand(std::string_view form, int depth) {
    std::string text;
    for (std::size_t at = 0; at < form.size(); ++at) {
      const auto isLetter = [&](std::size_t other) {
        return other < form.size() && std::isalpha(static_cast<unsigned char>(form[other])) != 0;
      };
      const bool isPlace = std::string_view("NTC").find(form[at]) != std::string_view::npos &&
                           !isLetter(at - 1) && !isLetter(at + 1);
      text += isPlace ? expand(formOf(form[at], depth == 0 || dice_.oneIn(4)), depth - 1)
                      : std::string(1, form[at]);
    }
    return text;
  }

  Random dice_;
};

TEST(Expression, AgreesWithSqlite) {
  sqlite3* opened = nullptr;
  ASSERT_EQ(sqlite3_open(":memory:", &opened), SQLITE_OK);
  const std::unique_ptr<sqlite3, int (*)(sqlite3*)> db(opened, sqlite3_close);
  ASSERT_EQ(sqlite3_exec(db.get(), "PRAGMA case_sensitive_like = true", nullptr, nullptr, nullptr),
            SQLITE_OK);
  checkProperty(5000, [&] {
    const std::string text = RandomExpression(anyIn(0, INT64_MAX)).any();
    RC_LOG() << text;
    std::string theirs;
    const auto keep = [](void* into, int /*columns*/, char** values, char** /*names*/) {
      *static_cast<std::string*>(into) = values[0] != nullptr ? values[0] : "NULL";
      return 0;
    };
    RC_ASSERT(sqlite3_exec(db.get(), ("SELECT " + text).c_str(), keep, &theirs, nullptr) ==
              SQLITE_OK);
    RC_ASSERT(FixedScope().evaluate(text) == theirs);
  });
}

}  // namespace
}  // namespace tidemark::test
