#include <iostream>

#include "app/cli/connecting.h"
#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/output/review_reports.h"
#include "engine/runtime/local_client.h"
#include "engine/runtime/store_file.h"

namespace tidemark {
namespace {

struct BackupOptions {
  std::string file;
  bool force = false;
  bool salvage = false;
};

void salvage(const Invocation& invocation, const std::string& file) {
  const std::int64_t pages = salvageStore(invocation.store, file, cancellableProgress());
  say(fmt::format("Took {} with a wrong checksum.", countOf(pages, "page")));
  const Verification found = LocalClient(file).verify(cancellableProgress());
  writeVerification(std::cout, Format::Table, found);
  if (found.problemCount == 0) return;
  throw Error(
      "The copy {} holds the damage, and its pages no longer show it. Take from it what you need, "
      "and do not trust its results.",
      printable(file));
}

void backUp(const Invocation& invocation, const BackupOptions& options) {
  requireFile(invocation, "backup");
  if (options.file.empty() || options.file == "-") {
    throw UsageError("A backup is a store, so FILE must name a file.");
  }
  if (!options.force && std::filesystem::is_regular_file(options.file)) {
    throw Error("{} exists. Name another file, or replace it with --force.",
                printable(options.file));
  }
  if (options.salvage) {
    salvage(invocation, options.file);
  } else {
    LocalClient(invocation.store).backUp(options.file, cancellableProgress());
  }
  const Status copy = LocalClient(options.file).status();
  say(fmt::format("Wrote {}: {} and {}, in {}.", printable(options.file),
                  countOf(copy.health.activity.fates.read(), "record"),
                  countOf(copy.health.revisions, "revision"), describeBytes(copy.storeBytes)));
}

}  // namespace

void addBackupCommand(Command program) {
  const Command command = program.add("backup", "Copy the store, also while an engine runs");
  const auto options = std::make_shared<BackupOptions>();
  command.option({"FILE", "", "The copy to write", true}, options->file);
  command.flag("--force", "Replace FILE if it exists", options->force);
  command.flag("--salvage", "Take damaged pages as they are, then verify the copy",
               options->salvage);
  command.takesStoreFile();
  command.explain(
      "The copy is one committed state, and a store like any other: name it with --store to read\n"
      "it or to run on from it. FILE appears only once it is whole.",
      {"backup monday.db --store orders.db"});
  command.does([options](const Invocation& invocation) { backUp(invocation, *options); });
}

}  // namespace tidemark
