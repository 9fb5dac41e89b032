#include "engine/store/sqlite/vfs_layer.h"

#include <cstring>
#include <new>

namespace tidemark {
namespace {

// What SQLite allocates for each file.
struct FileHandle : sqlite3_file {
  LayerFile* layer;
};

template <auto method, class... Arguments>
auto onFileBelow(sqlite3_file* file, Arguments... arguments) {
  sqlite3_file* below = layerOf(file).below();
  return (below->pMethods->*method)(below, arguments...);
}

template <auto method, class... Arguments>
auto onVfsBelow(sqlite3_vfs* vfs, Arguments... arguments) {
  sqlite3_vfs* below = static_cast<VfsLayer*>(vfs)->below();
  return (below->*method)(below, arguments...);
}

// Version 2 has no memory mapping, which would go round read().
constexpr sqlite3_io_methods kLayerMethods{
    .iVersion = 2,
    .xClose =
        [](sqlite3_file* file) {
          delete &layerOf(file);
          return SQLITE_OK;
        },
    .xRead =
        [](sqlite3_file* file, void* into, int size, sqlite3_int64 offset) {
          return layerOf(file).read(static_cast<char*>(into), size, offset);
        },
    .xWrite =
        [](sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
          return layerOf(file).write(static_cast<const char*>(bytes), size, offset);
        },
    .xTruncate = [](sqlite3_file* file,
                    sqlite3_int64 size) { return layerOf(file).truncate(size); },
    .xSync = [](sqlite3_file* file, int flags) { return layerOf(file).sync(flags); },
    .xFileSize = onFileBelow<&sqlite3_io_methods::xFileSize>,
    .xLock = onFileBelow<&sqlite3_io_methods::xLock>,
    .xUnlock = onFileBelow<&sqlite3_io_methods::xUnlock>,
    .xCheckReservedLock = onFileBelow<&sqlite3_io_methods::xCheckReservedLock>,
    .xFileControl = [](sqlite3_file* file, int operation,
                       void* argument) { return layerOf(file).control(operation, argument); },
    .xSectorSize = onFileBelow<&sqlite3_io_methods::xSectorSize>,
    .xDeviceCharacteristics = onFileBelow<&sqlite3_io_methods::xDeviceCharacteristics>,
    .xShmMap = onFileBelow<&sqlite3_io_methods::xShmMap>,
    .xShmLock = onFileBelow<&sqlite3_io_methods::xShmLock>,
    .xShmBarrier = onFileBelow<&sqlite3_io_methods::xShmBarrier>,
    .xShmUnmap = onFileBelow<&sqlite3_io_methods::xShmUnmap>,
};

int openLayerFile(sqlite3_vfs* vfs, const char* name, sqlite3_file* file, int flags,
                  int* gotFlags) try {
  file->pMethods = nullptr;
  const auto& layer = *static_cast<VfsLayer*>(vfs);
  std::unique_ptr<LayerFile> made = layer.makeFile(name, flags);
  const int result = made->open(layer.below(), name, flags, gotFlags);
  if (result != SQLITE_OK) return result;
  static_cast<FileHandle*>(file)->layer = made.release();
  file->pMethods = &kLayerMethods;
  return SQLITE_OK;
} catch (const std::bad_alloc&) {
  return SQLITE_NOMEM;
}

}  // namespace

LayerFile::~LayerFile() {
  if (below_ != nullptr && below_->pMethods != nullptr) below_->pMethods->xClose(below_);
  sqlite3_free(below_);
}

int LayerFile::open(sqlite3_vfs* vfs, const char* name, int flags, int* gotFlags) {
  below_ = static_cast<sqlite3_file*>(sqlite3_malloc(vfs->szOsFile));
  if (below_ == nullptr) return SQLITE_NOMEM;
  std::memset(below_, 0, vfs->szOsFile);
  return vfs->xOpen(vfs, name, below_, flags, gotFlags);
}

int LayerFile::read(char* into, int size, std::int64_t offset) {
  return below_->pMethods->xRead(below_, into, size, offset);
}

int LayerFile::write(const char* bytes, int size, std::int64_t offset) {
  return below_->pMethods->xWrite(below_, bytes, size, offset);
}

int LayerFile::truncate(std::int64_t size) {
  return below_->pMethods->xTruncate(below_, size);
}

int LayerFile::sync(int flags) {
  return below_->pMethods->xSync(below_, flags);
}

int LayerFile::control(int operation, void* argument) {
  return below_->pMethods->xFileControl(below_, operation, argument);
}

LayerFile& layerOf(sqlite3_file* file) {
  return *static_cast<FileHandle*>(file)->layer;
}

VfsLayer::VfsLayer(const char* name, sqlite3_vfs* lower, MakeFile make)
    : sqlite3_vfs{.iVersion = 2,
                  .szOsFile = sizeof(FileHandle),
                  .zName = name,
                  .xOpen = openLayerFile,
                  .xDelete = onVfsBelow<&sqlite3_vfs::xDelete>,
                  .xAccess = onVfsBelow<&sqlite3_vfs::xAccess>,
                  .xFullPathname = onVfsBelow<&sqlite3_vfs::xFullPathname>,
                  .xRandomness = onVfsBelow<&sqlite3_vfs::xRandomness>,
                  .xSleep = onVfsBelow<&sqlite3_vfs::xSleep>,
                  .xCurrentTime = onVfsBelow<&sqlite3_vfs::xCurrentTime>,
                  .xGetLastError = onVfsBelow<&sqlite3_vfs::xGetLastError>,
                  .xCurrentTimeInt64 = onVfsBelow<&sqlite3_vfs::xCurrentTimeInt64>},
      fixed(lower),
      makeFile(make) {
  mxPathname = below()->mxPathname;
  sqlite3_vfs_register(this, 0);
}

}  // namespace tidemark
