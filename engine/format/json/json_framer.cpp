#include <algorithm>

#include "engine/format/framer.h"
#include "engine/format/json/bracket_scan.h"
#include "engine/format/loose_name.h"

namespace tidemark {
namespace {

// For objects that are not one on a line: pretty-printed, run together, or in lists.
class JsonFramer final : public Framer {
 public:
  JsonFramer(const Dialect& dialect, Nesting start)
      : isList_(dialect.framing == Dialect::Framing::List),
        opening_(dialect.opening.empty() ? "\n{" : dialect.opening),
        nesting_(start),
        checksDocuments_(dialect.rules >= ReadingRules::Format2) {
    for (const std::string& key : dialect.listPath) path_.push_back(looseName(key));
  }

  Frame next(std::string_view rest, Sequel sequel) override {
    const bool whole = sequel == Sequel::Nothing;
    if (rest.starts_with(kByteOrderMark)) return {.length = kByteOrderMark.size()};
    if (!whole && kByteOrderMark.starts_with(rest)) return {};
    if (checksDocuments_ && nesting_.toEnter > std::ssize(path_) && rest[0] == '{') {
      if (const std::optional<Frame> document = frameIfWithoutList(rest, whole)) return *document;
    }
    if (nesting_.toEnter > 0) return between(rest, walkOutside(rest, whole));
    if (const std::size_t length = walkBetween(rest); length > 0) return between(rest, length);
    const Frame frame =
        rest[0] == '{' || rest[0] == '[' ? frameValue(rest, whole) : frameJunk(rest, whole);
    if (!listIsOpen_ && rest[0] == '{' && (frame.length > 0 || frame.defect != Defect::None))
      listIsOpen_ = isList_;
    return frame;
  }

  Skipped skipOversize(std::string_view rest) override {
    std::size_t at = 0;
    if (oversize_ && oversize_->state() == BracketScan::State::Open) {
      at = oversize_->feed(rest);
      if (oversize_->state() != BracketScan::State::Broken) {
        return {at, oversize_->state() == BracketScan::State::Closed};
      }
      --at;  // the line end that broke it may be the start of the opening
    } else if (oversize_) {
      at = 1;
    }
    oversize_.reset();
    if (const std::size_t next = findOpening(rest, at); next != std::string_view::npos) {
      return {next, true};
    }
    return {std::max(at, rest.size() - std::min(rest.size(), opening_.size()))};
  }

  Nesting nesting() const override { return nesting_; }

  bool awaitsClosing() const override {
    return path_.empty() ? listIsOpen_.value_or(false) : nesting_.toEnter <= std::ssize(path_);
  }

 private:
  static Frame between(std::string_view rest, std::size_t length) {
    return {length, 0, std::ranges::count(rest.substr(0, length), '\n')};
  }

  std::size_t walkBetween(std::string_view rest) {
    std::size_t at = 0;
    for (; at < rest.size(); ++at) {
      const char byte = rest[at];
      if (byte == ']' && !path_.empty()) {
        nesting_.toEnter = 1;
        return at + 1;
      }
      if (byte == ']' || (byte == '[' && path_.empty())) {
        listIsOpen_ = byte == '[';
      } else if (byte != ',' && !isJsonSpace(byte)) {
        break;
      }
    }
    return at;
  }

  // Where the first brace of the next record is.
  [[nodiscard]] std::size_t findOpening(std::string_view text, std::size_t from) const {
    const std::size_t found = text.find(opening_, from);
    return found == std::string_view::npos ? found : found + opening_.find('{');
  }

  Frame frameValue(std::string_view rest, bool whole) {
    BracketScan scan;
    const std::size_t length = scan.feed(rest);
    const BracketScan::State state = scan.state();
    if (state == BracketScan::State::Closed && length <= kMaxRecordBytes) {
      return frameLines(rest, length);
    }
    const bool full = rest.size() == kLongestFrame;
    if (state == BracketScan::State::Open && !whole && !full) return {};
    // A record that is only long may have the opening inside it, unless that holds its indentation.
    const bool onlyLong = state != BracketScan::State::Broken && full;
    if (!onlyLong || opening_.find('\n') != std::string::npos) {
      const std::size_t next = findOpening(rest, 1);
      if (next != std::string_view::npos) return frameBroken(rest, next);
    }
    if (!full) return whole ? frameBroken(rest, rest.size()) : Frame();
    oversize_ = onlyLong ? BracketScan() : scan;
    return {.defect = Defect::Oversize};
  }

  static Frame frameBroken(std::string_view rest, std::size_t length) {
    Frame frame = frameLines(rest, length);
    const std::size_t last = rest.substr(0, length).find_last_not_of(", \t\r\n");
    frame.recordLength = last + 1;
    return frame;
  }

