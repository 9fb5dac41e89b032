#pragma once

#include <QTimer>

#include "ui/core/paged_table.h"
#include "ui/kit/job_bar.h"

namespace tidemark::ui {

// The first events that match a filter, which it shows as the search finds them.
class EventTable : public PagedTable<CountedEvent> {
 public:
  static constexpr std::int64_t kMostRows = 20'000;

  EventTable(Session& session, JobBar& progress, QObject* parent);

  // `ended` gets what there is to say of the search, and whether that is an error.
  void search(const EventFilter& filter,
              const std::function<void(const QString&, bool failed)>& ended);
  // Whether the rows are all that match.
  [[nodiscard]] bool isWhole() const { return isWhole_; }

 private:
  struct Found;

  Session& session_;
  JobBar& progress_;
  QTimer showing_;
  bool isWhole_ = false;
};

}  // namespace tidemark::ui
