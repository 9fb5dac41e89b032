#include "ui/payload/payload_text.h"

#include <QJsonDocument>
#include <algorithm>

#include "engine/base/text.h"

namespace tidemark::ui {
namespace {

// Empty unless the payload is a JSON object or array.
std::vector<std::string_view> jsonTokens(std::string_view rest) {
  std::vector<std::string_view> tokens;
  if (QJsonDocument::fromJson(QByteArrayView(rest).toByteArray()).isNull()) return tokens;
  while (!(rest = trimmed(rest)).empty()) {
    std::size_t length = 1;
    if (rest[0] == '"') {
      while (length < rest.size() && rest[length] != '"') length += rest[length] == '\\' ? 2 : 1;
      ++length;
    } else {
      length = std::max(length, rest.find_first_of("{}[]:, \t\r\n"));
    }
    tokens.push_back(rest.substr(0, length));
    rest.remove_prefix(tokens.back().size());
  }
  return tokens;
}

bool opensJson(std::string_view token) {
  return token == "{" || token == "[";
}

bool closesJson(std::string_view token) {
  return token == "}" || token == "]";
}

std::string withoutQuotes(std::string_view token) {
  if (!token.starts_with('"')) return std::string(token);
  const QByteArray array = '[' + QByteArrayView(token).toByteArray() + ']';
  return QJsonDocument::fromJson(array)[0].toString().toStdString();
}

}  // namespace

std::string payloadAsReceived(std::string_view payload) {
  std::string text;
  for (std::size_t end = 0; (end = payload.find('\n')) != std::string_view::npos;) {
    text += printable(payload.substr(0, end)) + '\n';
    payload.remove_prefix(end + 1);
  }
  return text + printable(payload);
}

std::string payloadFormatted(std::string_view payload) {
  const std::vector<std::string_view> tokens = jsonTokens(payload);
  if (tokens.empty()) return payloadAsReceived(payload);
  constexpr std::size_t kDeepestIndent = 20;
  std::string text;
  std::size_t depth = 0;
  std::string_view previous;
  for (const std::string_view token : tokens) {
    if (closesJson(token)) --depth;
    // An empty object or array stays on one line.
    if (previous == "," || opensJson(previous) != closesJson(token)) {
      text += '\n';
      text.append(2 * std::min(depth, kDeepestIndent), ' ');
    }
    text += printable(token);
    if (token == ":") text += ' ';
    if (opensJson(token)) ++depth;
    previous = token;
  }
  return text;
}

std::vector<PayloadField> payloadFields(std::string_view payload) {
  const std::vector<std::string_view> tokens = jsonTokens(payload);
  std::vector<PayloadField> fields;
  std::vector<std::string> prefixes;
  int arrays = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    arrays += (token == "[" ? 1 : 0) - (token == "]" ? 1 : 0);
    if (arrays > 0 || token == "]") continue;
    const bool isValue = at >= 2 && tokens[at - 1] == ":";
    const std::string path = isValue ? prefixes.back() + withoutQuotes(tokens[at - 2]) : "";
    if (token == "{") {
      prefixes.push_back(isValue ? path + '.' : "");
    } else if (token == "}") {
      prefixes.pop_back();
    } else if (isValue) {
      fields.push_back({path, withoutQuotes(token)});
    }
  }
  return fields;
}

}  // namespace tidemark::ui
