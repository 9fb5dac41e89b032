#include "app/cli/output_file.h"

#include <filesystem>
#include <iostream>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/runtime/store_file.h"

namespace tidemark {

OutputFile::OutputFile(std::string path, bool replace) : path_(std::move(path)) {
  if (path_ == "-" || !std::filesystem::is_regular_file(path_)) return;
  if (isStore(path_)) throw Error("{} is a store. Name another file.", printable(path_));
  if (replace) return;
  throw Error("{} exists. Name another file, or replace it with --force.", printable(path_));
}

std::ostream& OutputFile::open(bool isPrivate) {
  if (path_ == "-") return std::cout;
  const bool isNew = !std::filesystem::exists(path_);
  if (std::filesystem::is_regular_file(path_)) {
    draft_.emplace(path_);
    std::error_code unsupported;
    std::filesystem::permissions(draft_->path(), std::filesystem::status(path_).permissions(),
                                 unsupported);
  }
  file_.open(draft_ ? draft_->path() : std::filesystem::path(path_), std::ios::binary);
  check();
  if (isNew && isPrivate) {
    using std::filesystem::perms;
    std::error_code unsupported;
    std::filesystem::permissions(path_, perms::owner_read | perms::owner_write, unsupported);
  }
  return file_;
}

void OutputFile::check() {
  if (file_.is_open()) file_.flush();
  if (file_) return;
  throw Error("Cannot write {}: {}.", printable(path_), std::generic_category().message(errno));
}

void OutputFile::finish() {
  check();
  if (draft_) draft_->moveIntoPlace();
}

}  // namespace tidemark
