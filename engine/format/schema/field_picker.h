#pragma once

#include <span>
#include <vector>

#include "engine/format/path_tree.h"
#include "engine/format/schema/value_sink.h"

namespace tidemark {

// Finds named fields in the records of one schema. It matches each of the schema's names only the
// first time that it meets it, and so builds the plan by which later records are read.
class FieldPicker final : public ValueSink {
 public:
  // The steps must outlive it.
  explicit FieldPicker(const PathSteps* root) : nodes_{{}, {.inside = root}} {}

  // Before each record. Text that does not lie in `record` is copied into `text`.
  void begin(std::string_view record, std::span<FieldValue> values, TextArena& text);

  // Forgets what it has found in this record.
  void beginAgain() {
    for (FieldValue& value : values_) value.set(FieldValue::Kind::Absent);
  }

  Place field(Place object, std::size_t id, std::string_view name) override {
    const std::vector<Place>& planned = nodes_[object].byFieldId;
    return id < planned.size() && planned[id] != kNotPlanned ? planned[id] : plan(object, id, name);
  }
  Place key(Place map, std::string_view key) override;
  Place item(Place list, std::size_t index) override;

  [[gnu::always_inline]] void put(Place place, const FieldValue& value) override {
    const PathMatch& match = nodes_[place].match;
    const Slot slot = match.slotToSet(values_);
    if (slot == kNoField) return;
    const char* const text = value.text.data();
    const bool lasts = text == nullptr || (!std::less()(text, record_.data()) &&
                                           std::less()(text, record_.data() + record_.size()));
    values_[slot] = {lasts ? value.text : text_->keep(value.text), value.kind, value.scale,
                     match.distance(), value.number};
  }
  void open(Place place, char /*bracket*/) override {
    put(place, {{}, FieldValue::Kind::Compound});
  }
  void close(char /*bracket*/) override {}

 private:
  static constexpr Place kNotPlanned = UINT32_MAX;

  struct Node {
    PathMatch match;
    const PathSteps* inside = nullptr;
    std::vector<Place> byFieldId;
    std::vector<Place> children;
  };

  [[gnu::noinline]] Place plan(Place object, std::size_t id, std::string_view name);

  std::vector<Node> nodes_;  // by place
  std::string_view record_;
  std::span<FieldValue> values_;
  TextArena* text_ = nullptr;
};

}  // namespace tidemark
