#include "engine/runtime/spool.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "engine/base/packing.h"
#include "engine/base/whole_file.h"
#include "engine/store/sqlite/file_access.h"

namespace tidemark {
namespace {

namespace fs = std::filesystem;

constexpr int kWaitingLock = 0;
constexpr std::chrono::hours kLeftoverAge(1);

fs::path withExtension(fs::path path, const char* extension) {
  return path.replace_extension(extension);
}

// Those who may write the store may decide, and no one else may read the payloads in requests.
fs::path makeSpool(const fs::path& store) {
  fs::path folder = spoolOf(store);
  const bool there = mkdir(folder.c_str(), S_IRWXU) == 0 || errno == EEXIST;
  const int opened = there ? open(folder.c_str(), O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1;
  if (opened < 0) {
    throw Error("Cannot use {}: {}.", folder.string(), std::generic_category().message(errno));
  }
  shareLikeStore(opened, store);
  close(opened);
  return folder;
}

// The other side sees all of the file or none.
bool publishFile(const fs::path& path, std::string_view content) {
  const fs::path draft = withExtension(path, ".draft");
  std::ofstream out(draft, std::ios::binary);
  out << content;
  out.close();
  std::error_code error;
  // The folder keeps others out. The other side may be another user, whatever this one's umask.
  fs::permissions(draft, fs::perms::group_read | fs::perms::others_read, fs::perm_options::add,
                  error);
  if (out) fs::rename(draft, path, error);
  const bool published = out && !error;
  if (!published) fs::remove(draft, error);
  return published;
}

// The other side may remove it at any moment.
std::optional<std::string> readIfThere(const fs::path& path) try {
  return readWholeFile(path);
} catch (const UsageError&) {
  return std::nullopt;
}

Request unpackRequest(const std::string& bytes) try {
  return unpack<Request>(bytes);
} catch (const Error&) {
  throw Refusal("The running engine cannot read this request. Use the same version of Tidemark.");
}

}  // namespace

SpooledRequest::SpooledRequest(const fs::path& store, const Request& request)
    : stem_(makeSpool(store) / randomName()), lock_({store, withExtension(stem_, ".draft")}) {
  if (!lock_.tryTake(kWaitingLock) ||
      !publishFile(withExtension(stem_, ".request"), pack(request))) {
    throw Error("Cannot write to {}. Is the disk full? Nothing was changed.",
                stem_.parent_path().string());
  }
}

SpooledRequest::~SpooledRequest() {
  std::error_code ignored;
  for (const char* extension : {".request", ".refusal", ".forbidden"}) {
    fs::remove(withExtension(stem_, extension), ignored);
  }
}

// Both sides claim a request by removing it, which only one of them can.
bool SpooledRequest::withdraw() const {
  std::error_code error;
  return fs::remove(withExtension(stem_, ".request"), error);
}

void SpooledRequest::throwIfRefused() const {
  if (const auto why = readIfThere(withExtension(stem_, ".refusal"))) throw Refusal("{}", *why);
  if (const auto why = readIfThere(withExtension(stem_, ".forbidden"))) throw Forbidden("{}", *why);
}

void serveSpool(const fs::path& folder, const std::function<void(const Request&)>& decide) {
  std::error_code error;
  std::vector<std::pair<fs::file_time_type, fs::path>> requests;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, error)) {
    const fs::file_time_type written = file.last_write_time(error);
    if (file.path().extension() == ".request") {
      requests.emplace_back(written, file.path());
    } else if (!error && written < fs::file_time_type::clock::now() - kLeftoverAge) {
      fs::remove(file.path(), error);
    }
  }
  std::ranges::sort(requests);
  for (const auto& [written, path] : requests) {
    const std::optional<std::string> bytes = readIfThere(path);
    const bool awaited = FileLock::isTaken({.path = path}, kWaitingLock);
    if (!bytes || !fs::remove(path, error) || !awaited) continue;
    try {
      decide(unpackRequest(*bytes));
    } catch (const Refusal& refusal) {
      const char* extension = refusal.code() == ErrorCode::Forbidden ? ".forbidden" : ".refusal";
      if (!publishFile(withExtension(path, extension), refusal.what())) {
        throw Error("Cannot write to {}. Is the disk full?", folder.string());
      }
    }
  }
}

fs::path spoolOf(const fs::path& store) {
  return besideStore(store, "-spool");
}

std::string randomName() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

}  // namespace tidemark
