#include <fmt/core.h>

#include "engine/advisor/advisor.h"
#include "engine/advisor/recommendation.h"
#include "engine/config/pipeline_file.h"
#include "engine/demo/random.h"
#include "engine/runtime/local_client.h"
#include "tests/support/engine/driver.h"
#include "tests/support/property.h"

namespace tidemark::test {
namespace {

// Traffic in which everything that depends on the waits happens: stragglers, copies with new times
// and amounts, idle partitions, heartbeats that run ahead, and inputs that end.
class UnrulyTraffic {
 public:
  UnrulyTraffic(WindowType type, std::uint64_t seed)
      : dice_(seed),
        // A millisecond meets every boundary. Sessions file their ids by the minute.
        unit_(dice_.oneIn(3) ? 1 : 15'000),
        recomputes_(dice_.oneIn(2)) {
    chooseSettings(type);
    Time clock = Moment("10:00").time;
    for (int left = 160; left > 0; --left) {
      clock += units(dice_.oneIn(15) ? 25 : 2);
      arrivals_.push_back({clock, someRecord(clock), dice_.oneIn(70)});
    }
  }

  [[nodiscard]] bool recomputes() const { return recomputes_; }
  [[nodiscard]] const Lines& settings() const { return settings_; }
  [[nodiscard]] WaitGrid grid() const {
    return {{unit_ * 0, unit_ * 3}, {unit_ * 0, unit_ * 5, unit_ * 30}};
  }

  [[nodiscard]] Lines settingsWith(LatenessChoice choice) const {
    Lines all = settings_;
    all.push_back("watermark.out_of_orderness=" + formatDuration(choice.outOfOrderness));
    all.push_back("lateness.allowed=" + formatDuration(choice.allowed));
    all.push_back("lateness.cutoff=" + formatDuration(std::max(choice.allowed, unit_ * 12)));
    all.push_back("store.retention=" + formatDuration(std::max(choice.allowed, unit_ * 24)));
    return all;
  }

  void playInto(Driver& run) const {
    for (const Arrival& arrival : arrivals_) {
      run.at(arrival.clock).send(arrival.event);
      if (arrival.endsInput) run.endInput();
    }
  }

 private:
  struct Arrival {
    Time clock;
    Event event;
    bool endsInput = false;
  };

  Duration units(std::int64_t most) { return unit_ * dice_.below(most + 1); }

  void chooseSettings(WindowType type) {
    const auto set = [this](std::string_view key, Duration value) {
      settings_.push_back(fmt::format("{}={}", key, formatDuration(value)));
    };
    settings_ = {
        fmt::format("window.type={}", nameOf(type)),
        fmt::format("emit.max_corrections={}", dice_.below(4)),
        dice_.oneIn(3) ? "watermark.when_all_idle=advance" : "watermark.when_all_idle=hold"};
    if (type == WindowType::Session) {
      set("window.gap", unit_ * 2 + units(6));
      set("window.max_length", unit_ * 60);
      // The advisor only estimates when the ids of sessions are forgotten.
      set("fields.remember_ids", std::chrono::hours(12));
    } else {
      set("window.size", unit_ * 4 + units(6));
    }
    if (type == WindowType::Sliding) set("window.slide", unit_ + units(2));
    set("watermark.idle_timeout", unit_ + units(12));
    set("watermark.max_future", unit_ * 6);
    set("watermark.max_lag", unit_ * 15);
    set("emit.correction_every", units(4));
    if (dice_.oneIn(2)) set("emit.early_every", unit_ * 3);
    if (recomputes_) set("recompute.every", unit_ * 20);
  }

  Event someRecord(Time clock) {
    Event event{.id = std::to_string(arrivals_.size()),
                .happened = clock - units(dice_.oneIn(3) ? 45 : 6),
                .amount = static_cast<int>(dice_.below(20)) - 4,
                .key = std::to_string(dice_.below(3))};
    if (dice_.oneIn(15)) event.happened = clock + units(9);
    if (dice_.oneIn(10))
      event.kind = dice_.oneIn(4) ? Event::Kind::Garbage : Event::Kind::Heartbeat;
    if (!arrivals_.empty() && dice_.oneIn(4)) {
      const std::int64_t back = dice_.below(std::min<std::int64_t>(std::ssize(arrivals_), 25));
      const Moment restamped = event.happened;
      event = arrivals_[arrivals_.size() - 1 - back].event;
      if (dice_.oneIn(2)) event.happened = restamped;
      if (dice_.oneIn(6)) ++event.amount;
      if (dice_.oneIn(6)) event.key = "0";
    }
    event.partition = std::to_string(dice_.below(2));
    return event;
  }

  Random dice_;
  Duration unit_;
  bool recomputes_;
  Lines settings_;
  std::vector<Arrival> arrivals_;
};

std::string spellFatesAndReasons(const FateCounts& fates, std::int64_t conflicts,
                                 std::int64_t expired, const Totals& tooLate,
                                 const Totals& pastCutoff) {
  return fmt::format(
      "on time {}, late {}, duplicate {}, heartbeat {}, quarantined {}, conflict {}, expired {}, "
      "too late {}, past the cutoff {}",
      fates.onTime, fates.late, fates.duplicate, fates.heartbeat, fates.quarantined, conflicts,
      expired, spell(tooLate), spell(pastCutoff));
}

std::string fatesForetold(const LatenessAnalysis& analysis, const Forecast& forecast) {
  return spellFatesAndReasons(analysis.fatesOf(forecast), forecast.conflicts,
                              forecast.expired.count,
                              {forecast.tooLate.count, forecast.tooLate.sum},
                              {forecast.pastCutoff.count, forecast.pastCutoff.sum});
}

std::string fatesMet(Driver& run) {
  std::map<Reason, Totals> held;
  run.client().entries({}, {}, {}, [&](const Entry& entry) {
    held[entry.reason] += {1, entry.amount.value_or(Decimal())};
  });
  return spellFatesAndReasons(run.health().activity.fates, held[Reason::Conflict].count,
                              held[Reason::Expired].count, held[Reason::TooLate],
                              held[Reason::PastCutoff]);
}

void checkForecasts(WindowType type) {
  checkProperty(8, [type] {
    const UnrulyTraffic traffic(
        type, *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
    // This store keeps all its records, for the advisor to read.
    Driver recorded(traffic.settings());
    traffic.playInto(recorded);
    recorded.commit();
    const Pipeline pipeline = withOverrides({}, plainSettingsAnd(traffic.settingsWith({})));
    const LatenessAnalysis analysis =
        LocalClient(recorded.store()).analyseLateness(pipeline, {traffic.grid()});
    RC_ASSERT(analysis.forecasts.size() == 6U);
    for (const Forecast& forecast : analysis.forecasts) {
      const Lines settings = traffic.settingsWith(forecast.choice);
      RC_LOG() << testing::PrintToString(settings) << '\n';
      Driver run(settings);
      traffic.playInto(run);
      RC_ASSERT(fatesForetold(analysis, forecast) == fatesMet(run));
      if (type == WindowType::Tumbling || (type == WindowType::Sliding && !traffic.recomputes())) {
        RC_ASSERT(forecast.corrections ==
                  std::ranges::count(run.revisions(), RevisionKind::Correction, &Revision::kind));
      }
    }
  });
}

TEST(Forecast, IsExactlyWhatARunOfTumblingWindowsDoes) {
  checkForecasts(WindowType::Tumbling);
}

TEST(Forecast, IsExactlyWhatARunOfSlidingWindowsDoes) {
  checkForecasts(WindowType::Sliding);
}

TEST(Forecast, IsExactlyWhatARunOfSessionsDoes) {
  checkForecasts(WindowType::Session);
}

}  // namespace
}  // namespace tidemark::test
