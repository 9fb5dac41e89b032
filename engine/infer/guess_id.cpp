#include <absl/container/flat_hash_map.h>

#include "engine/infer/guess.h"
#include "engine/infer/name_hints.h"

namespace tidemark {
namespace {

constexpr std::string_view kEntityWords =
    "user customer cust client device sensor product item sku session account tenant store shop "
    "merchant vendor seller buyer visitor member driver employee parent location trace kunde*";
constexpr std::string_view kIdWords = "id uuid guid ulid no nr num number ref reference key hash";
constexpr std::string_view kCounterWords =
    "seq seqno sequence counter cnt fcnt line position index";

constexpr auto kIdHints = std::to_array<Hint>({
    {20, "event message msg record uuid guid"},
    {10, "order transaction txn payment request invoice trade ride trip click row"},
    {-100, kEntityWords},
});

class IdGuesser {
 public:
  IdGuesser(const SampledFields& columns, const SampledField* eventTime, const SampledField* amount)
      : columns_(columns), eventTime_(eventTime), amount_(amount) {}

  // A wrong id drops events as duplicates, so being unique in a sample is not enough.
  std::vector<const SampledField*> run(Guess& guess) const {
    const SampledField* single = bestOf(columns_, [&](const SampledField& column) {
      if (column.isCalled("event_id")) return kDefaultName;
      const bool isIdName =
          column.endsWithWord(kIdWords) ||
          column.endsWithWord("eventid orderid transactionid belegnr bestellnr rechnungsnr");
      const int points = (column.words.size() == 1 ? 25 : 10) + pointsOf(column, kIdHints);
      return isIdName && points > 0 && !column.hasFractions && identifies(column, column, 100)
                 ? points
                 : 0;
    });
    std::vector<const SampledField*> id = single != nullptr ? std::vector{single} : pairOfIds();
    guess.pipeline.fields.id.clear();
    for (const SampledField* column : id) guess.pipeline.fields.id.push_back(column->name());
    std::string& reason = guess.reasons["fields.id"];
    if (id.empty()) {
      reason = "No field tells one event from another, so nothing is taken for a duplicate.";
      return id;
    }
    const auto [copies, clashes] = repeatsOf(*id.front(), *id.back());
    reason = id.size() == 1 ? quotedName(*id[0]) + " tells"
                            : quotedName(*id[0]) + " and " + quotedName(*id[1]) + " together tell";
    reason += fmt::format(" one event from another. Of {} sampled, {} repeat an earlier one.",
                          countOf(static_cast<std::int64_t>(columns_.rows), "record"),
                          describeCount(static_cast<std::int64_t>(copies + clashes)));
    return id;
  }

 private:
  using Kind = FoundField::Kind;

  // Of the rows that repeat an earlier row's id: how many are copies of it, and how many are not.
  [[nodiscard]] std::pair<std::size_t, std::size_t> repeatsOf(const SampledField& a,
                                                              const SampledField& b) const {
    absl::flat_hash_map<std::pair<std::string_view, std::string_view>, std::size_t> firstRows;
    std::size_t copies = 0;
    std::size_t clashes = 0;
    for (std::size_t row = 0; row < columns_.rows; ++row) {
      if (a.values[row].empty() || b.values[row].empty()) continue;
      const auto [first, isNew] = firstRows.try_emplace({a.values[row], b.values[row]}, row);
      if (!isNew) ++(areCopies(first->second, row) ? copies : clashes);
    }
    return {copies, clashes};
  }

  // The lines of one order share its id and time, but not their product.
  [[nodiscard]] bool areCopies(std::size_t first, std::size_t row) const {
    return std::ranges::all_of(columns_.all, [&](const SampledField& column) {
      const bool mustAgree = &column == eventTime_ || &column == amount_ ||
                             column.hasWord("product item sku stock description quantity qty");
      return !mustAgree || column.values[first] == column.values[row];
    });
  }

  [[nodiscard]] bool identifies(const SampledField& a, const SampledField& b,
                                std::size_t oneClashIn) const {
    if (!a.isFull() || !b.isFull()) return false;
    const auto [copies, clashes] = repeatsOf(a, b);
    return clashes * oneClashIn < columns_.rows && copies * 2 < columns_.rows;
  }

  // A sender and its count of messages; or, as counts start again, the time and that count.
  [[nodiscard]] std::vector<const SampledField*> pairOfIds() const {
    constexpr std::size_t kMostTried = 8;
    std::vector<const SampledField*> owners;
    std::vector<const SampledField*> counters;
    for (const SampledField& column : columns_.all) {
      if (column.is(Kind::Timestamp) || column.hasFractions || column.field.different < 2) continue;
      const bool isId = column.endsWithWord(kIdWords);
      if (isId && owners.size() < kMostTried) owners.push_back(&column);
      const bool counts =
          column.hasWord(kCounterWords) || (isId && column.hasWord("message msg event"));
      if (counts && column.is(Kind::Number) && counters.size() < kMostTried)
        counters.push_back(&column);
    }
    if (eventTime_ != nullptr) owners.push_back(eventTime_);
    for (const SampledField* owner : owners) {
      for (const SampledField* counter : counters) {
        if (owner != counter && identifies(*owner, *counter, columns_.rows))
          return {owner, counter};
      }
    }
    return {};
  }

  const SampledFields& columns_;
  const SampledField* eventTime_;
  const SampledField* amount_;
};

}  // namespace

std::vector<const SampledField*> guessId(const SampledFields& columns,
                                         const SampledField* eventTime, const SampledField* amount,
                                         Guess& guess) {
  return IdGuesser(columns, eventTime, amount).run(guess);
}

}  // namespace tidemark
