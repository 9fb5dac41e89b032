#pragma once

#include <fstream>
#include <optional>
#include <string>

#include "engine/store/sqlite/draft_file.h"

namespace tidemark {

// The file that a recording or a report is written to, or standard output for "-". A new one grows
// in place, so that a long recording survives its failure. An older one is replaced only by a whole
// one.
class OutputFile {
 public:
  // Throws Error if it exists, unless `replace`.
  OutputFile(std::string path, bool replace);

  // With `isPrivate`, a new file is for its owner alone, as a store is.
  [[nodiscard]] std::ostream& open(bool isPrivate);
  // Throws Error, naming the file, if anything that was written to it is lost.
  void check();
  // Once all is written.
  void finish();

 private:
  std::string path_;
  std::optional<DraftFile> draft_;
  std::ofstream file_;
};

}  // namespace tidemark
