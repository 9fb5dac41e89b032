#pragma once

#include <fstream>
#include <string>

namespace tidemark {

// The file that a recording is written to, or standard output for "-".
class RecordingFile {
 public:
  // Throws Error if it exists, unless `replace`.
  RecordingFile(std::string path, bool replace);

  // With `isPrivate`, a new file is for its owner alone, as a store is.
  [[nodiscard]] std::ostream& open(bool isPrivate);
  // Throws Error, naming the file, if anything that was written to it is lost.
  void check();

 private:
  std::string path_;
  std::ofstream file_;
};

}  // namespace tidemark
