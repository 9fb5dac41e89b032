#include "tests/windowing/simulation.h"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>

#include "engine/config/pipeline_file.h"

namespace tidemark::test {
namespace {

class RandomSettings {
 public:
  RandomSettings(Duration unit, Random& dice) : unit_(unit), dice_(dice) {}

  Lines all(WindowType type) {
    add("window.type", nameOf(type));
    if (type == WindowType::Session) {
      const std::int64_t gap = between("window.gap", 1, 10);
      if (!dice_.oneIn(4)) between("window.max_length", gap, 40);
    } else {
      const std::int64_t size = between("window.size", 1, 12);
      if (type == WindowType::Sliding) between("window.slide", 1 + size / 6, size);
    }
    if (dice_.oneIn(2)) add("fields.distinct", "user");
    add("fields.filter", "type IS NULL");
    if (dice_.oneIn(2)) std::ranges::copy(simulatedMeasures(), std::back_inserter(settings_));
    if (!dice_.oneIn(4)) between("emit.early_every", 1, 5);
    between("emit.correction_every", 1, 5);
    add("emit.max_corrections", std::to_string(dice_.below(4)));
    return changeable();
  }

  Lines changeable() {
    between("watermark.out_of_orderness", 0, 4);
    between("watermark.idle_timeout", 1, 20);
    between("watermark.max_future", 1, 6);
    between("watermark.max_lag", 1, 30);
    add("watermark.when_all_idle", dice_.oneIn(3) ? "advance" : "hold");
    const std::int64_t allowed = between("lateness.allowed", 0, 12);
    const std::int64_t cutoff = between("lateness.cutoff", allowed, allowed + 30);
    offOrBetween("store.retention", cutoff + 1, cutoff + 20);
    offOrBetween("recompute.every", 1, 40);
    offOrBetween("fields.remember_ids", allowed, allowed + 50, "auto");
    return settings_;
  }

 private:
  void add(std::string_view key, std::string_view value) {
    settings_.push_back(fmt::format("{}={}", key, value));
  }
  std::int64_t between(std::string_view key, std::int64_t least, std::int64_t most) {
    const std::int64_t units = least + dice_.below(most - least + 1);
    add(key, formatDuration(units * unit_));
    return units;
  }
  void offOrBetween(std::string_view key, std::int64_t least, std::int64_t most,
                    std::string_view off = "off") {
    if (dice_.oneIn(2)) return add(key, off);
    between(key, least, most);
  }

