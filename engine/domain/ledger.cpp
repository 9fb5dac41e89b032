#include "engine/domain/ledger.h"

#include "engine/base/text.h"

namespace tidemark {

std::string describeHold(const Hold& hold, const Pipeline& pipeline) {
  if (!hold.clock) return "It came before any record with a plausible time had set the clock.";
  if (hold.reason == Reason::Future) {
    return fmt::format("Its event time was {} ahead of the clock; the limit is {}.",
                       describeDuration(hold.ahead),
                       describeDuration(pipeline.watermark.maxFuture));
  }
  if (hold.reason == Reason::Conflict) return "Its id was seen before, with another key or amount.";
  if (hold.sinceEnd <= Duration::zero())
    return "Its window had closed when an earlier input ended.";
  std::string_view what = "had closed";
  if (hold.reason == Reason::PastCutoff) what = "was past the cutoff";
  if (hold.reason == Reason::Expired) what = "had expired";
  if (pipeline.window.gap) {
    return fmt::format("It came {} after its event time, which no open session held and which {}.",
                       describeDuration(hold.sinceEnd + Duration(1)), what);
  }
  return fmt::format("Its {} had ended {} earlier, and {}.",
                     pipeline.window.slide ? "earliest window" : "window",
                     describeDuration(hold.sinceEnd), what);
}

bool needsAppliedEvents(const Pipeline& pipeline) {
  const auto isExtreme = [](const Measure& measure) {
    return Accumulator{measure.function}.isExtreme();
  };
  return pipeline.window.gap || pipeline.countsAnyDistinct() ||
         std::ranges::any_of(pipeline.measures, isExtreme);
}

}  // namespace tidemark
