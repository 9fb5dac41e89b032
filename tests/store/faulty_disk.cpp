#include "tests/store/faulty_disk.h"

#include <filesystem>
#include <fstream>

#include "engine/store/sqlite/vfs_layer.h"
#include "tests/support/scratch.h"

namespace tidemark::test {
namespace {

constexpr std::size_t kSectorBytes = 4096;

FaultyDisk* currentDisk = nullptr;

sqlite3_vfs* realDisk() {
  return sqlite3_vfs_find("unix");
}

}  // namespace

// Writes go through to the real file, as they would to the system's cache.
class FaultyDisk::File : public LayerFile {
 public:
  explicit File(const char* name) : path_(name != nullptr ? name : "") {
    if (currentDisk->images_.contains(path_)) return;
    currentDisk->images_[path_].durable = std::filesystem::exists(path_) ? contentOf(path_) : "";
  }

  int write(const char* bytes, int size, std::int64_t offset) override {
    if (const int refusal = currentDisk->admit(Change::Write)) return refusal;
    for (std::string_view rest(bytes, size); !rest.empty();) {
      const std::int64_t at = offset + (rest.data() - bytes);
      const std::string_view sector = rest.substr(0, kSectorBytes - at % kSectorBytes);
      image().unsynced.push_back({at, std::string(sector)});
      rest.remove_prefix(sector.size());
    }
    return LayerFile::write(bytes, size, offset);
  }

  int truncate(std::int64_t size) override {
    if (const int refusal = currentDisk->admit(Change::Shrink)) return refusal;
    image().unsynced.push_back({size});
    return LayerFile::truncate(size);
  }

  int sync(int /*flags*/) override {
    if (const int refusal = currentDisk->admit(Change::Sync)) return refusal;
    if (!currentDisk->honest_) return SQLITE_OK;
    for (const Unsynced& change : image().unsynced) image().apply(change);
    image().unsynced.clear();
    return SQLITE_OK;
  }

 private:
  Image& image() { return currentDisk->images_[path_]; }

  std::string path_;
};

FaultyDisk::FaultyDisk(DiskFault fault, int atChange) : fault_(fault), faultAt_(atChange) {
  static VfsLayer layer("faulty", realDisk(), [](const char* name, int /*flags*/) {
    return std::unique_ptr<LayerFile>(std::make_unique<File>(name));
  });
  layer.xDelete = [](sqlite3_vfs* /*vfs*/, const char* name, int /*syncFolder*/) {
    if (currentDisk->admit(Change::Shrink) != SQLITE_OK) return SQLITE_IOERR_DELETE;
    currentDisk->images_.erase(name);
    return realDisk()->xDelete(realDisk(), name, 0);
  };
  currentDisk = this;
  sqlite3_vfs_register(&layer, 1);
}

FaultyDisk::~FaultyDisk() {
  sqlite3_vfs_register(realDisk(), 1);
  currentDisk = nullptr;
}

int FaultyDisk::admit(Change change) {
  const int number = changes_++;
  if (faultAt_ < 0 || number < faultAt_) return SQLITE_OK;
  if (fault_ == DiskFault::Full) return change == Change::Shrink ? SQLITE_OK : SQLITE_FULL;
  if (fault_ == DiskFault::OneError && number > faultAt_) return SQLITE_OK;
  return change == Change::Sync ? SQLITE_IOERR_FSYNC : SQLITE_IOERR_WRITE;
}

void FaultyDisk::dropUnsynced(double chanceKept, std::mt19937& random) {
  std::bernoulli_distribution kept(chanceKept);
  for (auto& [path, image] : images_) {
    if (!std::filesystem::exists(path)) continue;
    for (const Unsynced& change : image.unsynced) {
      if (kept(random)) image.apply(change);
    }
    std::ofstream(path, std::ios::binary) << image.durable;
    std::filesystem::remove(path + "-shm");
  }
  images_.clear();
}

void FaultyDisk::Image::apply(const Unsynced& change) {
  const std::size_t end = change.offset + change.bytes.size();
  if (change.bytes.empty() || durable.size() < end) durable.resize(end);
  durable.replace(change.offset, change.bytes.size(), change.bytes);
}

}  // namespace tidemark::test
