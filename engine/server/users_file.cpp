#include "engine/server/users_file.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <fcntl.h>
#include <sodium.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <toml++/toml.h>
#include <unistd.h>

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/base/whole_file.h"

namespace tidemark {
namespace {

struct Account {
  User user;
  std::string tokenHash;  // in hexadecimal
};

template <std::size_t kSize>
std::string inHexadecimal(const std::array<unsigned char, kSize>& bytes) {
  return absl::BytesToHexString(std::string(bytes.begin(), bytes.end()));
}

// A token has 256 random bits, so a quick hash without salt is enough.
std::string hashOfToken(std::string_view token) {
  const std::vector<unsigned char> bytes(token.begin(), token.end());
  std::array<unsigned char, crypto_hash_sha256_BYTES> hash{};
  crypto_hash_sha256(hash.data(), bytes.data(), bytes.size());
  return inHexadecimal(hash);
}

std::string newToken() {
  std::array<unsigned char, 32> bytes{};
  if (sodium_init() < 0) throw Error("Cannot start libsodium.");
  randombytes_buf(bytes.data(), bytes.size());
  return "tmk_" + inHexadecimal(bytes);
}

// No name can pass for another in the audit log.
bool isUserName(std::string_view name) {
  constexpr std::size_t kLongest = 64;
  return !name.empty() && name.size() <= kLongest && std::ranges::all_of(name, [](char letter) {
    return absl::ascii_isalnum(letter) || absl::StrContains("._@-", letter);
  });
}

std::vector<Account> readAccounts(const std::filesystem::path& path) try {
  const toml::table file = toml::parse(readWholeFile(path));
  using std::filesystem::perms;
  std::error_code unknown;
  if ((status(path, unknown).permissions() & (perms::group_all | perms::others_all)) !=
      perms::none) {
    throw UsageError("Others may use {0}. Make it private: chmod 600 {0}",
                     asShellWord(path.string()));
  }
  std::vector<Account> accounts;
  for (const auto& [name, table] : file) {
    const toml::node_view fields(table);
    const std::optional<Role> role = named<Role>(fields["role"].value_or(std::string()));
    std::string hash = fields["token_sha256"].value_or(std::string());
    if (!isUserName(name.str()) || !role ||
        hash.size() != std::size_t{2} * crypto_hash_sha256_BYTES) {
      throw UsageError(
          "In {}, [{}] needs a role (viewer, operator or approver) and a token_sha256.",
          printable(path.string()), printable(name.str()));
    }
    accounts.push_back({{std::string(name.str()), *role}, std::move(hash)});
  }
  return accounts;
} catch (const toml::parse_error& error) {
  throw UsageError("{} is not TOML, in line {}.", printable(path.string()),
                   error.source().begin.line);
}

// A server sees the old file or the new one. Root's change leaves it with the server's user.
void writeAccounts(const std::filesystem::path& path, const std::vector<Account>& accounts) {
  std::string text = "# `tidemark user` writes this file. A role may also be changed by hand.\n";
  for (const auto& [user, hash] : accounts) {
    text += fmt::format("\n[\"{}\"]\nrole = \"{}\"\ntoken_sha256 = \"{}\"\n", user.name,
                        nameOf(user.role), hash);
  }
  std::string draft = path.string() + ".XXXXXX";
  const int file = mkostemp(draft.data(), O_CLOEXEC);
  struct stat old{};
  const bool written =
      file >= 0 && write(file, text.data(), text.size()) == std::ssize(text) &&
      (stat(path.c_str(), &old) != 0 || fchown(file, old.st_uid, static_cast<gid_t>(-1)) == 0) &&
      fsync(file) == 0 && rename(draft.c_str(), path.c_str()) == 0;
  const std::string cause = std::generic_category().message(errno);
  close(file);
  if (written) return;
  unlink(draft.c_str());
  throw Error("Cannot write {}: {}.", printable(path.string()), cause);
}

// Of two changes at once, neither is lost.
void changeAccounts(const std::filesystem::path& given,
                    const std::function<void(std::vector<Account>&)>& change) {
  const std::filesystem::path path = weakly_canonical(absolute(given));
  const int folder = open(path.parent_path().c_str(), O_DIRECTORY | O_CLOEXEC);
  const absl::Cleanup unlock = [folder] { close(folder); };
  flock(folder, LOCK_EX);
  std::vector<Account> accounts = exists(path) ? readAccounts(path) : std::vector<Account>();
  change(accounts);
  writeAccounts(path, accounts);
  fsync(folder);
}

}  // namespace

std::vector<User> UsersFile::users() const {
  std::vector<User> found;
  for (Account& account : readAccounts(path_)) found.push_back(std::move(account.user));
  return found;
}

std::optional<User> UsersFile::userOf(std::string_view token) const {
  const std::string hash = hashOfToken(token);
  std::optional<User> found;
  for (const Account& account : readAccounts(path_)) {
    if (sodium_memcmp(hash.data(), account.tokenHash.data(), hash.size()) == 0)
      found = account.user;
  }
  return found;
}

std::string UsersFile::add(const User& user) const {
  if (!isUserName(user.name)) {
    throw UsageError("A user's name has up to 64 ASCII letters, digits and . _ @ -, unlike \"{}\".",
                     printable(user.name));
  }
  std::string token = newToken();
  changeAccounts(path_, [&](std::vector<Account>& accounts) {
    for (const Account& account : accounts) {
      if (!absl::EqualsIgnoreCase(account.user.name, user.name)) continue;
      throw Refusal("{} is a user already. For a new token, remove them first.", account.user.name);
    }
    accounts.push_back({user, hashOfToken(token)});
  });
  return token;
}

void UsersFile::remove(const std::string& name) const {
  changeAccounts(path_, [&](std::vector<Account>& accounts) {
    if (std::erase_if(accounts, [&](const Account& one) { return one.user.name == name; }) == 0)
      throw NotFound("{} has no user {}.", printable(path_.string()), printable(name));
  });
}

}  // namespace tidemark
