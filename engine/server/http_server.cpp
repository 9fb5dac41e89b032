#include "engine/server/http_server.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <microhttpd.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <algorithm>
#include <memory>

#include "engine/base/error.h"
#include "engine/base/log.h"
#include "engine/base/text.h"

namespace tidemark {
namespace {

constexpr unsigned kMostConnections = 800;
constexpr unsigned kMostFromOneAddress = 200;
constexpr unsigned kIdleSeconds = 60;
// Many clients cannot see a refusal until they have sent their whole body, so one that is not
// absurd is read and dropped.
constexpr std::size_t kMostDropped = 4 * HttpServer::kLongestBody;

using SocketAddress = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

// Null unless the host is an IP address.
SocketAddress socketAddressOf(const std::string& host, int port) {
  const addrinfo wanted{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int failure = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found);
  return {failure == 0 ? found : nullptr, freeaddrinfo};
}

struct Exchange {
  HttpCall call;
  std::size_t received = 0;
  std::optional<HttpReply> refusal;
};

// The part of a reply that libmicrohttpd has not taken yet.
struct Outflow {
  std::string piece;
  std::function<std::string()> more;
  std::size_t taken = 0;
};

std::string headerOf(MHD_Connection* connection, const char* name) {
  const char* value = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
  return value != nullptr ? value : "";
}

HttpCall callOn(MHD_Connection* connection, const char* method, const char* path) {
  std::array<char, NI_MAXHOST> peer{};
  getnameinfo(MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr,
              sizeof(sockaddr_in6), peer.data(), peer.size(), nullptr, 0, NI_NUMERICHOST);
  const int socket =
      MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
  // A laptop that was shut does not hang up. It only stops acknowledging what it is sent.
  const unsigned timeoutMillis = kIdleSeconds * 1000;
  setsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &timeoutMillis, sizeof timeoutMillis);
  return {.method = method,
          .path = path,
          .peer = peer.data(),
          .authorization = headerOf(connection, MHD_HTTP_HEADER_AUTHORIZATION),
          .accept = headerOf(connection, MHD_HTTP_HEADER_ACCEPT),
          .isAbandoned = [socket] {
            pollfd watched{.fd = socket, .events = POLLRDHUP};
            return poll(&watched, 1, 0) > 0;
          }};
}

ssize_t giveMore(void* from, std::uint64_t /*position*/, char* room, std::size_t size) try {
  auto& outflow = *static_cast<Outflow*>(from);
  if (outflow.taken == outflow.piece.size()) {
    outflow.piece = outflow.more();
    outflow.taken = 0;
    if (outflow.piece.empty()) return MHD_CONTENT_READER_END_OF_STREAM;
  }
  const std::size_t given = outflow.piece.copy(room, size, outflow.taken);
  outflow.taken += given;
  return static_cast<ssize_t>(given);
} catch (const std::exception&) {
  return MHD_CONTENT_READER_END_WITH_ERROR;
}

MHD_Result sendReply(MHD_Connection* connection, HttpReply reply) {
  constexpr std::size_t kBlock = std::size_t{64} << 10;
  const std::unique_ptr<MHD_Response, decltype(&MHD_destroy_response)> response(
      reply.more ? MHD_create_response_from_callback(
                       MHD_SIZE_UNKNOWN, kBlock, giveMore,
                       new Outflow{std::move(reply.body), std::move(reply.more)},
                       [](void* outflow) { delete static_cast<Outflow*>(outflow); })
                 : MHD_create_response_from_buffer(reply.body.size(), reply.body.data(),
                                                   MHD_RESPMEM_MUST_COPY),
      MHD_destroy_response);
  reply.headers.insert(reply.headers.end(), {{MHD_HTTP_HEADER_CONTENT_TYPE, reply.type},
                                             {MHD_HTTP_HEADER_CACHE_CONTROL, "no-store"},
                                             {"X-Content-Type-Options", "nosniff"}});
  for (const auto& [name, value] : reply.headers)
    MHD_add_response_header(response.get(), name.c_str(), value.c_str());
  return MHD_queue_response(connection, reply.status, response.get());
}

// libmicrohttpd calls this with the head, with each piece of the body, and once more at its end.
MHD_Result handleCall(void* with, MHD_Connection* connection, const char* path, const char* method,
                      const char* /*version*/, const char* piece, std::size_t* size,
                      void** state) try {
  const auto& handlers = *static_cast<const HttpServer::Handlers*>(with);
  const bool isNew = *state == nullptr;
  if (isNew) *state = new Exchange{callOn(connection, method, path)};
  auto& [call, received, refusal] = *static_cast<Exchange*>(*state);
  const auto refuseIfTooLarge = [&handlers](Exchange& exchange, std::size_t length) {
    if (exchange.refusal || length <= HttpServer::kLongestBody) return;
    writeLog(LogLevel::Warning, "Refused a body from {}: it is too large.", exchange.call.peer);
    exchange.refusal = handlers.tooLarge;
  };
  if (isNew) {
    std::size_t length = 0;
    std::ignore = absl::SimpleAtoi(headerOf(connection, MHD_HTTP_HEADER_CONTENT_LENGTH), &length);
    refusal = handlers.screen(call);
    refuseIfTooLarge(*static_cast<Exchange*>(*state), length);
    const bool waitsToSend = !headerOf(connection, MHD_HTTP_HEADER_EXPECT).empty();
    return refusal && (waitsToSend || length > kMostDropped) ? sendReply(connection, *refusal)
                                                             : MHD_YES;
  }
  if (*size == 0) return sendReply(connection, refusal ? *refusal : handlers.answer(call));
  received += *size;
  refuseIfTooLarge(*static_cast<Exchange*>(*state), received);
  if (!refusal) call.body.append(piece, *size);
  *size = 0;
  return received > kMostDropped ? MHD_NO : MHD_YES;
} catch (const std::exception&) {
  return MHD_NO;  // which closes the connection
}

void endCall(void* /*with*/, MHD_Connection* /*connection*/, void** state,
             MHD_RequestTerminationCode /*why*/) {
  delete static_cast<Exchange*>(std::exchange(*state, nullptr));
}

}  // namespace

