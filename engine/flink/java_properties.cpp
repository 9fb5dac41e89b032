#include "engine/flink/java_properties.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/base/whole_file.h"

namespace tidemark {
namespace {

class PropertyTranslator {
 public:
  explicit PropertyTranslator(const Cluster& cluster)
      : left_(cluster.properties), java_{{"bootstrap.servers", cluster.brokers}} {}

  std::map<std::string, std::string> translate() {
    set("security.protocol", absl::AsciiStrToUpper(take("security.protocol")));
    translateTls();
    translateSasl();
    for (const auto& [name, value] : left_) {
      const auto isOf = [&](const char* part) { return name.find(part) != std::string::npos; };
      if (!isOf("ssl.") && !isOf("sasl.") && !isOf("https.")) continue;
      throw UsageError("source.kafka.{} is not offered on Flink, whose Kafka client is Java's.",
                       printable(name));
    }
    return std::move(java_);
  }

 private:
  std::string take(const std::string& name) {
    const auto found = left_.extract(name);
    return found ? found.mapped() : "";
  }

  void set(const std::string& name, std::string value) {
    if (!value.empty()) java_[name] = std::move(value);
  }

  // Its text, as a TaskManager does not have the file.
  std::string takePem(const std::string& name) {
    const std::string file = take(name + ".location");
    const std::string text = take(name + ".pem");
    return file.empty() ? text : readWholeFile(file);
  }

  std::string takeQuoted(const std::string& name) { return quoted(take(name)); }

  static std::string quoted(const std::string& text) {
    return '"' + absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}}) + '"';
  }

  void translateTls() {
    set("ssl.truststore.certificates", takePem("ssl.ca"));
    set("ssl.keystore.certificate.chain", takePem("ssl.certificate"));
    set("ssl.keystore.key", takePem("ssl.key"));
    set("ssl.key.password", take("ssl.key.password"));
    if (java_.contains("ssl.truststore.certificates")) set("ssl.truststore.type", "PEM");
    if (java_.contains("ssl.keystore.key")) set("ssl.keystore.type", "PEM");
    if (take("ssl.endpoint.identification.algorithm") == "none")
      java_["ssl.endpoint.identification.algorithm"] = "";
  }

  void translateSasl() {
    const std::string mechanism = std::max(take("sasl.mechanism"), take("sasl.mechanisms"));
    if (mechanism.empty()) return;
    set("sasl.mechanism", mechanism);
    const std::string security = "org.apache.kafka.common.security.";
    if (mechanism == "OAUTHBEARER") return translateOauth(security + "oauthbearer.");
    if (mechanism != "PLAIN" && !mechanism.starts_with("SCRAM"))
      throw UsageError("source.kafka.sasl.mechanism {} is not offered on Flink.",
                       printable(mechanism));
    set("sasl.jaas.config",
        fmt::format("{}{} required username={} password={};", security,
                    mechanism == "PLAIN" ? "plain.PlainLoginModule" : "scram.ScramLoginModule",
                    takeQuoted("sasl.username"), takeQuoted("sasl.password")));
  }

  void translateOauth(const std::string& package) {
    take("sasl.oauthbearer.method");
    set("sasl.login.callback.handler.class", package + "OAuthBearerLoginCallbackHandler");
    set("sasl.oauthbearer.token.endpoint.url", take("sasl.oauthbearer.token.endpoint.url"));
    set("sasl.oauthbearer.client.credentials.client.id", take("sasl.oauthbearer.client.id"));
    set("sasl.oauthbearer.client.credentials.client.secret",
        take("sasl.oauthbearer.client.secret"));
    set("sasl.oauthbearer.scope", take("sasl.oauthbearer.scope"));
    std::string login = package + "OAuthBearerLoginModule required";
    const std::string extensions = take("sasl.oauthbearer.extensions");
    for (const absl::string_view one : absl::StrSplit(extensions, ',', absl::SkipWhitespace())) {
      const std::pair<std::string, std::string> parts =
          absl::StrSplit(one, absl::MaxSplits('=', 1));
      login += fmt::format(" extension_{}={}", trimmed(parts.first),
                           quoted(std::string(trimmed(parts.second))));
    }
    set("sasl.jaas.config", login + ';');
  }

  std::map<std::string, std::string> left_;
  std::map<std::string, std::string> java_;
};

}  // namespace

std::map<std::string, std::string> javaPropertiesOf(const Cluster& cluster) {
  return PropertyTranslator(cluster).translate();
}

}  // namespace tidemark
