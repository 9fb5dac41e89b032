#include "engine/store/results/metric_table.h"

#include "engine/base/text.h"
#include "engine/store/catalog.h"

namespace tidemark {

std::vector<std::string> metricNames(Database& db) {
  std::vector<std::string> names;
  Statement row = db.query("SELECT name FROM metrics UNION SELECT ? ORDER BY 1",
                           asValidUtf8(currentPipeline(db).pipeline.name));
  while (row.next()) names.push_back(row.take<std::string>());
  return names;
}

void MetricWriter::useName(std::string_view name) {
  name_ = asValidUtf8(name);
  allHaveName_ = db_.first<bool>("SELECT count(*) = 1 AND name = ? FROM metrics", name_);
}

void MetricWriter::note(const Revision& revision) {
  if (allHaveName_) return;
  const std::string metric = revision.previous == 0 ? name_ : metricOf(revision.previous);
  if (metric == metricOf(revision.id)) return;
  db_.run("INSERT OR REPLACE INTO metrics VALUES (?, ?)", revision.id, metric);
  useName(name_);
}

std::string MetricWriter::metricOf(RevisionId id) {
  static const std::string sql =
      fmt::format("SELECT {} FROM (SELECT ? AS id) r", kMetricOfRevision);
  return db_.first<std::string>(sql, id);
}

}  // namespace tidemark
