#include "engine/base/text_search.h"

#include <bit>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace tidemark {

std::size_t findText(std::string_view text, std::string_view wanted, std::size_t from) {
#ifdef __SSE2__
  // Sixteen places at once. Only those where three of the bytes fit are compared whole.
  constexpr std::size_t kLanes = sizeof(__m128i);
  if (wanted.empty()) return text.find(wanted, from);
  const std::size_t middle = wanted.size() / 2;
  const __m128i firstByte = _mm_set1_epi8(wanted.front());
  const __m128i middleByte = _mm_set1_epi8(wanted[middle]);
  const __m128i lastByte = _mm_set1_epi8(wanted.back());
  const auto fits = [&](std::size_t index, __m128i byte) {
    const auto* bytes = reinterpret_cast<const __m128i*>(text.data() + from + index);
    return _mm_cmpeq_epi8(_mm_loadu_si128(bytes), byte);
  };
  for (; from + wanted.size() + kLanes <= text.size(); from += kLanes) {
    const __m128i ends = _mm_and_si128(fits(0, firstByte), fits(wanted.size() - 1, lastByte));
    unsigned places = _mm_movemask_epi8(_mm_and_si128(ends, fits(middle, middleByte)));
    for (; places != 0; places &= places - 1) {
      const std::size_t at = from + std::countr_zero(places);
      if (text.substr(at).starts_with(wanted)) return at;
    }
  }
#endif
  return text.find(wanted, from);
}

}  // namespace tidemark