ListenAddress ListenAddress::parse(const std::string& text, std::string_view option) {
  constexpr int kLastPort = 65535;
  const std::size_t colon = text.rfind(':');
  std::string host = colon == std::string::npos ? "" : text.substr(0, colon);
  const std::string port = text.substr(colon + 1);  // all of it, if there is no colon
  if (host.empty() || host == "localhost") host = "127.0.0.1";
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const bool isNumber =
      !port.empty() && port.size() <= 5 && std::ranges::all_of(port, absl::ascii_isdigit);
  if (isNumber && std::stoi(port) <= kLastPort && socketAddressOf(host, 0))
    return {host, std::stoi(port)};
  throw UsageError(
      "{} takes a port, such as 9464, or an IP address and a port, such as 0.0.0.0:9464, not "
      "\"{}\".",
      option, printable(text));
}

HttpServer::HttpServer(ListenAddress address, const std::optional<TlsIdentity>& tls,
                       Handlers handlers)
    : handlers_(std::move(handlers)), tls_(tls) {
  const SocketAddress socket = socketAddressOf(address.host, address.port);
  const bool isIpv6 = socket && socket->ai_family == AF_INET6;
  if (isIpv6) address.host = '[' + address.host + ']';
  std::string versions = "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1";
  std::vector<MHD_OptionItem> secure;
  if (tls_) {
    secure = {{MHD_OPTION_HTTPS_MEM_CERT, 0, tls_->certificates.data()},
              {MHD_OPTION_HTTPS_MEM_KEY, 0, tls_->key.data()},
              {MHD_OPTION_HTTPS_PRIORITIES, 0, versions.data()}};
  }
  secure.push_back({MHD_OPTION_END, 0, nullptr});
  unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC;
  if (tls_) flags |= MHD_USE_TLS;
  if (isIpv6) flags |= MHD_USE_DUAL_STACK;
  if (socket) {
    daemon_ = MHD_start_daemon(flags, static_cast<std::uint16_t>(address.port), nullptr, nullptr,
                               handleCall, &handlers_,                                   //
                               MHD_OPTION_SOCK_ADDR, socket->ai_addr,                    //
                               MHD_OPTION_NOTIFY_COMPLETED, endCall, nullptr,            //
                               MHD_OPTION_CONNECTION_LIMIT, kMostConnections,            //
                               MHD_OPTION_PER_IP_CONNECTION_LIMIT, kMostFromOneAddress,  //
                               MHD_OPTION_CONNECTION_TIMEOUT, kIdleSeconds,              //
                               MHD_OPTION_ARRAY, secure.data(), MHD_OPTION_END);
  }
  if (daemon_ == nullptr) {  // which does not say why
    throw Error(
        "Cannot listen at {}:{}: the port is taken or not allowed, or the address is not this "
        "machine's{}.",
        address.host, address.port,
        tls_ ? "; or the certificate and the key are not a pair of PEM files" : "");
  }
  url_ = fmt::format("{}://{}:{}", tls_ ? "https" : "http", address.host,
                     MHD_get_daemon_info(daemon_, MHD_DAEMON_INFO_BIND_PORT)->port);
}

HttpServer::~HttpServer() {
  MHD_stop_daemon(daemon_);
}

}  // namespace tidemark
