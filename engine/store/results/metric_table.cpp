#include "engine/store/results/metric_table.h"

#include "engine/base/text.h"

namespace tidemark {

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
