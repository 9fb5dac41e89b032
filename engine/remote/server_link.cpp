#include "engine/remote/server_link.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <ranges>

#include "engine/base/cancellation.h"
#include "engine/base/text.h"
#include "engine/base/whole_file.h"
#include "engine/remote/calls.h"

namespace tidemark {
namespace {

constexpr std::string_view kServersUrl = "A server's address";
// A server says something several times a second, however long a call takes.
constexpr Duration kLongestSilence = std::chrono::seconds(5);

[[noreturn]] void rethrow(const Failure& failure) {
  std::string message;
  for (const auto line : std::views::split(failure.message, '\n'))
    (message += message.empty() ? "" : "\n") += printable({line.begin(), line.end()});
  switch (named<ErrorCode>(failure.code).value_or(ErrorCode::Failed)) {
    case ErrorCode::Usage: throw UsageError("{}", message);
    case ErrorCode::NotFound: throw NotFound("{}", message);
    case ErrorCode::Refused: throw Refusal("{}", message);
    case ErrorCode::Forbidden: throw Forbidden("{}", message);
    case ErrorCode::NotSignedIn: throw NotSignedIn("{}", message);
    case ErrorCode::Damaged: throw DamagedStore("{}", message);
    case ErrorCode::MissingZone: throw MissingZone("{}", message);
    case ErrorCode::Cancelled: throw LinkDown("The server stopped before it could answer.");
    default: throw Error("{}", message);
  }
}

// Takes an answer's bytes as they come, and acts on each whole line.
class AnswerLines {
 public:
  AnswerLines(ServerLink::ReadValue readRow, ServerLink::ReadValue readResult,
              const Progress& progress)
      : readRow_(readRow), readResult_(readResult), progress_(progress) {}

  void add(std::string_view bytes) {
    for (std::size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos;) {
      unfinished_ += bytes.substr(0, end);
      bytes.remove_prefix(end + 1);
      readLine();
      unfinished_.clear();
    }
    unfinished_ += bytes;
  }

  [[nodiscard]] bool isWhole() const { return isWhole_; }

 private:
  void readLine() {
    static const WireNames kKinds{"row", "result", "progress", "error"};
    in_.load(unfinished_);
    in_.members(kKinds, 0, [this](std::size_t index) {
      const std::string& kind = kKinds[index];
      if (kind == "row") {
        readRow_(in_);
      } else if (kind == "result") {
        readResult_(in_);
        isWhole_ = true;
      } else if (kind == "progress") {
        ProgressNote note;
        readWire(in_, note);
        if (progress_) progress_(note.stage.empty() ? "Working" : printable(note.stage), note.done);
      } else {
        Failure failure;
        readWire(in_, failure);
        rethrow(failure);
      }
    });
  }

  ServerLink::ReadValue readRow_;
  ServerLink::ReadValue readResult_;
  const Progress& progress_;
  WireReader in_{WireReader::Of::Answer};
  std::string unfinished_;
  bool isWhole_ = false;
};

}  // namespace

bool ServerAddress::isOne(std::string_view text) {
  return text.starts_with("http://") || text.starts_with("https://");
}

ServerAddress ServerAddress::parse(std::string_view text) {
  text = trimmed(text);
  const std::size_t path = isOne(text) ? text.find('/', text.find("//") + 2) : 0;
  ServerAddress address{std::string(text.substr(0, path))};
  if (!isOne(text) || address.url.find_first_of("@?#") != std::string::npos) {
    throw UsageError("{} is like https://ops.example.com:7878, with no user or token in it.",
                     kServersUrl);
  }
  if (!HttpTarget(address.url, kServersUrl).isOnLoopback() && text.starts_with("http://")) {
    throw UsageError("A token goes over plain HTTP only to this machine. Use https://{}.",
                     printable(address.url.substr(address.url.find("//") + 2)));
  }
  std::string_view name = text.substr(std::min(address.url.size() + 1, text.size()));
  if (name.ends_with('/')) name.remove_suffix(1);
  address.pipeline = percentDecoded(name);
  return address;
}

Credentials Credentials::fromEnvironment() {
  const auto read = [](const char* name) {
    const char* value = secure_getenv(name);
    return std::string(value != nullptr ? value : "");
  };
  return {read("TIDEMARK_TOKEN"), read("TIDEMARK_CA_FILE")};
}

ServerLink::ServerLink(const ServerAddress& address, Credentials credentials)
    : url_(ServerAddress::parse(address.url).url),
      target_(url_, kServersUrl),
      credentials_(std::move(credentials)) {
  credentials_.token = std::string(trimmed(credentials_.token));
  if (credentials_.token.empty())
    throw NotSignedIn("{} needs a token. Set TIDEMARK_TOKEN to yours.", hostAndPort());
  if (!std::ranges::all_of(credentials_.token, absl::ascii_isgraph))
    throw NotSignedIn("That is not a token: one has only letters, digits and an underscore.");
  if (!credentials_.caFile.empty()) std::ignore = readWholeFile(credentials_.caFile);
}

ServerStatus ServerLink::statuses() const {
  ServerStatus found;
  ask(
      "/statuses", {}, [](WireReader& /*row*/) {}, [&](WireReader& in) { readWire(in, found); },
      {});
  return found;
}

void ServerLink::ask(const std::string& path, std::optional<std::string> body, ReadValue readRow,
                     ReadValue readResult, const Progress& progress) const {
  throwIfCancelled();
  if (progress) progress("Asking the server", 0);
  AnswerLines lines(readRow, readResult, progress);
  std::exception_ptr thrown;  // it cannot pass through libcurl
  const auto receive = [&](std::string_view bytes) {
    try {
      lines.add(bytes);
    } catch (...) {
      thrown = std::current_exception();
    }
    return !thrown;
  };
  const HttpAnswer answer = target_.send(
      {.path = std::string(kApiRoot) + path,
       .body = std::move(body),
       .headers = {"Content-Type: application/json", fmt::format("Accept: {}", kLinesType)},
       .bearerToken = credentials_.token,
       .caFile = credentials_.caFile,
       .timeout = {},
       .abandon = isCancelled,
       .longestSilence = kLongestSilence,
       .receive = receive,
       .connections = &connections_});
  if (thrown) std::rethrow_exception(thrown);
  if (lines.isWhole()) return;
  if (answer.wasAbandoned) throw Cancelled();
  if (answer.wasUntrusted) {
    throw NotSignedIn(
        "The certificate of {} is not trusted, has expired, or is for another name. For a private "
        "authority, name its certificate in TIDEMARK_CA_FILE, or when you sign in.",
        hostAndPort());
  }
  if (answer.status == 0) throw LinkDown("No answer from {}: {}.", hostAndPort(), answer.failure);
  throw LinkDown("{} answered with HTTP status {}, and not as a Tidemark server does.",
                 hostAndPort(), answer.status);
}

}  // namespace tidemark
