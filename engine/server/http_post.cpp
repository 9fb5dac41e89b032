#include "engine/server/http_post.h"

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

std::size_t discardAnswer(char* /*bytes*/, std::size_t size, std::size_t count, void* /*unused*/) {
  return size * count;
}

int askToAbandon(void* abandon, curl_off_t /*toGet*/, curl_off_t /*got*/, curl_off_t /*toSend*/,
                 curl_off_t /*sent*/) {
  return (*static_cast<std::function<bool()>*>(abandon))() ? 1 : 0;
}

}  // namespace

HttpTarget::HttpTarget(std::string url) : url_(std::move(url)) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (started != CURLE_OK) throw Error("Cannot start libcurl: {}.", curl_easy_strerror(started));
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  const bool readable = curl_url_set(parsed.get(), CURLUPART_URL, url_.c_str(), 0) == CURLUE_OK;
  const std::string scheme = partOfUrl(parsed.get(), CURLUPART_SCHEME);
  if (!readable || (scheme != "http" && scheme != "https")) {
    throw UsageError("--webhook takes a URL that begins with http:// or https://.");
  }
  host_ = printable(partOfUrl(parsed.get(), CURLUPART_HOST));
}

std::optional<PostFailure> HttpTarget::post(const std::string& json, Duration timeout,
                                            std::function<bool()> abandon) const {
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all);
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> request(curl_easy_init(),
                                                                    curl_easy_cleanup);
  if (!request || !headers) return PostFailure{"out of memory", true};
  CURL* curl = request.get();
  curl_easy_setopt(curl, CURLOPT_URL, url_.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "Tidemark");
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, json.c_str());
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(timeout.count()));
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L);  // or a time-out would wait for a stuck resolver
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, discardAnswer);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, askToAbandon);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &abandon);
  const CURLcode result = curl_easy_perform(curl);
  if (result == CURLE_ABORTED_BY_CALLBACK) return PostFailure{"the run ended first"};
  if (result != CURLE_OK) return PostFailure{curl_easy_strerror(result), true};
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  if (status / 100 == 2) return std::nullopt;
  return PostFailure{fmt::format("it answered with HTTP status {}", status),
                     status >= 500 || status == 408 || status == 429};
}

}  // namespace tidemark
