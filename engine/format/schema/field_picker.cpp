#include "engine/format/schema/field_picker.h"

namespace tidemark {

void FieldPicker::begin(std::string_view record, std::span<FieldValue> values, TextArena& text) {
  record_ = record;
  values_ = values;
  text_ = &text;
}

ValueSink::Place FieldPicker::plan(Place object, std::size_t id, std::string_view name) {
  const Place place = key(object, name);  // which may move the nodes
  std::vector<Place>& planned = nodes_[object].byFieldId;
  if (id >= planned.size()) planned.resize(id + 1, kNotPlanned);
  return planned[id] = place;
}

ValueSink::Place FieldPicker::key(Place map, std::string_view key) {
  PathMatch where = nodes_[map].match;
  if (map != kRecord) ++where.depth;
  const PathMatch match = findStep(nodes_[map].inside, key, where);
  if (match.step == nullptr) return kUnwanted;
  for (const Place child : nodes_[map].children) {
    if (nodes_[child].match.step == match.step && nodes_[child].match.respelled == match.respelled)
      return child;
  }
  nodes_[map].children.push_back(static_cast<Place>(nodes_.size()));
  nodes_.push_back({match, match.step->inside});
  return nodes_[map].children.back();
}

ValueSink::Place FieldPicker::item(Place list, std::size_t index) {
  return nodes_[list].inside == nullptr ? kUnwanted : key(list, fmt::format("[{}]", index));
}

}  // namespace tidemark
