#include "engine/sink/table_layout.h"

#include <algorithm>
#include <array>

#include "engine/base/hash.h"
#include "engine/base/time_text.h"
#include "engine/sink/postgres.h"

namespace tidemark {

TableLayout::TableLayout(const Pipeline& pipeline)
    : pipeline_(pipeline),
      columns_{{"metric", "text"},
               {"window_start", "timestamptz"},
               {"window_end", "timestamptz"},
               {"key_hash", "uuid"},
               {"count", "bigint"},
               {"sum", "numeric"},
               {"distinct_count", "bigint"},
               {"state", "text"},
               {"generation", "bigint"},
               {"revision", "bigint"}} {
  for (const Measure& measure : pipeline.measures)
    columns_.push_back({freeName(measure.name, "measure_"),
                        isCount(measure.function) ? "bigint" : "numeric", false});
  for (const std::string& field : pipeline.fields.keys)
    columns_.push_back({freeName(field, "key_"), "text", false});
}

std::string TableLayout::freeName(std::string_view wanted, std::string_view prefix) const {
  constexpr std::array<std::string_view, 7> kReserved{"",         "cmax", "cmin", "ctid",
                                                      "tableoid", "xmax", "xmin"};
  constexpr std::size_t kLongest = 63;
  constexpr std::size_t kKeptOfLong = 54;
  for (std::string name = asPostgresText(wanted);; name.insert(0, prefix)) {
    // PostgreSQL would cut it, and two long names might become one.
    if (name.size() > kLongest) {
      std::size_t kept = kKeptOfLong;
      while ((name[kept] & 0xC0) == 0x80) --kept;  // not inside a character
      name = fmt::format("{}_{:08x}", name.substr(0, kept), hash64(name) >> 32);
    }
    if (std::ranges::count(kReserved, name) + std::ranges::count(columns_, name, &Column::name) ==
        0)
      return name;
  }
}

std::vector<std::string> TableLayout::arraysOf(std::span<const Result> results,
                                               Generation generation) const {
  std::vector<PostgresArray> arrays(columns_.size());
  const std::string keyFields = makeKey(pipeline_.fields.keys);
  for (const auto& [revision, state] : results) {
    auto array = arrays.begin();
    const auto add = [&](std::optional<std::string_view> value) { (array++)->add(value); };
    const Totals& totals = revision.totals;
    const Hash128 hash = hash128(keyFields + revision.windowKey.key);
    add(asPostgresText(revision.metric));
    add(formatIso(revision.windowKey.window.from));
    add(formatIso(revision.windowKey.window.to));
    add(fmt::format("{:016x}{:016x}", hash.high, hash.low));
    add(std::to_string(totals.count));
    pipeline_.hasAmounts() ? add(totals.sum.toString()) : add(std::nullopt);
    pipeline_.hasDistinct() ? add(std::to_string(totals.distinct)) : add(std::nullopt);
    add(nameOf(state));
    add(std::to_string(generation));
    add(std::to_string(revision.number));
    for (std::size_t at = 0; const Measure& measure : pipeline_.measures)
      add(measureText(measure, totals.measure(at++)));
    for (const std::string& part : keyParts(revision.windowKey.key)) add(asPostgresText(part));
  }
  std::vector<std::string> texts(arrays.size());
  std::ranges::transform(arrays, texts.begin(), &PostgresArray::text);
  return texts;
}

}  // namespace tidemark
