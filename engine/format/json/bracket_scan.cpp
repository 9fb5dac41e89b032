#include "engine/format/json/bracket_scan.h"

#include <algorithm>
#include <iterator>
#include <vector>

namespace tidemark {
namespace {

// What `text`, which starts with a list, holds directly.
RecordList measureList(std::string_view text) {
  RecordList list;
  std::size_t at = 1;
  while (at < text.size() && text[at] != ']') {
    if (text[at] == '{' || text[at] == '[') {
      list.objects += text[at] == '{' ? 1 : 0;
      at += BracketScan().feed(text.substr(at));
    } else {
      const std::size_t length = text[at] == '"' ? jsonStringLength(text.substr(at)) : 1;
      at = length == 0 ? text.size() : at + length;
    }
  }
  list.bytes = at;
  return list;
}

}  // namespace

std::size_t BracketScan::feed(std::string_view bytes) {
  std::size_t at = 0;
  while (at < bytes.size() && state_ == State::Open) {
    if (inString_) {
      at = feedString(bytes, at);
    } else if (const char byte = bytes[at++]; !isJsonSpace(byte)) {
      state_ = stateAfter(byte);
      last_ = byte;
    }
  }
  return at;
}

std::size_t BracketScan::feedString(std::string_view bytes, std::size_t at) {
  bool escaped = escaped_;
  for (; at < bytes.size(); ++at) {
    const char byte = bytes[at];
    if (byte == '\n' || (byte == '"' && !escaped)) {
      if (byte == '\n') state_ = State::Broken;
      inString_ = escaped_ = false;
      return at + 1;
    }
    escaped = byte == '\\' && !escaped;
  }
  escaped_ = escaped;
  return at;
}

BracketScan::State BracketScan::stateAfter(char byte) {
  const auto openIf = [](bool proper) { return proper ? State::Open : State::Broken; };
  switch (byte) {
    case '"':
      inString_ = true;
      return openIf(last_ == ':' || last_ == ',' || last_ == '{' || last_ == '[');
    case '{':
    case '[': {
      const bool inList = depth_ > 0 && isList_[depth_ - 1];
      const bool expected = inList ? last_ == '[' || last_ == ',' : last_ == ':';
      if (!expected || depth_ == kDeepest) return State::Broken;
      isList_[depth_++] = byte == '[';
      return State::Open;
    }
    case '}':
    case ']':
      if (depth_ == 0 || isList_[--depth_] != (byte == ']')) return State::Broken;
      return depth_ == 0 ? State::Closed : State::Open;
    case ':':
    case ',': return State::Open;
    default: return openIf(last_ != '"');
  }
}

std::size_t jsonStringLength(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '"') return at + 1;
    if (text[at] == '\\') ++at;
  }
  return 0;
}

RecordList findRecordList(std::string_view document) {
  constexpr std::size_t kDeepestPath = 16;
  RecordList best;
  std::vector<std::string_view> keys;  // the latest of each open object
  for (std::size_t at = 0; at < document.size() && keys.size() < kDeepestPath;) {
    const std::string_view rest = document.substr(at);
    std::size_t length = 1;
    if (rest[0] == '{') {
      keys.emplace_back();
    } else if (keys.empty()) {
      // Outside every object there is no path.
    } else if (rest[0] == '}') {
      keys.pop_back();
    } else if (rest[0] == '"') {
      length = jsonStringLength(rest);
      if (length == 0) break;
      keys.back() = rest.substr(1, length - 2);
    } else if (rest[0] == '[') {
      RecordList list = measureList(rest);
      length = list.bytes;
      if (list.objects > 0 && list.bytes > best.bytes) {
        for (const std::string_view key : keys) {
          // A dot would part the key in two, and names match with an underscore in its place.
          std::ranges::replace_copy(key, std::back_inserter(list.path), '.', '_');
          list.path += '.';
        }
        list.path.pop_back();
        best = std::move(list);
      }
    }
    at += length;
  }
  return best;
}

}  // namespace tidemark
