#pragma once

#include <string>

#include "engine/store/sqlite/vfs_layer.h"

namespace tidemark {

// SQLite writes each page to its log with two system calls, which for small pages cost more than
// the bytes do. This joins the writes of a transaction, and has them in the file when that commits.
// Other files are left alone: a checkpoint gives no chance to report the failure of a write that
// was put off.
class GatheredLog : public LayerFile {
 public:
  // `flags` are those that the file is opened with.
  explicit GatheredLog(int flags);

  int read(char* into, int size, std::int64_t offset) override;
  int write(const char* bytes, int size, std::int64_t offset) override;
  int truncate(std::int64_t size) override;
  int sync(int flags) override;

 private:
  [[nodiscard]] int writeGathered();

  bool isLog_;
  bool inCommitFrame_ = false;  // the last that a transaction writes
  std::string gathered_;
  std::int64_t start_ = 0;
};

}  // namespace tidemark
