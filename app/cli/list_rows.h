#pragma once

#include <iostream>

#include "app/cli/command.h"
#include "app/cli/terminal.h"

namespace tidemark {

// Lists the rows that `query(visitor)` finds. An empty table is no answer, so it gets `ifNone`.
template <class Row>
void listRows(const Invocation& invocation, const Pipeline& pipeline, std::string_view ifNone,
              const auto& query) {
  Listing<Row> listing(std::cout, invocation.format, pipeline);
  query([&](const Row& row) { listing.add(row); });
  if (listing.finish() == 0 && invocation.format == Format::Table) say(ifNone);
}

}  // namespace tidemark
