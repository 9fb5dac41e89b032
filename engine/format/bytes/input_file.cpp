#include "engine/format/bytes/input_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace tidemark {
namespace {

constexpr int kPollMillis = 25;
constexpr int kPipeBytes = 1 << 20;

int openForReading(const std::string& path) {
  if (path == "-") return ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
  // Without O_NONBLOCK, opening a named pipe waits for its writer, and cannot be stopped.
  return ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : printable(path.substr(path.rfind('/') + 1))),
      descriptor_(openForReading(path)) {
  if (descriptor_ < 0) {
    const std::string cause = lastSystemError();
    throw Error("Cannot open {}: {}. Check the path and its permissions.", printable(path), cause);
  }
  struct stat facts = {};
  ::fstat(descriptor_, &facts);
  if (S_ISDIR(facts.st_mode)) {
    ::close(descriptor_);
    throw Error("{} is a folder. Name a file in it.", printable(path));
  }
  if (S_ISREG(facts.st_mode) && path != "-") size_ = facts.st_size;
  // A larger pipe lets its writer work while a chunk is decoded. A refusal only costs speed.
  if (S_ISFIFO(facts.st_mode)) ::fcntl(descriptor_, F_SETPIPE_SZ, kPipeBytes);
}

InputFile::~InputFile() {
  ::close(descriptor_);
}

std::optional<std::size_t> InputFile::read(std::span<char> into, std::int64_t offset) const {
  ssize_t count = 0;
  if (size_) {
    if (offset >= *size_) return 0;
    const std::size_t wanted = std::min<std::size_t>(into.size(), *size_ - offset);
    count = ::pread(descriptor_, into.data(), wanted, offset);
    if (count == 0) failAsChanged();
  } else {
    pollfd request{.fd = descriptor_, .events = POLLIN};
    if (::poll(&request, 1, kPollMillis) <= 0) return std::nullopt;
    count = ::read(descriptor_, into.data(), into.size());
  }
  if (count >= 0) return count;
  if (errno == EINTR || errno == EAGAIN) return std::nullopt;
  throw Error("Cannot read {}: {}.", name_, lastSystemError());
}

void InputFile::failAsChanged() const {
  throw Error("{} was changed while it was being read. Run again once it is only appended to.",
              name_);
}

std::string lastSystemError() {
  return std::generic_category().message(errno);
}

}  // namespace tidemark
