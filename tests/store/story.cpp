#include "tests/store/story.h"

#include <sstream>

#include "engine/base/error.h"
#include "engine/demo/traffic.h"
#include "engine/output/listing.h"
#include "engine/runtime/local_client.h"
#include "engine/runtime/run.h"

namespace tidemark::test {
namespace {

template <class Row>
std::string listed(const Client& client, const std::function<void(const Visitor<Row>&)>& query) {
  std::ostringstream out;
  Listing<Row> listing(out, Format::Json, client.status().pipeline);
  query([&](const Row& row) { listing.add(row); });
  listing.finish();
  return out.str();
}

}  // namespace

std::string storyInput(int percent) {
  static const std::string all = [] {
    std::ostringstream out;
    writeTraffic(out, {.records = 400, .tenants = 1, .partitions = 2});
    std::string lines = out.str();
    return lines.insert(lines.find('\n') + 1, "{broken\n");
  }();
  return all.substr(0, all.rfind('\n', all.size() * percent / 100) + 1);
}

void runLines(const std::filesystem::path& store, const std::string& lines, bool keepOpen,
              std::vector<std::string> settings) {
  const Scratch folder;
  runPipeline({.store = store,
               .input = folder.write("orders.jsonl", lines),
               .overrides = std::move(settings),
               .keepOpen = keepOpen},
              RunControl());
}

Decision approvalFor(const Client& client) {
  Decision decision{.action = Action::Approve, .by = "ops", .why = "phones were offline"};
  decision.expect = client.preview(decision).token;
  return decision;
}

void makeStoryStore(const std::filesystem::path& store) {
  runLines(store, storyInput(80), true, {"recompute.every=off", "window.size=15m"});
  const LocalClient client(store);
  client.decide(approvalFor(client));
}

std::string revisionsOf(const Client& client) {
  return listed<Revision>(client, [&](const auto& visit) { client.revisions({}, visit); });
}

const std::vector<Question>& storeQuestions() {
  static const std::vector<Question> questions{
      revisionsOf,
      [](const Client& client) {
        return listed<Result>(client,
                              [&](const auto& visit) { client.results({}, {}, {}, visit); });
      },
      [](const Client& client) {
        return listed<Entry>(client, [&](const auto& visit) { client.entries({}, {}, {}, visit); });
      },
      [](const Client& client) {
        std::string log;
        client.audit({}, {}, [&](const AuditRecord& record) {
          log += fmt::format("{} {} {}\n", record.by, record.why, describeAudit(record));
        });
        return log;
      },
      [](const Client& client) {
        const Status status = client.status();
        const FateCounts& fates = status.health.activity.fates;
        return fmt::format("{} read, {} late, {} twice, {} pending\n", fates.read(), fates.late,
                           fates.duplicate, status.pendingEntries());
      },
      [](const Client& client) {
        return fmt::format("{} unexplained\n", client.reconcile({}).unexplainedRows());
      }};
  return questions;
}

std::string allAnswers(const Client& client) {
  std::string answers;
  for (const Question& question : storeQuestions()) answers += question(client);
  return answers;
}

std::string failureOf(const std::function<void()>& work) try {
  work();
  return {};
} catch (const Error& error) {
  return error.what();
}

}  // namespace tidemark::test
