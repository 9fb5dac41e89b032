#include "tests/support/engine/driver.h"

#include <gtest/gtest.h>

#include <future>

#include "engine/base/login_name.h"
#include "engine/config/pipeline_file.h"
#include "engine/decisions/request.h"
#include "engine/format/decoder.h"
#include "engine/runtime/local_client.h"
#include "engine/runtime/spool.h"
#include "engine/runtime/writer.h"
#include "engine/store/reader_pool.h"
#include "tests/support/test_server.h"

namespace tidemark::test {

Lines plainSettingsAnd(const Lines& settings) {
  Lines all{R"(fields.keys=["shop"])", "watermark.out_of_orderness=0s", "lateness.cutoff=2h",
            "emit.early_every=off", "recompute.every=off"};
  all.insert(all.end(), settings.begin(), settings.end());
  return all;
}

Driver::Driver(const Lines& settings)
    : firstPipeline_(withOverrides(Pipeline(), plainSettingsAnd(settings))) {
  writer().commit();
}

Driver::~Driver() = default;

Writer& Driver::writer() {
  if (writer_) return *writer_;
  lock_ = std::make_unique<FileLock>(lockFileOf(store()));
  if (!lock_->tryTake(kWriterLock)) throw Error("Something else is writing to the store.");
  writer_ = std::make_unique<Writer>(store(), firstPipeline_);
  if (writer_->hasUncommitted()) writer_->commit();
  writer_->database().execute("PRAGMA synchronous = OFF");  // no test cuts the power
  return *writer_;
}

Driver& Driver::at(Moment arrival) {
  arrival_ = arrival.time;
  return *this;
}

std::string Driver::receiveLine(const std::string& line) {
  const FateCounts before = health().activity.fates;
  unread_.push_back({line, arrival_});
  const FateCounts added = health().activity.fates - before;
  std::string outcome;
  if (added.quarantined == 1) {
    client().entries({}, {.descending = true}, {.limit = 1},
                     [&](const Entry& entry) { outcome = nameOf(entry.reason); });
  }
  for (const Fate fate : {Fate::OnTime, Fate::Late, Fate::Duplicate, Fate::Heartbeat}) {
    FateCounts one;
    one.add(fate);
    if (added == one) outcome = nameOf(fate);
  }
  return outcome;
}

std::string Driver::heartbeat(Moment time, const std::string& partition) {
  return receive({.happened = time, .partition = partition, .kind = Event::Kind::Heartbeat});
}

void Driver::endInput() {
  ingest();
  writer().endInput();
  commit();
}

void Driver::change(const Lines& settings) {
  ingest();
  writer().changePipeline(withOverrides(writer().pipeline()->pipeline, settings), "admin", "");
  commit();
}

void Driver::ingest() {
  if (unread_.empty()) return;
  const VersionedPipeline& pipeline = *writer().pipeline();
  const Delivery delivery{std::make_unique<Batch>(), [](std::size_t) { return ""; }};
  Batch& batch = *delivery.batch;
  batch.source = std::make_shared<SourceInfo>(SourceInfo{.id = 1, .name = "test.jsonl"});
  batch.pipelineVersion = pipeline.version;
  for (const Sent& sent : unread_) batch.bytes += sent.line + "\n";
  batch.bytes.append(Batch::kPadding, ' ');
  Decoder decoder(pipeline.pipeline, batch.source->dialect);
  std::string_view rest = batch.bytes;
  for (const Sent& sent : unread_) {
    uncommitted_.push_back(sent);
    batch.raw.push_back({.bytes = rest.substr(0, sent.line.size()),
                         .line = committedLines_ + std::ssize(uncommitted_)});
    rest.remove_prefix(sent.line.size() + 1);
    batch.records.push_back(decoder.decode(batch.raw.back(), batch.text));
    batch.records.back().arrival = sent.arrival;
  }
  unread_.clear();
  ASSERT_EQ(writer().ingest(delivery, 0, batch.records.size()), batch.records.size());
}

void Driver::commit() {
  ingest();
  if (writer_ && writer_->hasUncommitted()) writer_->commit();
  committedLines_ += std::ssize(uncommitted_);
  uncommitted_.clear();
}

void Driver::stop() {
  commit();
  writer_.reset();
  lock_.reset();
}

void Driver::crash() {
  ingest();
  writer_.reset();
  lock_.reset();
  unread_ = std::exchange(uncommitted_, {});
}

AuditRecord Driver::decide(Decision decision) {
  const Client& usual = client();
  const Client& sender = server_ && !decision.by.empty() ? server_->as(decision.by) : usual;
  return decideThrough(sender, std::move(decision));
}

void Driver::serveRequests() {
  serveSpool(spoolOf(store()), [this](const Request& request) { writer().decide(request); });
}

AuditRecord Driver::decideThrough(const Client& sender, Decision decision) {
  if (decision.why.empty()) decision.why = "a test";
  commit();
  if (!writer_) return sender.decide(decision);
  auto receipt = std::async(std::launch::async, [&] { return sender.decide(decision); });
  try {
    while (receipt.wait_for(Duration(2)) != std::future_status::ready) {
      serveRequests();
    }
  } catch (...) {
    crash();  // or the sender would wait for ever
    throw;
  }
  return receipt.get();
}

AuditRecord Driver::decideBeside(const Decision& decision, const std::function<void()>& pause) {
  commit();
  Request request =
      ReaderPool(store()).read([&](Database& db) { return prepareRequest(db, decision, {}); });
  request.id = randomName();
  const AuditId receipt = writer().decide(request, pause);
  return client().auditRecord(receipt);
}

std::string Driver::refusalOf(const Decision& decision) {
  try {
    return "not refused: " + describeAudit(decide(decision));
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
}

const Client& Driver::client() {
  commit();
  if (secure_getenv("TIDEMARK_TEST_REMOTE") != nullptr) {
    if (!server_) server_ = std::make_unique<TestServer>(std::vector{store()});
    return server_->as(loginName());
  }
  if (!client_) client_ = std::make_unique<LocalClient>(store());
  return *client_;
}

std::vector<Revision> Driver::revisions() {
  std::vector<Revision> all;
  client().revisions({}, [&](const Revision& revision) { all.push_back(revision); });
  return all;
}

Lines Driver::news() {
  Lines lines;
  for (const Revision& revision : revisions()) {
    if (revision.id <= lastTold_) continue;
    lines.push_back(spell(revision));
    lastTold_ = revision.id;
  }
  return lines;
}

Lines Driver::results() {
  Lines lines;
  client().results({}, {}, {}, [&](const Result& result) {
    lines.push_back(fmt::format("{} {} {}", spell(result.latest.windowKey),
                                spell(result.latest.totals), nameOf(result.state)));
  });
  return lines;
}

Lines Driver::entries() {
  Lines lines;
  client().entries({}, {}, {}, [&](const Entry& entry) {
    lines.push_back(fmt::format("{} {} {}", entry.eventId.value_or("?"), nameOf(entry.reason),
                                nameOf(entry.status)));
  });
  return lines;
}

EntryId Driver::entryOf(const std::string& eventId) {
  std::optional<EntryId> found;
  client().entries({}, {}, {}, [&](const Entry& entry) {
    if (entry.eventId == eventId) found = entry.id;
  });
  return found.value();
}

std::vector<Proposal> Driver::proposals() {
  std::vector<Proposal> all;
  client().proposals({}, [&](const Proposal& proposal) { all.push_back(proposal); });
  return all;
}

Lines Driver::faults() {
  Lines lines = client().verify().problems;
  for (const ResultBalance& row : client().reconcile({}).rows) {
    const Totals unexplained = row.balance[Share::Unexplained];
    if (unexplained == Totals()) continue;
    lines.push_back(fmt::format("{} has {} unexplained", spell(row.windowKey), spell(unexplained)));
  }
  return lines;
}

}  // namespace tidemark::test
