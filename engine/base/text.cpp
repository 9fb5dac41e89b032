#include "engine/base/text.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <simdjson.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tidemark {
namespace {

std::string withGroupedDigits(std::string number) {
  const std::size_t first = number.starts_with('-') ? 1 : 0;
  for (std::size_t end = std::min(number.find('.'), number.size()); end > first + 3; end -= 3) {
    number.insert(end - 3, 1, ',');
  }
  return number;
}

std::string withOneDecimalIfSmall(double value) {
  std::string text = fmt::format("{:.{}f}", value, value < 9.95 ? 1 : 0);
  if (text.ends_with(".0")) text.resize(text.size() - 2);
  return text;
}

// C0 and C1 controls, and the marks that reorder the text around them.
bool steersTerminal(std::string_view character) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(character[at]); };
  if (character.size() == 1) return byte(0) < 0x20 || byte(0) == 0x7F;
  if (character.size() == 2) return byte(0) == 0xC2 && byte(1) < 0xA0;
  return byte(0) == 0xE2 && ((byte(1) == 0x80 && byte(2) >= 0xA8 && byte(2) <= 0xAE) ||
                             (byte(1) == 0x81 && byte(2) >= 0xA6 && byte(2) <= 0xA9));
}

}  // namespace

std::string describeCount(std::int64_t count) {
  return withGroupedDigits(std::to_string(count));
}

std::string describeAmount(Decimal amount) {
  return withGroupedDigits(amount.toString());
}

std::string describeAmountChange(Decimal change) {
  return (change > Decimal() ? "+" : "") + describeAmount(change);
}

std::string describeCountChange(std::int64_t change) {
  return (change > 0 ? "+" : "") + describeCount(change);
}

std::string describeDuration(Duration duration) {
  using namespace std::chrono_literals;
  if (duration < 0s) return "-" + describeDuration(-duration);
  if (duration == 0s) return "0 s";
  if (duration < 1s) return fmt::format("{} ms", duration.count());
  const double seconds = std::chrono::duration<double>(duration).count();
  if (duration < 59'500ms) return withOneDecimalIfSmall(seconds) + " s";
  if (duration < 3570s) return withOneDecimalIfSmall(seconds / 60) + " min";
  const std::int64_t minutes = (duration + 30s) / 1min;
  if (duration < 48h) {
    if (minutes % 60 == 0) return fmt::format("{} h", minutes / 60);
    return fmt::format("{} h {:02} min", minutes / 60, minutes % 60);
  }
  const std::int64_t hours = (duration + 30min) / 1h;
  if (hours % 24 == 0 || hours >= 2400) return describeCount((hours + 12) / 24) + " d";
  return fmt::format("{} d {} h", hours / 24, hours % 24);
}

std::string describeBytes(std::int64_t bytes) {
  constexpr std::array kUnits{"B", "kB", "MB", "GB", "TB"};
  double size = std::abs(static_cast<double>(bytes));
  std::size_t unit = 0;
  for (; size >= 999.5 && unit + 1 < kUnits.size(); ++unit) size /= 1000;
  return fmt::format("{}{} {}", bytes < 0 ? "-" : "", withOneDecimalIfSmall(size), kUnits[unit]);
}

std::string describeRatio(double ratio) {
  const double percent = ratio * 100;
  if (percent == 0) return "0%";
  if (percent > 0 && percent < 0.005) return "<0.01%";
  if (percent < 100 && percent >= 99.95) return ">99.9%";
  return fmt::format("{:.{}f}%", percent, std::abs(percent) < 10 ? 2 : 1);
}

std::string describeTime(Time time) {
  std::string text = formatIso(time);
  text.resize(text.size() - (text.ends_with(".000Z") ? 5 : 1));
  text[text.find('T')] = ' ';
  return text;
}

std::string countOf(std::int64_t count, std::string_view one, std::string_view many) {
  if (count == 1) return fmt::format("1 {}", one);
  if (many.empty()) return fmt::format("{} {}s", describeCount(count), one);
  return fmt::format("{} {}", describeCount(count), many);
}

std::size_t utf8Length(std::string_view text) {
  std::size_t length = 0;
  UChar32 code = 0;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  U8_NEXT(bytes, length, text.size(), code);  // NOLINT: ICU's macro has its own style
  return code < 0 ? 0 : length;
}

bool isUtf8(std::string_view text) {
  return simdjson::validate_utf8(text);
}

std::string asValidUtf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const std::size_t length = utf8Length(bytes);
    text += length == 0 ? "\uFFFD" : bytes.substr(0, length);
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

std::string printable(std::string_view text, std::size_t maxCharacters) {
  std::string shown;
  for (std::size_t characters = 0; !text.empty(); ++characters) {
    const std::size_t length = utf8Length(text);
    const std::string_view character = text.substr(0, std::max<std::size_t>(length, 1));
    text.remove_prefix(character.size());
    if (characters + 1 >= maxCharacters && !text.empty()) return shown + "…";
    if (character == "\n") {
      shown += "\\n";
    } else if (character == "\t") {
      shown += "\\t";
    } else if (length == 0 || steersTerminal(character)) {
      for (const char byte : character) {
        shown += fmt::format("\\x{:02X}", static_cast<unsigned char>(byte));
      }
    } else {
      shown += character;
    }
  }
  return shown;
}

void appendJsonString(std::string& out, std::string_view text) {
  const auto plain = [](char c) { return c >= ' ' && c < 0x7F && c != '"' && c != '\\'; };
  out += '"';
  while (!text.empty()) {
    const std::size_t run = std::ranges::find_if_not(text, plain) - text.begin();
    out.append(text.substr(0, run));
    text.remove_prefix(run);
    if (text.empty()) break;
    const std::size_t length = utf8Length(text);
    if (length == 0) {
      out += "\uFFFD";
    } else if (length > 1) {
      out.append(text.substr(0, length));
    } else if (text[0] == '"' || text[0] == '\\') {
      out += '\\';
      out += text[0];
    } else {
      out += fmt::format("\\u{:04x}", static_cast<int>(text[0]));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  out += '"';
}

std::string withoutMentions(std::string_view text) {
  std::string harmless;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char next = at + 1 < text.size() ? text[at + 1] : ' ';
    const bool opens = text[at] == '<' && next != ' ' && !absl::ascii_isdigit(next);
    harmless += opens ? "‹" : text.substr(at, 1);
    if (text[at] == '@' && absl::ascii_isalpha(next)) harmless += "\u200B";
  }
  return harmless;
}

std::string asShellWord(std::string_view word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](char c) {
    return absl::ascii_isalnum(c) ||
           std::string_view("_.=-/,:@+").find(c) != std::string_view::npos;
  });
  if (plain) return std::string(word);
  std::string quoted = "'";
  for (const char c : printable(word)) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + '\'';
}

std::string inWords(const std::vector<std::string>& items, std::string_view conjunction) {
  std::string text;
  for (const std::string& item : items) {
    if (!text.empty()) text += &item == &items.back() ? fmt::format(" {} ", conjunction) : ", ";
    text += item;
  }
  return text;
}

std::string someInWords(std::vector<std::string> items) {
  constexpr std::int64_t kMostNamed = 5;
  if (const std::int64_t more = std::ssize(items) - kMostNamed; more > 1) {
    items.resize(kMostNamed);
    items.push_back(describeCount(more) + " more");
  }
  return inWords(items);
}

}  // namespace tidemark
