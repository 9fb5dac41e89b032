#include "engine/store/store_faults.h"

#include <algorithm>
#include <map>

#include "engine/store/sqlite/page_checksums.h"

namespace tidemark {
namespace {

using PagesByTable = std::map<std::string, std::vector<std::int64_t>>;

// As far as the damage, and this build of SQLite, let it be told.
PagesByTable tablesOf(Database& db, std::set<std::int64_t> pages) {
  PagesByTable tables;
  try {
    for (Statement row = db.query("SELECT name, pageno FROM dbstat"); row.next();) {
      auto table = row.take<std::string>();
      const auto page = row.take<std::int64_t>();
      if (pages.erase(page) > 0) tables["the table " + table].push_back(page);
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the rest are listed without a table
  }
  if (!pages.empty()) tables["the file"].assign(pages.begin(), pages.end());
  return tables;
}

}  // namespace

std::vector<std::string> fileFaults(Database& db) {
  std::vector<std::string> faults;
  {
    TolerantReading reading;
    db.forgetPages();
    db.readEveryPage();  // the check below leaves some out, if there are views
    try {
      for (Statement row = db.query("PRAGMA integrity_check(10)"); row.next();) {
        if (auto fault = row.take<std::string>(); fault != "ok") faults.push_back(std::move(fault));
      }
    } catch (const Error&) {
      faults.emplace_back("its pages no longer fit together");
    }
    if (!reading.brokenPages.empty()) {
      for (const auto& [table, pages] : tablesOf(db, reading.brokenPages)) {
        const std::int64_t first = std::ranges::min(pages);
        faults.insert(faults.begin(),
                      pages.size() == 1
                          ? fmt::format("a wrong checksum in page {} of {}", first, table)
                          : fmt::format("wrong checksums in {} pages of {}, from page {} on",
                                        pages.size(), table, first));
      }
    }
  }
  db.forgetPages();  // or the next query would believe the broken ones
  return faults;
}

}  // namespace tidemark
