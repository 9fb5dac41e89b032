#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <tao/pegtl/contrib/limit_depth.hpp>
#include <tao/pegtl/contrib/parse_tree.hpp>

#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/expression/expression.h"
#include "engine/expression/grammar.h"

namespace tidemark {

namespace {

namespace peg = tao::pegtl;
namespace g = grammar;
using Syntax = peg::parse_tree::node;
using Op = Expression::Op;

constexpr std::size_t kLongestExpression = 10'000;
constexpr std::size_t kDeepestExpression = 100;

template <class Rule>
using Selector = peg::parse_tree::selector<
    Rule,
    peg::parse_tree::store_content::on<
        g::NumberLiteral, g::TextLiteral, g::NullLiteral, g::TrueLiteral, g::FalseLiteral,
        g::BareName, g::QuotedName, g::Index, g::Path, g::FunctionName, g::Call, g::Case, g::Minus,
        g::Operator<'*', '/'>, g::Operator<'+', '-'>, g::Comparator, g::Negation, g::CompareTail,
        g::InTail, g::LikeTail, g::BetweenTail, g::IsNullTail, g::Not, g::Star, g::Distinct,
        g::Where>,
    peg::parse_tree::fold_one::on<g::Product, g::Sum, g::Concatenation, g::Predicate,
                                  g::Conjunction, g::Disjunction>>;

template <class Rule>
struct DepthLimit : peg::nothing<Rule> {};
template <>
struct DepthLimit<g::Nested> : peg::limit_depth<kDeepestExpression + 1> {};
template <>
struct DepthLimit<g::NestedSigned> : DepthLimit<g::Nested> {};
template <>
struct DepthLimit<g::NestedNegatable> : DepthLimit<g::Nested> {};

template <class Rule>
struct Expecting : peg::normal<Rule> {
  template <class Input, class... States>
  [[noreturn]] static void raise(const Input& input, States&&... /*states*/) {
    throw peg::parse_error(g::kExpected<Rule>, input);
  }
};

struct Function {
  std::string_view name;
  Op op;
  std::size_t fewest;
  std::size_t most;
  const char* usage;
};
constexpr auto kFunctions =
    std::to_array<Function>({{"coalesce", Op::Coalesce, 1, SIZE_MAX, ""},
                             {"nullif", Op::NullIf, 2, 2, "nullif(x, y)"},
                             {"lower", Op::Lower, 1, 1, "lower(text)"},
                             {"upper", Op::Upper, 1, 1, "upper(text)"},
                             {"trim", Op::Trim, 1, 1, "trim(text)"},
                             {"abs", Op::Abs, 1, 1, "abs(x)"},
                             {"round", Op::Round, 1, 2, "round(x, places)"},
                             {"substr", Op::Substr, 2, 3, "substr(text, from, length)"}});

bool beginsCharacter(char byte) {
  return (byte & 0xC0) != 0x80;
}

std::string withoutQuotes(std::string_view quoted) {
  const std::string quote(1, quoted.front());
  return absl::StrReplaceAll(std::string(quoted.substr(1, quoted.size() - 2)),
                             {{quote + quote, quote}});
}

Expression applied(Op op, Expression operand) {
  Expression made{op};
  made.operands.push_back(std::move(operand));
  return made;
}

// Turns the syntax tree of one text into expressions.
class Compiler {
 public:
  Compiler(std::string_view text, const FieldBinder& bind) : text_(text), bind_(bind) {}

  template <class Rule>
  std::unique_ptr<Syntax> parse() const {
    if (std::cmp_greater(std::ranges::count_if(text_, beginsCharacter), kLongestExpression))
      throw UsageError("is over {} characters long", describeCount(kLongestExpression));
    try {
      peg::memory_input input(text_.data(), text_.size(), "");
      return peg::parse_tree::parse<Rule, Selector, DepthLimit, Expecting>(input);
    } catch (const peg::parse_error& error) {
      fail(error.message().starts_with("needs") ? error.message() : "is over 100 levels deep",
           error.positions().front().byte);
    }
  }

  [[noreturn]] void fail(std::string_view what, std::size_t byte) const {
    constexpr std::size_t kShown = 40;
    std::size_t from = byte - std::min(byte, kShown);
    while (from > 0 && !beginsCharacter(text_[from])) --from;
    throw UsageError("{} at character {}: {}{}‹here›{}", what,
                     std::ranges::count_if(text_.substr(0, byte), beginsCharacter) + 1,
                     from > 0 ? "…" : "", printable(text_.substr(from, byte - from)),
                     printable(text_.substr(byte), kShown));
  }

  [[nodiscard]] Expression compile(const Syntax& node) const {
    if (node.is_type<g::Path>()) return field(node);
    if (node.is_type<g::Call>()) return call(node);
    if (node.is_type<g::Predicate>()) return predicate(node);
    if (node.is_type<g::Sum>() || node.is_type<g::Product>())
      return withOperands({Op::Arithmetic}, node);
    if (node.is_type<g::Concatenation>()) return withOperands({Op::Concatenate}, node);
    if (node.is_type<g::Conjunction>()) return withOperands({Op::And}, node);
    if (node.is_type<g::Disjunction>()) return withOperands({Op::Or}, node);
    if (node.is_type<g::Case>()) return withOperands({Op::Case}, node);
    if (node.is_type<g::Minus>()) return withOperands({Op::Negate}, node);
    if (node.is_type<g::Not>()) return withOperands({Op::Not}, node);
    if (node.is_type<g::TextLiteral>())
      return {.text = withoutQuotes(node.string_view()), .constant = Value::ofText({})};
    if (node.is_type<g::NullLiteral>()) return {};
    if (!node.is_type<g::NumberLiteral>())
      return {.constant = Value::ofFlag(node.is_type<g::TrueLiteral>())};
    const std::optional<Number> number = Number::parse(node.string_view());
    if (!number) fail("has too large a number", node.begin().byte);
    return {.constant = Value::ofNumber(*number)};
  }

