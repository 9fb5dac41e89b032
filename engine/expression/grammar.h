#pragma once

#include <tao/pegtl.hpp>

namespace tidemark::grammar {

using namespace tao::pegtl;  // NOLINT(google-build-using-namespace): a grammar is all such names

// Each token takes the spaces after it, so that an error points at the next token.
template <class... Rules>
struct Token : seq<Rules..., star<space>> {};
template <char Mark>
struct Symbol : Token<one<Mark>> {};

struct NameStart
    : sor<alpha, one<'_', '$', '@'>, utf8::range<0xC0, 0x1FFF>, utf8::range<0x3040, 0x10FFFF>> {};
struct NamePart : sor<NameStart, digit> {};
template <class Word>
struct Keyword : Token<Word, not_at<sor<NamePart, one<'.', '['>>>> {};
#define TIDEMARK_KEYWORD(word) Keyword<TAO_PEGTL_ISTRING(word)>
struct KwAnd : TIDEMARK_KEYWORD("and") {};
struct KwBetween : TIDEMARK_KEYWORD("between") {};
struct KwCase : TIDEMARK_KEYWORD("case") {};
struct KwDistinct : TIDEMARK_KEYWORD("distinct") {};
struct KwElse : TIDEMARK_KEYWORD("else") {};
struct KwEnd : TIDEMARK_KEYWORD("end") {};
struct KwFalse : TIDEMARK_KEYWORD("false") {};
struct KwFilter : TIDEMARK_KEYWORD("filter") {};
struct KwIn : TIDEMARK_KEYWORD("in") {};
struct KwIs : TIDEMARK_KEYWORD("is") {};
struct KwLike : TIDEMARK_KEYWORD("like") {};
struct KwNot : TIDEMARK_KEYWORD("not") {};
struct KwNull : TIDEMARK_KEYWORD("null") {};
struct KwOr : TIDEMARK_KEYWORD("or") {};
struct KwThen : TIDEMARK_KEYWORD("then") {};
struct KwTrue : TIDEMARK_KEYWORD("true") {};
struct KwWhen : TIDEMARK_KEYWORD("when") {};
struct KwWhere : TIDEMARK_KEYWORD("where") {};
#undef TIDEMARK_KEYWORD
struct Reserved : sor<KwAnd, KwBetween, KwCase, KwDistinct, KwElse, KwEnd, KwFalse, KwIn, KwIs,
                      KwLike, KwNot, KwNull, KwOr, KwThen, KwTrue, KwWhen> {};

template <char Quote>
struct Quoted : seq<one<Quote>, star<sor<two<Quote>, not_one<Quote>>>, must<one<Quote>>> {};
struct TextLiteral : Quoted<'\''> {};
struct NumberLiteral
    : seq<sor<seq<plus<digit>, opt<one<'.'>, star<digit>>>, seq<one<'.'>, plus<digit>>>,
          opt<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>>, not_at<NamePart>> {};
struct NullLiteral : KwNull {};
struct TrueLiteral : KwTrue {};
struct FalseLiteral : KwFalse {};

struct BareName : plus<NamePart> {};
struct QuotedName : Quoted<'"'> {};
struct Name : sor<BareName, QuotedName> {};
struct Index : seq<one<'['>, must<plus<digit>, one<']'>>> {};
struct Path : seq<not_at<sor<digit, Reserved>>, Name, star<sor<if_must<one<'.'>, Name>, Index>>> {};

struct Disjunction;
// The parser's depth is limited at these.
struct Nested : seq<Disjunction> {};
struct NestedSigned;
struct NestedNegatable;

struct Arguments : if_must<Symbol<'('>, Nested, star_must<Symbol<','>, Nested>, Symbol<')'>> {};
struct FunctionName : identifier {};
struct Call : seq<not_at<Reserved>, Token<FunctionName>, Arguments> {};
struct Case : if_must<KwCase, KwWhen, Nested, KwThen, Nested,
                      star_must<KwWhen, Nested, KwThen, Nested>, opt_must<KwElse, Nested>, KwEnd> {
};
struct Primary
    : sor<Token<NumberLiteral>, Token<TextLiteral>, NullLiteral, TrueLiteral, FalseLiteral, Case,
          if_must<Symbol<'('>, Nested, Symbol<')'>>, Call, Token<Path>> {};
struct Minus : if_must<Symbol<'-'>, NestedSigned> {};
struct Signed : sor<Minus, Primary> {};
struct NestedSigned : seq<Signed> {};

template <char... Marks>
struct Operator : one<Marks...> {};
struct Product : list_must<Signed, Token<Operator<'*', '/'>>> {};
struct Sum : list_must<Product, Token<Operator<'+', '-'>>> {};
struct Concatenation : list_must<Sum, Token<two<'|'>>> {};

struct Comparator : sor<string<'<', '>'>, string<'!', '='>, string<'<', '='>, string<'>', '='>,
                        one<'=', '<', '>'>> {};
struct Negation : KwNot {};
struct CompareTail : if_must<Token<Comparator>, Concatenation> {};
struct InTail : seq<opt<Negation>, if_must<KwIn, Arguments>> {};
struct LikeTail : seq<opt<Negation>, if_must<KwLike, Concatenation>> {};
struct BetweenTail : seq<opt<Negation>, if_must<KwBetween, Concatenation, KwAnd, Concatenation>> {};
struct IsNullTail : if_must<KwIs, opt<Negation>, KwNull> {};
struct Predicate
    : seq<Concatenation, opt<sor<CompareTail, InTail, LikeTail, BetweenTail>>, opt<IsNullTail>> {};

struct Not : if_must<KwNot, NestedNegatable> {};
struct Negatable : sor<Not, Predicate> {};
struct NestedNegatable : seq<Negatable> {};
struct Conjunction : list_must<Negatable, KwAnd> {};
struct Disjunction : list_must<Conjunction, KwOr> {};
struct WholeExpression : must<star<space>, Nested, eof> {};

struct Star : Symbol<'*'> {};
struct Distinct : KwDistinct {};
struct Aggregated : sor<Star, seq<opt<Distinct>, Nested>> {};
struct Where : if_must<KwFilter, Symbol<'('>, KwWhere, Nested, Symbol<')'>> {};
struct AggregateCall : seq<Token<FunctionName>, Symbol<'('>> {};
struct WholeAggregation
    : must<star<space>, AggregateCall, Aggregated, Symbol<')'>, opt<Where>, eof> {};

// What a rule that must match stands for, in an error.
template <class Rule>
inline constexpr const char* kExpected = "needs a value";
template <>
inline constexpr const char* kExpected<eof> = "needs an operator or its end";
template <>
inline constexpr const char* kExpected<Symbol<'('>> = "needs \"(\"";
template <>
inline constexpr const char* kExpected<Arguments> = "needs \"(\"";
template <>
inline constexpr const char* kExpected<Symbol<')'>> = "needs \")\"";
template <>
inline constexpr const char* kExpected<one<']'>> = "needs \"]\"";
template <>
inline constexpr const char* kExpected<one<'\''>> = "needs a closing quote";
template <>
inline constexpr const char* kExpected<one<'"'>> = "needs a closing quote";
template <>
inline constexpr const char* kExpected<plus<digit>> = "needs an index, counted from 0,";
template <>
inline constexpr const char* kExpected<Name> = "needs a field's name";
template <>
inline constexpr const char* kExpected<KwAnd> = "needs AND";
template <>
inline constexpr const char* kExpected<KwEnd> = "needs END";
template <>
inline constexpr const char* kExpected<KwNull> = "needs NULL";
template <>
inline constexpr const char* kExpected<KwThen> = "needs THEN";
template <>
inline constexpr const char* kExpected<KwWhen> = "needs WHEN";
template <>
inline constexpr const char* kExpected<KwWhere> = "needs WHERE";
template <>
inline constexpr const char* kExpected<AggregateCall> = "needs count(, sum(, min(, max( or avg(";

}  // namespace tidemark::grammar
