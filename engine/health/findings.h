#pragma once

#include <vector>

#include "engine/health/diagnosis.h"

namespace tidemark {

// The parts of findProblems(). Each adds one kind of trouble to the list.
class Findings {
 public:
  Findings(const Status& status, const TimeZone& zone)
      : status_(status), health_(status.health), zone_(zone) {}

  // Whether it runs, and reaches what it reads and writes: engine_findings.cpp
  void examineEngine();
  // The Flink job, if there is one: job_findings.cpp
  void examineJob();
  // Whether events are missing or stale: input_findings.cpp
  void examineInput();
  // What is held back: quarantine_findings.cpp
  void examineQuarantine();
  // Those that the problems so far do not tell of already: diagnosis.cpp
  void examineAlerts();

  [[nodiscard]] std::vector<Diagnosis> take() { return std::move(problems_); }

 private:
  struct Flood;

  void add(Onset onset, Diagnosis problem) {
    problem.onset = onset;
    problems_.push_back(std::move(problem));
  }
  [[nodiscard]] bool has(std::initializer_list<Condition> conditions) const;
  [[nodiscard]] Onset onClock(std::optional<Time> time) const;
  [[nodiscard]] Onset onWallClock(Time time) const;
  [[nodiscard]] std::string at(Time time) const;

  void addNotRunning();
  void examineTopic(const TopicReport& topic);
  void examineLosses();
  void examineSink(const SinkReport& sink);
  void addAllSilent();
  void examineLag();
  void examineSilences();
  [[nodiscard]] std::optional<Flood> floodOf(const EntryGroup& group) const;
  void addInvalid(const EntryGroup& group);
  void addTooLate(const EntryGroup& group);
  void addOtherGroup(const EntryGroup& group);

  const Status& status_;
  const Health& health_;
  const TimeZone& zone_;
  std::vector<Diagnosis> problems_;
};

}  // namespace tidemark
