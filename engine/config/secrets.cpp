#include "engine/config/secrets.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <vector>

#include "engine/base/error.h"

namespace tidemark {
namespace {

// The NAME of the ${NAME} that `text` starts with, or nothing.
std::string_view variableAt(std::string_view text) {
  const std::size_t end = text.find('}');
  if (!text.starts_with("${") || end == std::string_view::npos) return {};
  const std::string_view name = text.substr(2, end - 2);
  const auto fits = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
  return std::ranges::all_of(name, fits) ? name : std::string_view();
}

// It errs on the safe side, as a password may hold any character and the address may be malformed.
bool hasPassword(std::string_view address) {
  std::string text;
  while (!address.empty()) {
    const std::string_view variable = variableAt(address);
    if (variable.empty()) text += absl::ascii_tolower(address.front());
    address.remove_prefix(variable.empty() ? 1 : variable.size() + 3);
  }
  const std::size_t slashes = text.find("://");
  const std::size_t colon = text.find(':', slashes == std::string::npos ? 0 : slashes + 1);
  const std::size_t at = text.rfind('@');
  if (at != std::string::npos && colon < at && colon + 1 < at) return true;

  const std::string named = absl::StrReplaceAll(text + '&', {{"password=&", ""}});
  return named.find("password") != std::string::npos;
}

}  // namespace

bool holdsSecret(std::string_view key, std::string_view value) {
  // Any key that a URL was given to, as the key may be misspelt.
  const bool isAddress = key.ends_with("url") || value.find("://") != std::string_view::npos;
  return isSecretProperty(key) || (isAddress && hasPassword(value));
}

bool isSecretProperty(std::string_view name) {
  constexpr std::array<std::string_view, 8> kSigns{"pass",    "secret", "key.pem",   "ssl_key",
                                                   ".config", "jaas",   "user.info", "extensions"};
  const std::string lower = absl::AsciiStrToLower(std::string(name));
  return lower.ends_with(".token") || std::ranges::any_of(kSigns, [&](std::string_view sign) {
           return lower.find(sign) != std::string::npos;
         });
}

std::string variableInPlaceOf(std::string_view key, std::string_view secret) {
  const std::string_view variable = variableAt(secret);
  if (!variable.empty() && variable.size() + 3 == secret.size()) return std::string(secret);
  std::string name = absl::AsciiStrToUpper(std::string(key));
  std::ranges::replace_if(name, std::not_fn(absl::ascii_isalnum), '_');
  return "${TIDEMARK_" + name + "}";
}

std::string withoutSecretValue(std::string_view word) {
  // A colon or a space may have been typed for the equals sign.
  const std::size_t end = word.find_first_of("=: ");
  const std::string_view key = word.substr(0, end);
  if (end >= word.size() - 1 || !holdsSecret(key, word.substr(end + 1))) return std::string(word);
  return std::string(word.substr(0, end + 1)) + variableInPlaceOf(key, word.substr(end + 1));
}

std::string withSecretMasked(std::string text, std::string_view secret) {
  constexpr std::size_t kShortestPart = 4;  // shorter ones would be found in ordinary words
  const std::string whole(secret);
  std::vector<std::pair<std::string, std::string>> masks{{whole, "***"}};
  for (const absl::string_view part : absl::StrSplit(whole, absl::ByAnyChar(" \n=,;\"'"))) {
    if (part.size() >= kShortestPart) masks.emplace_back(part, "***");
  }
  absl::StrReplaceAll(masks, &text);
  return text;
}

namespace {

bool& isEnvironmentSealed() {
  thread_local bool sealed = false;
  return sealed;
}

}  // namespace

void sealEnvironmentOfThread() {
  isEnvironmentSealed() = true;
}

std::string withEnvironment(std::string_view text, std::string_view what) {
  if (isEnvironmentSealed() && text.find("${") != std::string_view::npos)
    throw UsageError("{} names a variable, which a server does not read. Write its value.", what);
  std::string expanded;
  while (!text.empty()) {
    const std::string name(variableAt(text));
    if (name.empty()) {
      expanded += text.front();
      text.remove_prefix(1);
      continue;
    }
    const char* value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): none sets it
    if (value == nullptr) {
      throw UsageError("{} is read from the environment, where {} is not set.{}", what, name,
                       name.starts_with("TIDEMARK_S")
                           ? " A store never keeps a secret: set that, or give --config again."
                           : "");
    }
    expanded += value;
    text.remove_prefix(name.size() + 3);
  }
  return expanded;
}

}  // namespace tidemark
