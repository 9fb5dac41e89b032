#include "engine/source/external_sort.h"

#include <algorithm>
#include <utility>

namespace tidemark {

class ExternalSort::Merge {
 public:
  Merge(SpillFile& file, std::span<const SortedRun> runs) {
    for (const SortedRun& run : runs) {
      RunReader& reader = readers_.emplace_back(file, run);
      if (reader.advance()) heap_.push_back(&reader);
    }
    std::ranges::make_heap(heap_, comesLater);
  }

  // Null at the end.
  [[nodiscard]] const TimedRecord* first() const {
    return heap_.empty() ? nullptr : &heap_.front()->record();
  }

  void dropFirst() {
    std::ranges::pop_heap(heap_, comesLater);
    if (heap_.back()->advance()) {
      std::ranges::push_heap(heap_, comesLater);
    } else {
      heap_.pop_back();
    }
  }

 private:
  static bool comesLater(const RunReader* a, const RunReader* b) {
    return b->record().comesBefore(a->record());
  }

  std::list<RunReader> readers_;
  std::vector<RunReader*> heap_;
};

ExternalSort::ExternalSort(const std::string& directory, const StopFlag& stop,
                           std::size_t memoryBytes)
    : stop_(stop), memoryBytes_(memoryBytes), file_(directory) {}

ExternalSort::~ExternalSort() = default;

void ExternalSort::add(Batch& batch, std::span<const Time> times) {
  if (batch.raw.empty()) return;
  for (std::size_t i = 0; i < times.size(); ++i)
    filling_.records.push_back({times[i], batch.raw[i]});
  filling_.size += batch.bytes.capacity() + (times.size() * sizeof(TimedRecord));
  // With its padding a string is too long to lie within itself, so moving it moves no byte.
  filling_.bytes.push_back(std::move(batch.bytes));
  // One buffer fills while the one before it is written.
  if (filling_.size >= memoryBytes_ / 2) spill();
}

void ExternalSort::finish() {
  spill();
  awaitSpill();
  for (std::size_t count = 0; (count = runsThatFit()) < runs_.size();) {
    RunWriter writer(file_);
    for (Merge merge(file_, std::span(runs_).first(count)); merge.first(); merge.dropFirst()) {
      throwIfStopped(stop_);
      writer.add(*merge.first());
    }
    runs_.erase(runs_.begin(), runs_.begin() + static_cast<std::ptrdiff_t>(count));
    runs_.push_back(writer.finish());
  }
  merge_ = std::make_unique<Merge>(file_, runs_);
}

Flow ExternalSort::take(Batch& batch, std::vector<Time>& times) {
  throwIfStopped(stop_);
  batch.raw.clear();
  batch.bytes.clear();
  times.clear();
  if (merge_->first() == nullptr) return Flow::Ended;
  // The bytes never outgrow this, and so never move.
  const std::size_t room = std::max(kBatchBytes, merge_->first()->raw.whole().size() + 1);
  batch.bytes.reserve(room + Batch::kPadding);
  for (; merge_->first() != nullptr && times.size() < kBatchRecords; merge_->dropFirst()) {
    const auto& [time, raw] = *merge_->first();
    const std::size_t start = batch.bytes.size();
    if (start + raw.whole().size() >= room) break;
    batch.bytes.append(raw.whole()) += '\n';
    batch.raw.emplace_back(raw).pointAt(&batch.bytes[start]);
    times.push_back(time);
  }
  batch.bytes.append(Batch::kPadding, '\0');
  return Flow::Going;
}

void ExternalSort::spill() {
  awaitSpill();
  spilling_ =
      std::async(std::launch::async, &ExternalSort::writeRun, this, std::exchange(filling_, {}));
}

void ExternalSort::awaitSpill() {
  if (spilling_.valid()) runs_.push_back(spilling_.get());
}

SortedRun ExternalSort::writeRun(SortBuffer filling) {
  std::ranges::sort(filling.records,
                    [](const TimedRecord& a, const TimedRecord& b) { return a.comesBefore(b); });
  RunWriter writer(file_);
  for (const TimedRecord& record : filling.records) {
    throwIfStopped(stop_);
    writer.add(record);
  }
  return writer.finish();
}

// How many of the first runs can be merged at once: two at least, or merging would never end.
std::size_t ExternalSort::runsThatFit() const {
  std::size_t count = 0;
  for (std::size_t bytes = 0; count < runs_.size(); ++count) {
    bytes += runs_[count].largestBlock;
    if (bytes > memoryBytes_ / 2 && count >= 2) break;
  }
  return count;
}

}  // namespace tidemark