  // What is no object goes on to the end of its line or item.
  Frame frameJunk(std::string_view rest, bool whole) {
    const std::size_t quoted =
        rest[0] == '"' ? jsonStringLength(rest.substr(0, rest.find('\n'))) : 1;
    const std::size_t end = rest.find_first_of(quoted == 0 ? "\n" : junkEnds(), quoted);
    if (end != std::string_view::npos) return frameBroken(rest, end);
    if (rest.size() < kLongestFrame) return whole ? frameBroken(rest, rest.size()) : Frame();
    oversize_.reset();
    return {.defect = Defect::Oversize};
  }

  [[nodiscard]] const char* junkEnds() const { return isList_ ? "\n{,]" : "\n{"; }

  // A document that lacks the list is a record itself, so that it gets a fate.
  std::optional<Frame> frameIfWithoutList(std::string_view rest, bool whole) try {
    JsonFramer ahead = *this;
    std::size_t length = ahead.walkOutside(rest, whole);
    const auto isOnTheWay = [&] {
      return ahead.nesting_.toEnter > 0 && ahead.nesting_.toEnter <= std::ssize(path_);
    };
    for (std::size_t step = 1; step > 0 && length < rest.size() && isOnTheWay(); length += step) {
      step = ahead.walkOutside(rest.substr(length), whole);
    }
    if (ahead.nesting_.toEnter == 0) return std::nullopt;
    if (isOnTheWay() && !whole) {
      awaitsList_ = rest.size() == kLongestFrame;
      return awaitsList_ ? std::nullopt : std::optional(Frame());
    }
    Frame frame = frameLines(rest, isOnTheWay() ? rest.size() : length);
    frame.defect = Defect::NoList;
    return frame;
  } catch (const FramingError&) {
    return std::nullopt;  // The walk itself meets it again, and knows the line.
  }

  // Passes over one token of the document around the list. Returns 0 if it needs more.
  std::size_t walkOutside(std::string_view rest, bool whole) {
    const char byte = rest[0];
    if (isJsonSpace(byte) || byte == ',') return 1;
    if (nesting_.toEnter > std::ssize(path_)) {
      if (byte == '{') --nesting_.toEnter;
      if (byte == '{' || byte == '[' || byte == ']') return 1;
      throw FramingError("is not JSON, and lies outside the list of records. Remove it.");
    }
    if (byte == '"') {
      const std::size_t length = walkString(rest, whole);
      if (length > 0 || rest.size() < kLongestFrame) return length;
      throw FramingError("has a text of over 8 MiB outside the list of records. Remove it.");
    }
    if (byte == '{' || byte == '[') ++nesting_.toLeave;
    if (byte != '}' && byte != ']') return 1;
    if (nesting_.toLeave > 0) {
      --nesting_.toLeave;
    } else if (awaitsList_ && nesting_.toEnter == std::ssize(path_)) {
      throw FramingError(
          "ends a document of over 8 MiB that has no list under source.records. Remove it.");
    } else {
      ++nesting_.toEnter;
    }
    return 1;
  }

  // The key that is next on the path is taken together with its bracket.
  std::size_t walkString(std::string_view rest, bool whole) {
    const std::size_t length = jsonStringLength(rest);
    if (length == 0) return whole ? rest.size() : 0;
    const std::string_view key = rest.substr(1, length - 2);
    if (key.find('\n') != std::string_view::npos) {
      throw FramingError("has a quote that is never closed, outside the list of records.");
    }
    if (nesting_.toLeave > 0 || looseName(key) != path_[path_.size() - nesting_.toEnter]) {
      return length;
    }
    const std::size_t value = rest.find_first_not_of(": \t\r\n", length);
    if (value == std::string_view::npos) return whole ? length : 0;
    if (rest[value] != (nesting_.toEnter == 1 ? '[' : '{')) return length;
    if (--nesting_.toEnter == 0) awaitsList_ = false;
    return value + 1;
  }

  bool isList_;
  std::vector<std::string> path_;
  std::string opening_;
  Nesting nesting_;
  bool checksDocuments_;
  bool awaitsList_ = false;         // in a document whose start was too long to look through
  std::optional<bool> listIsOpen_;  // unknown at first, as reading may resume inside the list
  // Of the record being skipped: at its start, or broken; nothing once only the opening is sought.
  std::optional<BracketScan> oversize_;
};

}  // namespace

std::unique_ptr<Framer> makeJsonFramer(const Dialect& dialect, Nesting start) {
  return std::make_unique<JsonFramer>(dialect, start);
}

}  // namespace tidemark
