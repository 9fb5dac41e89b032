#include "tests/engine/simulation.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/model/pipeline_file.h"

namespace tidemark::test {
namespace {

Lines randomSettings(WindowType type, Duration unit, Random& dice) {
  Lines settings{fmt::format("window.type={}", nameOf(type))};
  const auto set = [&](std::string_view key, std::int64_t least, std::int64_t most) {
    const std::int64_t units = least + dice.below(most - least + 1);
    settings.push_back(fmt::format("{}={}", key, formatDuration(units * unit)));
    return units;
  };
  if (type == WindowType::Session) {
    const std::int64_t gap = set("window.gap", 1, 10);
    if (dice.oneIn(2)) set("window.max_length", gap, 40);
  } else {
    const std::int64_t size = set("window.size", 1, 12);
    if (type == WindowType::Sliding) set("window.slide", 1 + size / 6, size);
  }
  set("watermark.out_of_orderness", 0, 4);
  set("watermark.idle_timeout", 1, 20);
  set("watermark.max_future", 1, 6);
  set("watermark.max_lag", 1, 30);
  const std::int64_t allowed = set("lateness.allowed", 0, 12);
  set("lateness.cutoff", allowed, allowed + 30);
  set("emit.correction_every", 1, 5);
  settings.push_back(fmt::format("emit.max_corrections={}", dice.below(4)));
  if (!dice.oneIn(4)) set("emit.early_every", 1, 5);
  if (dice.oneIn(2)) set("recompute.every", 1, 40);
  if (dice.oneIn(3)) settings.emplace_back("watermark.when_all_idle=advance");
  return settings;
}

template <class Items>
auto anyOf(const Items& items, Random& dice) {
  return *std::next(items.begin(), dice.below(std::ssize(items)));
}

Lines changesBetween(Values before, Values after) {
  for (const auto& [pane, totals] : before) after.try_emplace(pane);
  Lines lines;
  for (const auto& [pane, totals] : after) {
    if (before[pane] != totals) lines.push_back(spell(PaneChange{pane, before[pane], totals}));
  }
  return lines;
}

std::string spellEvent(const Event& event) {
  if (event.kind == Event::Kind::Garbage) return "{.kind = Event::Kind::Garbage}";
  return fmt::format(R"({{"{}", "{}", {}, "{}", "{}", "{}"{}}})", event.id,
                     spell(event.happened.time), event.amount, event.key, event.user,
                     event.partition,
                     event.kind == Event::Kind::Heartbeat ? ", Event::Kind::Heartbeat" : "");
}

}  // namespace

Simulation::Simulation(WindowType type, std::uint64_t seed, std::ostream& story)
    : story_(story),
      setup_(seed),
      unit_(setup_.oneIn(2) ? 1 : 20'000),
      settings_(randomSettings(type, unit_, setup_)),
      partitions_(setup_.below(4)),
      run_(settings_),
      twin_(settings_),
      reference_(withOverrides(Pipeline(), plainSettingsAnd(settings_)), unit_) {
  story_ << "Driver run({";
  for (const std::string& setting : settings_) story_ << '"' << setting << "\", ";
  story_ << "});\n";
}

void Simulation::step(std::uint64_t seed) {
  Random dice(seed);
  const std::int64_t roll = dice.below(100);
  if (roll < 75) {
    clock_ += unit_ * (dice.oneIn(25) ? dice.below(40) : dice.below(3));
    send(someRecord(dice));
  } else if (roll < 87) {
    interrupt(dice);
  } else if (roll < 99) {
    review(dice);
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
  } else if (roll < 5 && !sent_.empty()) {
    event = anyOf(sent_, dice);
    if (dice.oneIn(3)) event.amount += 1;
    return event;
  } else if (roll == 5 && !reference_.firstCopies().empty()) {
    // A new time is promised to be recognised only until the first copy's window closes, which
    // the clock could bring about on its way. So this one does not move it.
    Event copy = anyOf(reference_.firstCopies(), dice).second;
    send({.happened = clock_, .partition = event.partition, .kind = Event::Kind::Heartbeat});
    if (reference_.stageOf(copy) < Stage::Closed) {
      copy.happened = std::min(event.happened.time, clock_);
    }
    return copy;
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
  if (held.decision != 0 && roll < 4) {
    decide({.action = Action::Undo, .undoes = held.decision},
           [&](AuditId id) { reference_.undo(held.decision, id); });
  } else if (pending && roll == 0) {
    decide({.action = Action::Reject, .entries = named},
           [&](AuditId id) { reference_.reject(index, id); });
  } else if (pending && !held.ownsId && roll < 3) {
    Event corrected = newEvent(dice);
    corrected.happened = std::min(corrected.happened.time, clock_);
    decide({.action = Action::Amend, .entries = named, .payload = payloadOf(corrected)},
           [&](AuditId id) { reference_.amend(index, corrected, id); });
  } else if (dice.oneIn(3)) {
    decideAll(Action::Recompute, &Reference::recompute);
  } else if (dice.oneIn(2)) {
    decideAll(Action::Approve, &Reference::approve);
  } else {
    decideAll(Action::CutoffApprove, &Reference::approveOverdue);
  }
}

void Simulation::decideAll(Action action, void (Reference::*expect)(std::size_t, AuditId)) {
  decide({.action = action}, [&](AuditId id) {
    for (std::size_t entry = 0; entry < reference_.entries().size(); ++entry) {
      (reference_.*expect)(entry, id);
    }
  });
}

void Simulation::decide(Decision decision, const std::function<void(AuditId)>& expect) {
  story_ << fmt::format("run.decide({});  // {} {}\n", nameOf(decision.action),
                        decision.entries.empty() ? decision.undoes : decision.entries[0],
                        decision.payload);
  run_.stop();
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
