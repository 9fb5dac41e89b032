#include <unistd.h>

#include "app/cli/connecting.h"
#include "app/cli/deciding.h"
#include "app/cli/filters.h"
#include "app/cli/list_rows.h"
#include "engine/api/wording.h"
#include "engine/base/error.h"

namespace tidemark {
namespace {

struct EventOptions {
  RangeOptions events;
  KeyOptions keys;
  WhereOption where;

  void declare(Command command) {
    where.declare(command);
    events.declare(command, "events");
    keys.declare(command);
  }
  [[nodiscard]] EventFilter filter(const Pipeline& pipeline) const {
    return {
        .eventTime = events.range(), .key = keys.matches(pipeline), .where = where.expression()};
  }
};

void addEvents(Command program) {
  struct Wanted : EventOptions {
    bool excluded = false;
    std::int64_t limit = -1;
  };
  const Command command = program.add("events", "List the events that are in the results");
  const auto wanted = std::make_shared<Wanted>();
  wanted->declare(command);
  command.flag("--excluded", "Those that were excluded instead", wanted->excluded);
  command.number({"--limit", "N", "At most this many rows"}, wanted->limit, 0);
  command.takesStoreAndFormat();
  command.explain(
      "It lists counted records in the order read, and then applied entries. The table is brief;\n"
      "csv and json have the whole payload.",
      {"events --from 2026-03-02T10:00 --to 2026-03-02T10:05 --key tenant=alder",
       "events --where 'amount > 1000' --format csv > large.csv"});
  command.does([wanted](const Invocation& invocation) {
    const auto client = connect(invocation);
    const Pipeline pipeline = client->status().pipeline;
    EventFilter filter = wanted->filter(pipeline);
    if (wanted->excluded) filter.set = EventSet::Excluded;
    EventSearch search;
    listRows<CountedEvent>(invocation, pipeline, "No events match.", [&](const auto& visit) {
      // A bar would be drawn among the rows.
      search = client->events(filter, wanted->limit, visit,
                              isatty(STDOUT_FILENO) != 0 ? Progress() : cancellableProgress());
    });
    if (search.expiredBefore) say(describeExpired(describeSecond(*search.expiredBefore) + " UTC"));
  });
}

void addExclude(Command program) {
  struct Chosen : EventOptions {
    std::vector<std::string> ids;
  };
  const Command command = program.add("exclude", "Take counted events out of the results");
  const auto chosen = std::make_shared<Chosen>();
  command.option({"EVENT_ID", "", "Events, each of which must be in the results"}, chosen->ids);
  chosen->declare(command);
  decides(command, Action::Exclude, [chosen](Decision& decision, const Pipeline& pipeline) {
    decision.eventIds = chosen->ids;
    decision.events = chosen->filter(pipeline);
    if (!chosen->ids.empty() && decision.events != EventFilter())
      throw UsageError("Name events by their ids or with filters, not both.");
    if (chosen->ids.empty() && decision.events.where.empty())
      throw UsageError("Say which events: their ids, or --where EXPR.");
  });
  command.explain(
      "For fraud, or test orders. Their ids stay known, and `tidemark undo` counts them again. An\n"
      "exclusion can change a settled result. The person who runs it is recorded as the approver.",
      {"exclude o-4f1c09a2be --why 'stolen card, case 4711'",
       R"(exclude --where "user_id = 'load-test'" --from 2026-03-02 --dry-run)"});
}

}  // namespace

void addEventCommands(Command program) {
  addEvents(program);
  addExclude(program);
}

}  // namespace tidemark