  Duration unit_;
  Random& dice_;
  Lines settings_;
};

std::string spellSettings(const Lines& settings) {
  std::string text;
  for (const std::string& setting : settings) text += fmt::format("\"{}\", ", setting);
  return "{" + text + "}";
}

template <class Items>
auto anyOf(const Items& items, Random& dice) {
  return *std::next(items.begin(), dice.below(std::ssize(items)));
}

Lines changesBetween(Values before, Values after) {
  for (const auto& [windowKey, totals] : before) after.try_emplace(windowKey);
  Lines lines;
  for (const auto& [windowKey, totals] : after) {
    if (before[windowKey] != totals)
      lines.push_back(spell(ResultChange{windowKey, before[windowKey], totals}));
  }
  return lines;
}

std::string spellEvent(const Event& event) {
  if (event.kind == Event::Kind::Garbage) return "{.kind = Event::Kind::Garbage}";
  return fmt::format(R"({{"{}", "{}", {}, "{}", "{}", "{}"{}}})", event.id,
                     spell(event.happened.time), event.amount, event.key, event.user,
                     event.partition,
                     event.kind == Event::Kind::Heartbeat ? ", Event::Kind::Heartbeat"
                     : event.kind == Event::Kind::View    ? ", Event::Kind::View"
                                                          : "");
}

}  // namespace

Simulation::Simulation(WindowType type, std::uint64_t seed, std::ostream& story)
    : story_(story),
      setup_(seed),
      unit_(setup_.oneIn(2) ? 1 : 20'000),
      settings_(RandomSettings(unit_, setup_).all(type)),
      partitions_(setup_.below(4)),
      run_(settings_),
      twin_(settings_),
      reference_(withOverrides(Pipeline(), plainSettingsAnd(settings_)), unit_) {
  story_ << "Driver run(" << spellSettings(settings_) << ");\n";
}

void Simulation::step(std::uint64_t seed) {
  Random dice(seed);
  const std::int64_t roll = dice.below(100);
  if (roll < 75) {
    clock_ += unit_ * (dice.oneIn(25) ? dice.below(40) : dice.below(3));
    send(someRecord(dice));
  } else if (roll < 84) {
    interrupt(dice);
  } else if (roll < 88) {
    excludeOrRestore(dice);
  } else if (roll < 98) {
    review(dice);
  } else if (roll < 99) {
    change(RandomSettings(unit_, dice).changeable());
  } else {
    endInput();
  }
}

void Simulation::finish() {
  endInput();
  checkState(run_, reference_);
  const std::vector<Revision> revisions = run_.revisions();
  checkRevisions(revisions, reference_);
  requireSame("findings of verify and reconcile", run_.faults(), {});
  requireSame("revisions after restarts", run_.news(), twin_.news());
  if (revisions != twin_.revisions()) throw std::runtime_error("Restarts reordered the revisions.");
}

Event Simulation::newEvent(Random& dice) {
  const std::int64_t delay = dice.oneIn(3) ? dice.below(50) : dice.below(8) - 1;
  return {.id = fmt::format("e{}", dice.below(1'000'000'000)),
          .happened = clock_ - delay * unit_,
          .amount = static_cast<int>(dice.below(1000)) - 100,
          .key = dice.oneIn(4) ? "b" : "a",
          .user = dice.oneIn(6) ? "" : fmt::format("u{}", dice.below(4)),
          .partition = partitions_ == 0 ? "" : std::to_string(dice.below(partitions_))};
}

Event Simulation::someRecord(Random& dice) {
  Event event = newEvent(dice);
  const std::int64_t roll = dice.below(20);
  if (roll == 0) {
    event.kind = Event::Kind::Garbage;
  } else if (roll == 1) {
    event.kind = Event::Kind::Heartbeat;
    event.happened = std::min(event.happened.time, clock_);
  } else if (roll == 2) {
    event.happened = clock_ + dice.below(15) * unit_;
  } else if (roll == 6) {
    event.kind = Event::Kind::View;
    event.happened = clock_ + (dice.below(15) - 7) * unit_;
  } else if (roll < 5 && !sent_.empty()) {
    event = anyOf(sent_, dice);
    if (dice.oneIn(3)) event.amount += 1;
    return event;
  } else if ((roll == 5 || roll == 7) && !sent_.empty()) {
    // A retry with a new time.
    const Moment restamped = event.happened;
    event = anyOf(sent_, dice);
    event.happened = restamped;
  }
  if (event.kind == Event::Kind::Order) sent_.push_back(event);
  return event;
}

void Simulation::send(const Event& event) {
  story_ << fmt::format("run.at(\"{}\").receive({});\n", spell(clock_), spellEvent(event));
  run_.at(clock_).send(event);
  twin_.at(clock_).send(event);
  reference_.receive(event, clock_);
}

void Simulation::endInput() {
  story_ << "run.endInput();\n";
  run_.endInput();
  twin_.endInput();
  reference_.endInput();
}

void Simulation::change(const Lines& settings) {
  story_ << "run.change(" << spellSettings(settings) << ");\n";
  run_.change(settings);
  twin_.change(settings);
  reference_.change(withOverrides(reference_.pipeline(), settings));
}

void Simulation::interrupt(Random& dice) {
  const std::int64_t roll = dice.below(8);
  if (roll < 2) {
    story_ << "run.crash();\n";
    run_.crash();
  } else if (roll < 5) {
    story_ << "run.stop();\n";
    run_.stop();
  } else if (roll < 7) {
    checkState(run_, reference_);
  } else {
    story_ << "run.faults();\n";
    requireSame("findings of verify and reconcile", run_.faults(), {});
  }
}

void Simulation::review(Random& dice) {
  if (reference_.entries().empty()) return;
  const auto index = static_cast<std::size_t>(dice.below(std::ssize(reference_.entries())));
  const Reference::Held held = reference_.entries()[index];
  const std::vector<EntryId> named{static_cast<EntryId>(index) + 1};
  const bool pending = held.status == EntryStatus::Pending;
  const std::int64_t roll = dice.below(6);
  // An undo is refused where the values that a distinct count would need are deleted.
  const bool valuesDeleted =
      reference_.pipeline().countsAnyDistinct() &&
      std::ranges::any_of(reference_.entries(), [&](const Reference::Held& other) {
        return other.decision == held.decision && reference_.isExpired(other.event);
      });
  if (held.decision != 0 && !ofExclusions_.contains(held.decision) && !valuesDeleted && roll < 4) {
    decide({.action = Action::Undo, .undoes = held.decision},
           [&](AuditId id) { reference_.undo(held.decision, id); });
  } else if (pending && roll == 0) {
    decide({.action = Action::Reject, .entries = named},
           [&](AuditId id) { reference_.reject(index, id); });
  } else if (pending && !held.ownsId && held.reason != Reason::Expired && roll < 3) {
    Event corrected = newEvent(dice);
    corrected.happened = std::min(corrected.happened.time, clock_);
    decide({.action = Action::Amend, .entries = named, .payload = payloadOf(corrected)},
           [&](AuditId id) { reference_.amend(index, corrected, id); });
  } else if (dice.oneIn(3)) {
    decide({.action = Action::Recompute}, [&](AuditId id) { reference_.recompute(id); });
  } else if (dice.oneIn(2)) {
    decide({.action = Action::Approve}, [&](AuditId id) { reference_.approveAll(id); });
  } else {
    decide({.action = Action::CutoffApprove}, [&](AuditId id) { reference_.approveProposals(id); });
  }
}

void Simulation::excludeOrRestore(Random& dice) {
  if (!reference_.excluded().empty() && dice.oneIn(3)) {
    const Decision undo{.action = Action::Undo, .undoes = anyOf(reference_.excluded(), dice).first};
    if (isRefused(undo)) return;
    return decide(undo, [&](AuditId id) {
      ofExclusions_.insert(id);
      reference_.undo(undo.undoes, id);
    });
  }
  const std::vector<Event> counted = reference_.counted();
  if (counted.empty()) return;
  const std::string event = anyOf(counted, dice).id;
  // An id that was forgotten may be counted twice, and the first record may have been deleted.
  if (reference_.hasExpiredAny() && std::ranges::count(counted, event, &Event::id) > 1) return;
  const Decision exclusion{.action = Action::Exclude, .eventIds = {event}};
  if (isRefused(exclusion)) return;
  decide(exclusion, [&](AuditId id) {
    ofExclusions_.insert(id);
    reference_.exclude(event, id);
  });
}

bool Simulation::isRefused(const Decision& exclusion) try {
  story_ << "run.stop();\n";
  run_.stop();
  std::ignore = run_.client().preview(exclusion);
  return false;
} catch (const Refusal& refusal) {
  const std::string why = refusal.what();
  if ((reference_.pipeline().window.gap && absl::StrContains(why, "still open")) ||
      (reference_.hasExpiredAny() && absl::StrContains(why, "has expired")))
    return true;
  throw;
}

void Simulation::decide(Decision decision, const std::function<void(AuditId)>& expect) {
  story_ << fmt::format("run.decide({});  // {} {}\n", nameOf(decision.action),
                        decision.entries.empty() ? decision.undoes : decision.entries[0],
                        decision.eventIds.empty() ? decision.payload : decision.eventIds[0]);
  run_.stop();
  checkState(run_, reference_);
  const Preview preview = run_.client().preview(decision);
  decision.expect = preview.token;
  const AuditRecord receipt = run_.decide(decision);
  twin_.decide(decision);
  const Values before = reference_.values();
  expect(receipt.id);
  checkState(run_, reference_);
  const Lines expected = changesBetween(before, reference_.values());
  requireSame("previewed changes", spell(preview.changes), expected);
  requireSame("audited changes", spell(run_.client().changesOf(receipt.id)), expected);
  requireSame("effects", {describeEffect(receipt.effect)}, {describeEffect(preview.effect)});
}

}  // namespace tidemark::test
