#include "engine/runtime/store_file.h"

#include "engine/store/schema.h"
#include "engine/store/sqlite/page_checksums.h"
#include "engine/store/store_copy.h"

namespace tidemark {

bool isStore(const std::filesystem::path& path) try {
  return inspectFile(path) == FileKind::Store;
} catch (const Error&) {
  return false;
}

void backUpStore(const std::filesystem::path& store, const std::filesystem::path& to,
                 const Progress& progress) {
  copyStore(store, to, [&](double done) {
    if (progress) progress("Copying", done);
  });
}

std::int64_t salvageStore(const std::filesystem::path& store, const std::filesystem::path& to,
                          const Progress& progress) {
  TolerantReading reading;
  backUpStore(store, to, progress);
  return std::ssize(reading.brokenPages);
}

}  // namespace tidemark
