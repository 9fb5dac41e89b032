#include "engine/decisions/shortening.h"

#include "engine/base/text.h"
#include "engine/store/catalog.h"
#include "engine/store/results/revision_table.h"

namespace tidemark {

std::string describeShortening(Database& db, const Pipeline& wanted) {
  const Health health = storedHealth(db);
  if (!health.watermark) return {};
  std::string text;
  const auto describe = [&](Time frontier, Duration span, std::string_view effect) {
    const Time moved = *health.watermark - span;
    if (moved <= frontier) return;
    std::int64_t results = 0;
    visitResults(db, {.windows = {frontier, moved}}, {}, {}, [&](const Result& result) {
      results += result.latest.windowKey.window.to <= moved ? 1 : 0;
    });
    if (results == 0) return;
    text += fmt::format("That {}, up to {} UTC. ",
                        fmt::format(fmt::runtime(effect), countOf(results, "result")),
                        describeTime(alignDown(moved, std::chrono::seconds(1))));
  };
  const Frontiers& frontiers = health.frontiers;
  describe(frontiers.closed, wanted.lateness.allowed, "closes {}");
  describe(frontiers.cutoff, wanted.lateness.cutoff,
           "settles {}, which only an approval can then change");
  if (wanted.retention) {
    describe(frontiers.expired, *wanted.retention,
             "deletes for good the raw records and ids of {}");
  }
  return std::string(trimmed(text));
}

}  // namespace tidemark
