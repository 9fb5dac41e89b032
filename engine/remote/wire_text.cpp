#include "engine/remote/wire_text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <simdjson.h>

#include <algorithm>
#include <cmath>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace tidemark {

WireNames wireNamesIn(std::string_view list) {
  WireNames names(list.empty() ? 0 : 1);
  for (const char letter : list) {
    if (letter == ',') {
      names.emplace_back();
    } else if (letter != ' ') {
      if (absl::ascii_isupper(letter)) names.back() += '_';
      names.back() += absl::ascii_tolower(letter);
    }
  }
  return names;
}

void WireWriter::separate() {
  if (!json_.empty() && json_.back() != '{' && json_.back() != '[' && json_.back() != ':')
    json_ += ',';
}

void WireWriter::open(char bracket) {
  separate();
  json_ += bracket;
}

void WireWriter::name(std::string_view member) {
  separate();
  appendJsonString(json_, member);
  json_ += ':';
}

void WireWriter::literal(std::string_view json) {
  separate();
  json_ += json;
}

void WireWriter::integer(std::int64_t value) {
  literal(std::to_string(value));
}

void WireWriter::number(double value) {
  literal(fmt::format("{}", std::isfinite(value) ? value : 0));
}

void WireWriter::text(std::string_view bytes) {
  if (!isUtf8(bytes))
    return literal(R"({"base64":")" + absl::Base64Escape(std::string(bytes)) + "\"}");
  separate();
  appendJsonString(json_, bytes);
}

struct WireReader::State {
  Of kind = Of::Request;
  simdjson::dom::parser parser;
  simdjson::dom::element value;
  std::vector<std::string_view> path;
};

WireReader::WireReader(Of kind) : state_(std::make_unique<State>()) {
  state_->kind = kind;
}

WireReader::~WireReader() = default;

void WireReader::load(std::string_view json) {
  state_->path.clear();
  if (state_->parser.parse(json.data(), json.size()).get(state_->value) != simdjson::SUCCESS)
    fail("is not JSON");
}

bool WireReader::isNull() const {
  return state_->value.is_null();
}

bool WireReader::flag() const {
  bool value = false;
  if (state_->value.get(value) != simdjson::SUCCESS) fail("must be true or false");
  return value;
}

std::int64_t WireReader::integer(std::int64_t least, std::int64_t most) const {
  std::int64_t value = 0;
  if (state_->value.get(value) != simdjson::SUCCESS || value < least || value > most)
    fail(fmt::format("must be a whole number from {} to {}", least, most));
  return value;
}

double WireReader::number() const {
  double value = 0;
  if (state_->value.get(value) != simdjson::SUCCESS) fail("must be a number");
  return value;
}

std::string WireReader::text() const {
  std::string_view value;
  if (state_->value.get(value) == simdjson::SUCCESS) return std::string(value);
  std::string bytes;
  if (state_->value["base64"].get(value) != simdjson::SUCCESS ||
      !absl::Base64Unescape(std::string(value), &bytes))
    fail("must be text");
  return bytes;
}

std::size_t WireReader::choice(std::span<const char* const> names) const {
  const auto found = std::ranges::find(names, text());
  if (found == names.end()) fail("must be " + inWords({names.begin(), names.end()}, "or"));
  return found - names.begin();
}

void WireReader::items(absl::FunctionRef<void()> readItem) {
  simdjson::dom::array list;
  if (state_->value.get(list) != simdjson::SUCCESS) fail("must be a list");
  for (const simdjson::dom::element item : list) {
    state_->value = item;
    readItem();
  }
}

void WireReader::members(std::span<const std::string> names, std::size_t required,
                         absl::FunctionRef<void(std::size_t)> readMember) {
  simdjson::dom::object object;
  if (state_->value.get(object) != simdjson::SUCCESS) fail("must be an object");
  for (const std::string& name : names.first(required)) {
    if (object[name].error() != simdjson::SUCCESS) fail("lacks " + name);
  }
  for (const auto [name, value] : object) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
      if (state_->kind == Of::Answer) continue;
      fail(fmt::format("has no member \"{}\"", printable(name, 64)));
    }
    state_->value = value;
    state_->path.push_back(name);
    readMember(found - names.begin());
    state_->path.pop_back();
  }
}

void WireReader::fail(std::string_view problem) const {
  std::string place;
  for (const std::string_view name : state_->path) (place += place.empty() ? "" : ".") += name;
  if (state_->kind == Of::Request)
    throw UsageError("{} {}.", place.empty() ? "The request" : place, problem);
  throw LinkDown("The answer is not that of a Tidemark server of this version: {} {}.",
                 place.empty() ? "it" : place, problem);
}

}  // namespace tidemark
