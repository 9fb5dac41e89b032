#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <memory>

// The plumbing of a SQLite VFS that lies on another and changes only a few of its calls.

namespace tidemark {

// An open file. Each call goes to the file below, unless it is overridden, and returns SQLite's
// code.
class LayerFile {
 public:
  LayerFile() = default;
  virtual ~LayerFile();
  LayerFile(const LayerFile&) = delete;
  LayerFile& operator=(const LayerFile&) = delete;

  virtual int open(sqlite3_vfs* vfs, const char* name, int flags, int* gotFlags);
  virtual int read(char* into, int size, std::int64_t offset);
  virtual int write(const char* bytes, int size, std::int64_t offset);
  virtual int truncate(std::int64_t size);
  virtual int sync(int flags);
  virtual int control(int operation, void* argument);

  [[nodiscard]] sqlite3_file* below() const { return below_; }

 private:
  sqlite3_file* below_ = nullptr;
};

// Of a file that a VfsLayer opened.
[[nodiscard]] LayerFile& layerOf(sqlite3_file* file);

// Registers itself under `name`, and must outlive the connections that use it.
struct VfsLayer : sqlite3_vfs {
  using MakeFile = std::unique_ptr<LayerFile> (*)(const char* name, int flags);

  // Without `lower`, it lies on SQLite's default of the moment.
  VfsLayer(const char* name, sqlite3_vfs* lower, MakeFile make);
  VfsLayer(const VfsLayer&) = delete;
  VfsLayer& operator=(const VfsLayer&) = delete;

  [[nodiscard]] sqlite3_vfs* below() const { return fixed ? fixed : sqlite3_vfs_find(nullptr); }

  sqlite3_vfs* fixed;
  MakeFile makeFile;
};

}  // namespace tidemark
