#include "engine/http/http_target.h"

#include <arpa/inet.h>
#include <curl/curl.h>

#include <memory>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace tidemark {
namespace {

std::string partOfUrl(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  if (curl_url_get(url, part, &text, 0) != CURLUE_OK) return {};
  return std::unique_ptr<char, decltype(&curl_free)>(text, curl_free).get();
}

struct Transfer {
  const HttpRequest& request;
  std::string body;
  curl_off_t moved = 0;
  std::chrono::steady_clock::time_point movedAt = std::chrono::steady_clock::now();
  bool fellSilent = false;
};

std::size_t takeAnswer(char* bytes, std::size_t size, std::size_t count, void* to) {
  constexpr std::size_t kLongest = std::size_t{16} << 20;
  auto& transfer = *static_cast<Transfer*>(to);
  const std::string_view piece(bytes, size * count);
  if (transfer.request.receive) return transfer.request.receive(piece) ? piece.size() : 0;
  transfer.body.append(piece.substr(0, kLongest - transfer.body.size()));
  return piece.size();
}

int askToAbandon(void* of, curl_off_t /*toGet*/, curl_off_t got, curl_off_t /*toSend*/,
                 curl_off_t sent) {
  auto& transfer = *static_cast<Transfer*>(of);
  const HttpRequest& request = transfer.request;
  const auto now = std::chrono::steady_clock::now();
  if (std::exchange(transfer.moved, got + sent) != got + sent) transfer.movedAt = now;
  transfer.fellSilent = request.longestSilence && now - transfer.movedAt > *request.longestSilence;
  return transfer.fellSilent || (request.abandon && request.abandon()) ? 1 : 0;
}

}  // namespace

HttpConnections::Handle HttpConnections::take() {
  const MutexLock lock(mutex_);
  if (idle_.empty()) return {curl_easy_init(), curl_easy_cleanup};
  Handle handle = std::move(idle_.back());
  idle_.pop_back();
  return handle;
}

void HttpConnections::keep(Handle handle) {
  constexpr std::size_t kMostIdle = 6;
  curl_easy_reset(handle.get());
  const MutexLock lock(mutex_);
  if (idle_.size() < kMostIdle) idle_.push_back(std::move(handle));
}

bool isLoopback(const std::string& host) {
  in_addr address{};
  if (inet_pton(AF_INET, host.c_str(), &address) == 1)
    return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  return host == "localhost" || host == "::1" || host == "[::1]";
}

std::string percentEncoded(std::string_view text) {
  const std::string whole(text);
  const std::unique_ptr<char, decltype(&curl_free)> encoded(
      curl_easy_escape(nullptr, whole.c_str(), static_cast<int>(whole.size())), curl_free);
  if (!encoded) throw std::bad_alloc();
  return encoded.get();
}

std::string percentDecoded(std::string_view text) {
  const std::unique_ptr<char, decltype(&curl_free)> decoded(
      curl_easy_unescape(nullptr, std::string(text).c_str(), 0, nullptr), curl_free);
  if (!decoded) throw std::bad_alloc();
  return decoded.get();
}

HttpTarget::HttpTarget(std::string url, std::string_view setting) : url_(std::move(url)) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (started != CURLE_OK) throw Error("Cannot start libcurl: {}.", curl_easy_strerror(started));
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  const bool readable = curl_url_set(parsed.get(), CURLUPART_URL, url_.c_str(), 0) == CURLUE_OK;
  const std::string scheme = partOfUrl(parsed.get(), CURLUPART_SCHEME);
  if (!readable || (scheme != "http" && scheme != "https")) {
    throw UsageError("{} takes a URL that begins with http:// or https://.", setting);
  }
  host_ = printable(partOfUrl(parsed.get(), CURLUPART_HOST));
  isOnLoopback_ = isLoopback(host_);
  const std::string port = partOfUrl(parsed.get(), CURLUPART_PORT);
  hostAndPort_ = port.empty() ? host_ : host_ + ':' + port;
}

HttpAnswer HttpTarget::send(HttpRequest request) const {
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(nullptr, curl_slist_free_all);
  if (!request.bearerToken.empty())
    request.headers.push_back("Authorization: Bearer " + request.bearerToken);
  for (const std::string& header : request.headers)
    headers.reset(curl_slist_append(headers.release(), header.c_str()));
  HttpConnections own;
  HttpConnections& connections = request.connections != nullptr ? *request.connections : own;
  HttpConnections::Handle handle = connections.take();
  if (!handle) return {.failure = "out of memory"};
  CURL* curl = handle.get();
  Transfer transfer{request};
  const std::string url =
      request.path.empty() ? url_ : url_.substr(0, url_.find_last_not_of('/') + 1) + request.path;
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "Tidemark");
  if (request.body) curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body->c_str());
  if (!request.username.empty()) {
    curl_easy_setopt(curl, CURLOPT_USERNAME, request.username.c_str());
    curl_easy_setopt(curl, CURLOPT_PASSWORD, request.password.c_str());
  }
  if (!request.caFile.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, request.caFile.c_str());
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
  if (isOnLoopback_) curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L);  // or a time-out would wait for a stuck resolver
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, takeAnswer);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, askToAbandon);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
  const CURLcode result = curl_easy_perform(curl);
  if (transfer.fellSilent)
    return {.failure = "Nothing came for " + describeDuration(*request.longestSilence)};
  if (result != CURLE_OK) {
    return {.failure = curl_easy_strerror(result),
            .wasAbandoned = result == CURLE_ABORTED_BY_CALLBACK,
            .wasUntrusted = result == CURLE_PEER_FAILED_VERIFICATION};
  }
  HttpAnswer answer{.body = std::move(transfer.body)};
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &answer.status);
  connections.keep(std::move(handle));
  return answer;
}

std::optional<PostFailure> HttpTarget::post(const std::string& json, Duration timeout,
                                            std::function<bool()> abandon) const {
  const HttpAnswer answer = send({.body = json,
                                  .headers = {"Content-Type: application/json"},
                                  .timeout = timeout,
                                  .abandon = std::move(abandon)});
  if (answer.wasAbandoned) return PostFailure{"the run ended first"};
  if (answer.status == 0) return PostFailure{answer.failure, true};
  if (answer.status / 100 == 2) return std::nullopt;
  return PostFailure{fmt::format("it answered with HTTP status {}", answer.status),
                     answer.status >= 500 || answer.status == 408 || answer.status == 429};
}

}  // namespace tidemark
