#pragma once

#include <functional>
#include <memory>

#include "engine/api/client.h"
#include "tests/support/engine/notation.h"
#include "tests/support/scratch.h"

namespace tidemark {
class FileLock;
class Writer;
}  // namespace tidemark

namespace tidemark::test {

class TestServer;

// Under these the watermark is the latest event time, and nothing happens by itself: a window of 5
// minutes closes 30 minutes after its end, and passes the cutoff 2 hours after it.
[[nodiscard]] Lines plainSettingsAnd(const Lines& settings);

// Runs the engine on a real store, with a clock that the test moves. With
// TIDEMARK_TEST_REMOTE set, its client goes through a server.
class Driver {
 public:
  explicit Driver(const Lines& settings = {});
  ~Driver();
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;

  // What follows arrives at this time.
  Driver& at(Moment arrival);
  // Returns its fate; or, if it is quarantined, the reason.
  std::string receive(const Event& event) { return receiveLine(payloadOf(event)); }
  std::string receiveLine(const std::string& line);
  std::string heartbeat(Moment time, const std::string& partition = "");
  // A heartbeat that arrives without delay.
  void reach(Moment time) { at(time).heartbeat(time); }
  // Moves only the clock, by a line that is not even an event.
  void waitUntil(Moment time) { at(time).receive({.kind = Event::Kind::Garbage}); }
  void endInput();
  void change(const Lines& settings);

  // These are for many records: the engine takes what was sent as one batch, and commits later.
  void send(const Event& event) { sendLine(payloadOf(event)); }
  void sendLine(const std::string& line) { unread_.push_back({line, arrival_}); }
  void ingest();
  void commit();
  // Commits, and lets go of the store. The next record starts a new engine.
  void stop();
  // Loses what was not committed, and sends it again as a source would.
  void crash();

  // Applies or refuses what waits in the spool.
  void serveRequests();
  // Goes through the spool if the engine is running. Fills in a reason if there is none.
  AuditRecord decide(Decision decision);
  AuditRecord decideThrough(const Client& sender, Decision decision);
  // On the running engine, which calls `pause` where it would let records in.
  AuditRecord decideBeside(const Decision& decision, const std::function<void()>& pause);
  // The message with which it is refused.
  std::string refusalOf(const Decision& decision);

  // Each of these commits first.
  [[nodiscard]] const Client& client();
  [[nodiscard]] Health health() { return client().status().health; }
  [[nodiscard]] std::string watermark() { return spell(health().watermark); }
  [[nodiscard]] std::vector<Revision> revisions();
  // The revisions that were written since the last call.
  Lines news();
  [[nodiscard]] Lines results();  // 10:00-10:05 a 2 for 3.00 final
  [[nodiscard]] Lines entries();  // late too_late pending
  [[nodiscard]] EntryId entryOf(const std::string& eventId);
  [[nodiscard]] std::vector<Proposal> proposals();
  // What verify and reconcile find wrong.
  [[nodiscard]] Lines faults();

  [[nodiscard]] std::filesystem::path store() const { return folder_.path("store.db"); }
  [[nodiscard]] const Scratch& folder() const { return folder_; }

 private:
  struct Sent {
    std::string line;
    std::optional<Time> arrival;
  };

  Writer& writer();

  Scratch folder_;
  Pipeline firstPipeline_;
  std::unique_ptr<FileLock> lock_;
  std::unique_ptr<Writer> writer_;
  std::unique_ptr<Client> client_;
  std::unique_ptr<TestServer> server_;
  std::optional<Time> arrival_;
  std::vector<Sent> unread_;
  std::vector<Sent> uncommitted_;
  std::int64_t committedLines_ = 0;
  RevisionId lastTold_ = 0;
};

}  // namespace tidemark::test