 private:
  [[nodiscard]] Expression withOperands(Expression made, const Syntax& node) const {
    for (const std::unique_ptr<Syntax>& child : node.children) {
      if (child->is_type<g::Operator<'*', '/'>>() || child->is_type<g::Operator<'+', '-'>>() ||
          child->is_type<g::Comparator>()) {
        made.text += child->string_view();
      } else if (!child->is_type<g::Negation>() && !child->is_type<g::FunctionName>()) {
        made.operands.push_back(compile(*child));
      }
    }
    return made;
  }

  [[nodiscard]] Expression field(const Syntax& path) const {
    std::string name;
    for (const std::unique_ptr<Syntax>& step : path.children) {
      if (!name.empty() && !step->is_type<g::Index>()) name += '.';
      name += step->is_type<g::QuotedName>() ? withoutQuotes(step->string_view()) : step->string();
    }
    if (name.empty()) fail(g::kExpected<g::Name>, path.begin().byte);
    return {.op = Op::Field, .field = bind_ ? bind_(name) : 0};
  }

  [[nodiscard]] Expression call(const Syntax& node) const {
    const std::string name = absl::AsciiStrToLower(node.children.front()->string());
    const auto* function = std::ranges::find(kFunctions, name, &Function::name);
    if (function == kFunctions.end()) {
      fail("calls none of coalesce, nullif, lower, upper, trim, abs, round and substr",
           node.begin().byte);
    }
    Expression made = withOperands({function->op}, node);
    if (made.operands.size() < function->fewest || made.operands.size() > function->most) {
      fail(fmt::format("needs the arguments of {}", function->usage), node.begin().byte);
    }
    return made;
  }

  [[nodiscard]] Expression predicate(const Syntax& node) const {
    Expression made = compile(*node.children.front());
    for (const std::unique_ptr<Syntax>& tail : std::span(node.children).subspan(1)) {
      Op op = Op::IsNull;
      if (tail->is_type<g::CompareTail>()) op = Op::Compare;
      if (tail->is_type<g::InTail>()) op = Op::In;
      if (tail->is_type<g::LikeTail>()) op = Op::Like;
      if (tail->is_type<g::BetweenTail>()) op = Op::Between;
      made = withOperands(applied(op, std::move(made)), *tail);
      if (!tail->children.empty() && tail->children.front()->is_type<g::Negation>())
        made = applied(Op::Not, std::move(made));
    }
    return made;
  }

  std::string_view text_;
  const FieldBinder& bind_;
};

}  // namespace

Expression parseExpression(std::string_view text, const FieldBinder& bind) {
  const Compiler compiler(text, bind);
  return compiler.compile(*compiler.parse<g::WholeExpression>()->children.front());
}

Aggregation parseAggregation(std::string_view text, const FieldBinder& bind) {
  constexpr std::array<std::string_view, 6> kByAggregate{"count", "", "sum", "min", "max", "avg"};
  const Compiler compiler(text, bind);
  const std::unique_ptr<Syntax> root = compiler.parse<g::WholeAggregation>();
  const Syntax& name = *root->children.front();
  const auto* function = std::ranges::find(kByAggregate, absl::AsciiStrToLower(name.string()));
  if (function == kByAggregate.end())
    compiler.fail(g::kExpected<g::AggregateCall>, name.begin().byte);
  Aggregation made{static_cast<Aggregate>(function - kByAggregate.begin())};
  for (const std::unique_ptr<Syntax>& part : std::span(root->children).subspan(1)) {
    if (part->is_type<g::Where>()) {
      made.filter = compiler.compile(*part->children.front());
    } else if (!part->is_type<g::Star>() && !part->is_type<g::Distinct>()) {
      made.argument = compiler.compile(*part);
    } else if (made.function != Aggregate::Count) {
      compiler.fail("needs a value, as only count takes * or DISTINCT,", part->begin().byte);
    } else if (part->is_type<g::Distinct>()) {
      made.function = Aggregate::CountDistinct;
    }
  }
  return made;
}

std::string spellField(const std::string& name) {
  peg::memory_input input(name, "");
  const bool isBare = peg::parse<peg::seq<peg::not_at<peg::sor<peg::digit, g::Reserved>>,
                                          peg::list<g::BareName, peg::one<'.'>>, peg::eof>>(input);
  return isBare ? name : '"' + absl::StrReplaceAll(name, {{"\"", "\"\""}}) + '"';
}

std::string spellText(std::string_view text) {
  return '\'' + absl::StrReplaceAll(std::string(text), {{"'", "''"}}) + '\'';
}

}  // namespace tidemark
