#include "engine/server/api_server.h"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>

#include <sstream>

#include "engine/base/log.h"
#include "engine/base/text.h"
#include "engine/config/secrets.h"
#include "engine/http/http_target.h"
#include "engine/output/status_report.h"
#include "engine/server/call_slots.h"
#include "engine/server/endpoints.h"
#include "engine/server/open_api.h"
#include "engine/server/served_stores.h"
#include "engine/server/users_file.h"

namespace tidemark {
namespace {

constexpr std::string_view kHealthPath = "/healthz";

HttpReply jsonReply(std::string body) {
  return {.type = "application/json", .body = std::move(body)};
}

HttpReply wrongMethod(const std::string& allowed) {
  HttpReply reply = replyOfFailure(ErrorCode::Usage, "This path takes " + allowed + '.');
  reply.status = 405;
  reply.headers = {{"Allow", allowed}};
  return reply;
}

HttpReply bodyTooLarge() {
  HttpReply reply = replyOfFailure(ErrorCode::Usage, "A request may have 16 MiB at most.");
  reply.status = 413;
  return reply;
}

// Only the message of a missing right is logged, as the others may quote a payload.
void logFailure(const std::string& caller, ErrorCode code, const std::string& message) {
  if (code == ErrorCode::Forbidden) {
    writeLog(LogLevel::Warning, "Refused {}: {}", caller, printable(message));
  } else if (code == ErrorCode::Cancelled) {
    writeLog(LogLevel::Debug, "Cancelled {}.", caller);
  } else {
    const bool isOurs = replyOfFailure(code, {}).status >= 500;
    writeLog(isOurs ? LogLevel::Error : LogLevel::Info, "{} {}: {}.", isOurs ? "Failed" : "Refused",
             caller, nameOf(code));
  }
}

}  // namespace

class ApiServer::Routes {
 public:
  explicit Routes(const ApiOptions& options) : users_(options.users), stores_(options.stores) {
    std::ignore = users_.users();
  }

  // Nobody unknown gets to send a body, or learns which paths there are.
  [[nodiscard]] std::optional<HttpReply> screen(const HttpCall& call) const {
    if (call.path == kHealthPath) return HttpReply{.type = "text/plain", .body = "ok\n"};
    return userOf(call) ? std::nullopt : std::optional(notSignedIn(call));
  }

  [[nodiscard]] HttpReply answer(const HttpCall& call) {
    const std::optional<User> user = userOf(call);  // again, as a body may take long to come
    if (!user) return notSignedIn(call);
    const std::string path =
        call.path.starts_with(kApiRoot) ? call.path.substr(kApiRoot.size()) : "";
    if (path == "/openapi.json" || path == "/pipelines" || path == "/statuses") {
      if (call.method != "GET") return wrongMethod("GET");
      if (path == "/openapi.json") return jsonReply(describeApi(stores_.names()));
      if (path == "/pipelines") return jsonReply(listPipelines());
      return jsonReply(wireLine("result", ServerStatus{*user, stores_.statuses()}));
    }
    constexpr std::string_view kPrefix = "/pipelines/";
    const std::size_t slash = path.rfind('/');
    const bool isCall = path.starts_with(kPrefix) && slash >= kPrefix.size();
    const Endpoint* endpoint = isCall ? findEndpoint(path.substr(slash + 1)) : nullptr;
    if (endpoint == nullptr) {
      return replyOfFailure(ErrorCode::NotFound,
                            fmt::format("There is no such call. See {}/openapi.json.", kApiRoot));
    }
    if (call.method != "POST") return wrongMethod("POST");
    return run(call, *user, path.substr(kPrefix.size(), slash - kPrefix.size()), *endpoint);
  }

 private:
  [[nodiscard]] std::optional<User> userOf(const HttpCall& call) const try {
    const std::string scheme = "Bearer ";
    if (!absl::StartsWithIgnoreCase(call.authorization, scheme)) return {};
    return users_.userOf(trimmed(call.authorization.substr(scheme.size())));
  } catch (const Error& error) {
    writeLog(LogLevel::Error, "Nobody can sign in. {}", error.what());
    return {};
  }

  [[nodiscard]] static HttpReply notSignedIn(const HttpCall& call) {
    writeLog(LogLevel::Warning, "Sign-in from {} failed: {}.", call.peer,
             call.authorization.empty() ? "it has no token" : "its token is not known");
    HttpReply reply = replyOfFailure(
        ErrorCode::NotSignedIn,
        "The server does not know this token. `tidemark user add` makes one, on its machine.");
    reply.headers = {{"WWW-Authenticate", "Bearer"}};
    return reply;
  }

  [[nodiscard]] std::string listPipelines() {
    std::vector<std::string> rows;
    for (const PipelineStatus& pipeline : stores_.statuses()) {
      std::ostringstream row;
      writeOnlyRow(row, Format::Json, [&](RowWriter& writer) { putPipeline(writer, pipeline); });
      rows.push_back(row.str());
    }
    return '[' + absl::StrJoin(rows, ",") + "]\n";
  }

  [[nodiscard]] HttpReply run(const HttpCall& call, const User& user, const std::string& pipeline,
                              const Endpoint& endpoint) {
    const std::string caller = fmt::format("{} on {} by {} from {}", endpoint.name,
                                           printable(pipeline, 40), user.name, call.peer);
    return AnswerStream::reply(
        call, endpoint.hasRows,
        [this, user, pipeline, &endpoint, body = call.body](AnswerStream& stream) {
          sealEnvironmentOfThread();
          user.require(endpoint.needs.role, endpoint.needs.what);
          const CallSlots::Slot slot(slots_, user.name);
          return endpoint.answer(stores_.client(pipeline), user, body, stream);
        },
        std::bind_front(logFailure, caller));
  }

  UsersFile users_;
  ServedStores stores_;
  CallSlots slots_;
};

ApiServer::ApiServer(const ApiOptions& options) {
  if (!options.tls && !isLoopback(options.address.host)) {
    throw UsageError(
        "Without TLS, tokens and payloads would cross the network in the clear. Give --tls-cert "
        "and --tls-key, or listen on 127.0.0.1.");
  }
  routes_ = std::make_unique<Routes>(options);
  http_ = std::make_unique<HttpServer>(
      options.address, options.tls,
      HttpServer::Handlers{std::bind_front(&Routes::screen, routes_.get()),
                           std::bind_front(&Routes::answer, routes_.get()), bodyTooLarge()});
}

ApiServer::~ApiServer() = default;

}  // namespace tidemark
