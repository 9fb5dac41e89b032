#include <csignal>
#include <iostream>
#include <thread>

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "app/cli/values.h"
#include "engine/base/log.h"
#include "engine/base/whole_file.h"
#include "engine/output/columns.h"
#include "engine/output/fields.h"
#include "engine/output/status_report.h"
#include "engine/remote/server_link.h"
#include "engine/server/api_server.h"
#include "engine/server/users_file.h"

namespace tidemark {
namespace {

struct ServeOptions {
  std::vector<std::string> stores;
  std::string users;
  std::string listen = "7878";
  std::string certificate;
  std::string key;
};

void serve(const Invocation& invocation, const ServeOptions& options) {
  if (options.certificate.empty() != options.key.empty())
    throw UsageError("--tls-cert and --tls-key go together.");
  if (!invocation.hasLogLevel) setLogLevel(LogLevel::Info);
  ApiOptions api{{options.stores.begin(), options.stores.end()},
                 options.users,
                 ListenAddress::parse(options.listen, "--listen")};
  if (!options.key.empty())
    api.tls = {readWholeFile(options.certificate), readWholeFile(options.key)};
  static std::atomic<bool> stop = false;
  flagInterrupts(stop);
  std::signal(SIGPIPE, SIG_IGN);
  const ApiServer server(api);
  std::cout << server.url() << '\n';
  finishOutput(std::cout);
  writeLog(LogLevel::Info, "Serving {} at {}.", countOf(std::ssize(api.stores), "store"),
           server.url());
  while (!stop) std::this_thread::sleep_for(std::chrono::milliseconds(100));
  writeLog(LogLevel::Info, "Stopping.");
}

void addServe(Command program) {
  const Command command = program.add("serve", "Offer stores to consoles and commands elsewhere");
  const auto options = std::make_shared<ServeOptions>();
  command.option({"STORE", "", "Each is offered under its name without .db", true},
                 options->stores);
  command.option({"--users", "FILE", "The users, as `tidemark user` writes them (required)", true},
                 options->users);
  command.option({"--listen", "ADDRESS", "PORT on loopback, or IP:PORT (default: 7878)"},
                 options->listen);
  command.option({"--tls-cert", "FILE", "The certificate and its chain, as PEM"},
                 options->certificate);
  command.option({"--tls-key", "FILE", "Its private key, as PEM"}, options->key);
  command.takesLogLevel("info");
  command.explain(
      "It prints its URL once it is ready. Without TLS it listens only on loopback. It runs no\n"
      "engine: each store has its own `tidemark run`, or none.",
      {"serve orders.db --users users.toml",
       "serve *.db --users users.toml --listen 0.0.0.0:7878 --tls-cert cert.pem --tls-key "
       "key.pem"});
  command.does([options](const Invocation& invocation) { serve(invocation, *options); });
}

void listUsers(const Invocation& invocation, const std::vector<User>& users) {
  const auto put = [](auto& row, const User& user) {
    constexpr bool kForPeople = std::is_same_v<decltype(row), Columns&>;
    row.text(kForPeople ? "Name" : "name", user.name);
    row.text(kForPeople ? "Role" : "role", nameOf(user.role));
  };
  if (invocation.format == Format::Table) return writeTable(std::cout, {}, users, put);
  writeFieldRows(std::cout, invocation.format, {}, users, put);
}

void addUser(Command program) {
  struct Given {
    std::string file;
    std::string name;
    std::string role;
  };
  const auto given = std::make_shared<Given>();
  const Command user = program.add("user", "Add, list or remove the users of a server");
  const Command add = user.add("add", "Add a user, and print their token, once");
  const Command list = user.add("list", "List the users and their roles");
  const Command remove = user.add("remove", "Remove a user, and so end their token");
  for (const Command command : {add, remove})
    command.option({"NAME", "", "As the audit log will have it", true}, given->name);
  add.option({"--role", "ROLE", "viewer, operator or approver (required)", true}, given->role);
  for (const Command command : {add, list, remove})
    command.option({"--users", "FILE", "The users file (required)", true}, given->file);
  list.takesFormat();
  add.does([given](const Invocation& /*invocation*/) {
    std::cout << UsersFile(given->file).add({given->name, choice<Role>("--role", given->role)})
              << '\n';
  });
  list.does([given](const Invocation& invocation) {
    listUsers(invocation, UsersFile(given->file).users());
  });
  remove.does(
      [given](const Invocation& /*invocation*/) { UsersFile(given->file).remove(given->name); });
  user.explain(
      "A viewer reads, but sees no payloads. An operator also decides before the cutoff. An\n"
      "approver also changes settings and results past the cutoff. A running server follows at "
      "once.",
      {"user add ana --role approver --users users.toml", "user remove ana --users users.toml"});
}

void addPipelines(Command program) {
  const Command command = program.add("pipelines", "List a server's pipelines, the worst first");
  const auto url = std::make_shared<std::string>();
  command.option({"--server", "URL", "As `tidemark serve` printed it (required)", true}, *url);
  command.takesFormat();
  command.explain(
      "TIDEMARK_TOKEN has your token, and TIDEMARK_CA_FILE may name a private authority. Other\n"
      "commands take a pipeline as --store URL/NAME.",
      {"pipelines --server https://ops.example.com:7878"});
  command.does([url](const Invocation& invocation) {
    const ServerLink link(ServerAddress::parse(*url), Credentials::fromEnvironment());
    writePipelines(std::cout, invocation.format, link.statuses().pipelines);
  });
}

}  // namespace

void addServerCommands(Command program) {
  addServe(program);
  addUser(program);
  addPipelines(program);
}

}  // namespace tidemark
