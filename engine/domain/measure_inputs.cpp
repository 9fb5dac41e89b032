#include "engine/domain/measure_inputs.h"

#include <array>
#include <bit>

namespace tidemark {

namespace {

constexpr int kHasValue = 0x40;
constexpr std::size_t kValueBytes = 16;
static_assert(sizeof(Decimal) == kValueBytes && sizeof(Hash128) == kValueBytes);

struct MeasureInput {
  Aggregate function;
  bool hasValue;
  std::string_view bytes;

  template <class Value>
  [[nodiscard]] Value as() const {
    std::array<char, kValueBytes> copy{};
    bytes.copy(copy.data(), copy.size());
    return std::bit_cast<Value>(copy);
  }
};

MeasureInput takeInput(std::string_view& inputs) {
  const auto function = static_cast<Aggregate>(inputs[0] & (kHasValue - 1));
  const bool hasValue = (inputs[0] & kHasValue) != 0;
  const std::string_view bytes =
      inputs.substr(1, hasValue && function != Aggregate::Count ? kValueBytes : 0);
  inputs.remove_prefix(1 + bytes.size());
  return {function, hasValue, bytes};
}

void appendValue(std::string& inputs, Aggregate function, const void* value, std::size_t size) {
  inputs += static_cast<char>(static_cast<int>(function) | kHasValue);
  inputs.append(static_cast<const char*>(value), size);
}

}  // namespace

void appendNullInput(std::string& inputs, Aggregate function) {
  inputs += static_cast<char>(function);
}

void appendCountInput(std::string& inputs) {
  appendValue(inputs, Aggregate::Count, "", 0);
}

void appendNumberInput(std::string& inputs, Aggregate function, Decimal value) {
  appendValue(inputs, function, &value, kValueBytes);
}

void appendDistinctInput(std::string& inputs, Hash128 value) {
  appendValue(inputs, Aggregate::CountDistinct, &value, kValueBytes);
}

void readEventTotals(std::optional<Decimal> amount, std::string_view inputs, CountedAs countedAs,
                     Totals& totals) {
  totals.count = 1;
  totals.sum = amount.value_or(Decimal());
  totals.measures.clear();
  while (!inputs.empty()) {
    const MeasureInput input = takeInput(inputs);
    Accumulator& state = totals.measures.emplace_back();
    if (!input.hasValue || input.function == Aggregate::CountDistinct) continue;
    state = {input.function, 1, input.as<Decimal>()};
    if (state.isExtreme() && countedAs == CountedAs::Record) state.ofRecords = state.value;
  }
}

std::optional<Hash128> distinctInput(std::string_view inputs, DistinctId measure) {
  for (; !inputs.empty(); --measure) {
    const MeasureInput input = takeInput(inputs);
    if (measure == 0 && input.hasValue) return input.as<Hash128>();
  }
  return std::nullopt;
}

}  // namespace tidemark
