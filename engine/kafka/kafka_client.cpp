#include "engine/kafka/kafka_client.h"

#include <array>
#include <cstdio>
#include <span>
#include <thread>

#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
#include "engine/config/secrets.h"

namespace tidemark {
namespace {

// A run that is told to stop may have to wait this long for a question to end.
constexpr Duration kLongestTimeout = std::chrono::seconds(12);
constexpr int kConnectAttempts = 3;
// A producer that was started a moment ago may be about to make the topic.
constexpr Duration kTopicAppearsWithin = std::chrono::seconds(3);
constexpr int kFirstWithSoundScram = 0x02060100;  // 2.6.1

// librdkafka ends its reasons with "(after 0ms in state CONNECT, 2 identical error(s) suppressed)".
std::string withoutTimings(std::string_view reason) {
  return printable(reason.substr(0, reason.rfind(" (after ")), 400);
}

bool isLoginFailure(rd_kafka_resp_err_t code) {
  return code == RD_KAFKA_RESP_ERR__AUTHENTICATION ||
         code == RD_KAFKA_RESP_ERR_SASL_AUTHENTICATION_FAILED;
}

}  // namespace

KafkaClient::KafkaClient(const Cluster& cluster, const ClientRole& role)
    : brokers_(printable(cluster.brokers)),
      section_(cluster.brokersAreTheSinks ? "sink" : "source"),
      onDelivery_(role.onDelivery) {
  OwnedConf conf(rd_kafka_conf_new());
  configure(conf.get(), cluster, role);
  rd_kafka_conf_set_opaque(conf.get(), this);
  rd_kafka_conf_set_log_cb(conf.get(), onLog);
  rd_kafka_conf_set_error_cb(conf.get(), onError);
  if (onDelivery_) {
    rd_kafka_conf_set_dr_msg_cb(conf.get(),
                                [](rd_kafka_t*, const rd_kafka_message_t* message, void* client) {
                                  static_cast<KafkaClient*>(client)->onDelivery_(*message);
                                });
  }
  if (tokens_) {
    rd_kafka_conf_set_oauthbearer_token_refresh_cb(conf.get(), onTokenWanted);
    rd_kafka_conf_enable_sasl_queue(conf.get(), 1);
  }
  std::array<char, 512> fault{};
  handle_ = rd_kafka_new(role.produces ? RD_KAFKA_PRODUCER : RD_KAFKA_CONSUMER, conf.get(),
                         fault.data(), fault.size());
  if (handle_ == nullptr) {
    throw UsageError("[{}.kafka] cannot be used: {}.", section_,
                     printable(withoutSecrets(fault.data())));
  }
  std::ignore = conf.release();  // the client's now
                                 // So that tokens come in time however seldom the client is polled.
  if (tokens_) rd_kafka_error_destroy(rd_kafka_sasl_background_callbacks_enable(handle_));
}

KafkaClient::~KafkaClient() {
  rd_kafka_destroy_flags(handle_, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
}

void KafkaClient::configure(rd_kafka_conf_t* conf, const Cluster& cluster, const ClientRole& role) {
  const auto settingOf = [&](const std::string& name) {
    return (cluster.propertiesOfTheSink.contains(name) ? "sink.kafka." : "source.kafka.") + name;
  };
  const auto set = [&](const std::string& name, const std::string& value) {
    std::array<char, 512> fault{};
    const rd_kafka_conf_res_t result =
        rd_kafka_conf_set(conf, name.c_str(), value.c_str(), fault.data(), fault.size());
    if (result == RD_KAFKA_CONF_OK) return;
    throw UsageError("{} is refused by librdkafka {}: {}.", settingOf(name), rd_kafka_version_str(),
                     printable(withoutSecrets(fault.data())));
  };
  set("client.id", "tidemark");
  set("reconnect.backoff.max.ms", "1000");
  set("socket.keepalive.enable", "true");
  set("socket.nagle.disable", "true");
  for (const auto& [name, value] : role.defaults) set(name, value);
  Properties ofTokens;
  bool usesOauth = false;
  for (const auto& [name, written] : cluster.properties) {
    if (name == "group.id") continue;  // which a role fixes, if it may be used at all
    const std::string value = withEnvironment(written, settingOf(name));
    if (isSecretProperty(name) && !value.empty()) secrets_.push_back(value);
    showsLog_ |= name == "debug";
    if (name.starts_with("sasl.mechanism")) {
      usesScram_ = value.starts_with("SCRAM");
      usesOauth = value == "OAUTHBEARER";
    }
    TokenSource::takes(name) ? void(ofTokens[name] = value) : set(name, value);
  }
  if (usesOauth && !cluster.properties.contains("enable.sasl.oauthbearer.unsecure.jwt"))
    tokens_.emplace(std::move(ofTokens));
  for (const auto& [name, value] : role.fixed) set(name, value);
  set("bootstrap.servers", withEnvironment(cluster.brokers, section_ + ".brokers"));
}

OwnedTopic KafkaClient::openTopic(const std::string& topic) const {
  OwnedTopic opened(rd_kafka_topic_new(handle_, topic.c_str(), nullptr));
  if (!opened) {
    throw UsageError("Cannot use the topic {}: {}.", printable(topic),
                     rd_kafka_err2str(rd_kafka_last_error()));
  }
  return opened;
}

void KafkaClient::onTokenWanted(rd_kafka_t* handle, const char* /*config*/, void* client) {
  auto& self = *static_cast<KafkaClient*>(client);
  std::string problem;
  try {
    const TokenSource::Token token = self.tokens_->fetch();
    std::vector<const char*> extensions;
    for (const std::string& text : self.tokens_->extensions()) extensions.push_back(text.c_str());
    std::array<char, 512> fault{};
    if (rd_kafka_oauthbearer_set_token(handle, token.value.c_str(), toMillis(token.expiresAt),
                                       "tidemark", extensions.data(), extensions.size(),
                                       fault.data(), fault.size()) != RD_KAFKA_RESP_ERR_NO_ERROR)
      problem = fmt::format("The token cannot be used: {}.", printable(fault.data()));
  } catch (const std::exception& error) {
    problem = error.what();
  }
  {
    const MutexLock lock(self.mutex_);
    self.tokenProblem_ = self.withoutSecrets(problem);
  }
  // librdkafka asks again 10 s later.
  if (!problem.empty()) rd_kafka_oauthbearer_set_token_failure(handle, "no token");
}

void KafkaClient::onError(rd_kafka_t* /*handle*/, int code, const char* reason, void* client) {
  auto& self = *static_cast<KafkaClient*>(client);
  const auto error = static_cast<rd_kafka_resp_err_t>(code);
  const MutexLock lock(self.mutex_);
  // Both of these follow from an error that says more.
  if (error == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) return;
  if (isLoginFailure(self.lastCode_) && !isLoginFailure(error)) return;
  self.lastCode_ = error;
  self.lastReason_ = reason;
}

// Unless it is asked for, the log would only repeat the errors that explain() puts into words.
void KafkaClient::onLog(const rd_kafka_t* handle, int /*level*/, const char* facility,
                        const char* text) {
  const auto* self =
      handle == nullptr ? nullptr : static_cast<const KafkaClient*>(rd_kafka_opaque(handle));
  if (self == nullptr || !self->showsLog_) return;
  const std::string line = fmt::format("{} {}: {}\n", rd_kafka_name(handle), facility,
                                       printable(self->withoutSecrets(text)));
  std::ignore = std::fputs(line.c_str(), stderr);
}

std::string KafkaClient::withoutSecrets(std::string text) const {
  for (const std::string& secret : secrets_) text = withSecretMasked(std::move(text), secret);
  return text;
}

std::string KafkaClient::explain(rd_kafka_resp_err_t code) {
  rd_kafka_poll(handle_, 0);
  // Positive codes are a broker's own answers.
  if (code > 0) return fmt::format("Kafka at {} answers: {}.", brokers_, rd_kafka_err2str(code));
  const MutexLock lock(mutex_);
  if (!tokenProblem_.empty()) return tokenProblem_;
  const std::string reason =
      lastReason_.empty() ? "it does not answer" : withoutTimings(withoutSecrets(lastReason_));
  if (isLoginFailure(lastCode_)) return explainLogin(reason);
  if (lastCode_ == RD_KAFKA_RESP_ERR__SSL) {
    return fmt::format(
        "TLS to Kafka at {} failed: {}. Check security.protocol and ssl.ca.location in [{}.kafka].",
        brokers_, reason, section_);
  }
  return fmt::format(
      "Cannot reach Kafka at {0}: {1}. Check that it runs, and {2}.brokers, and security.protocol "
      "in [{2}.kafka].",
      brokers_, reason, section_);
}

std::string KafkaClient::explainLogin(const std::string& reason) const {
  if (usesScram_ && rd_kafka_version() < kFirstWithSoundScram) {
    return fmt::format(
        "Kafka at {} refused the SCRAM login. This Tidemark uses librdkafka {}, which is too old "
        "for SCRAM on Kafka 4: it fails even with the right password. Use librdkafka 2.6.1 or "
        "later, or SASL PLAIN over TLS. On an older Kafka, check the user and the password.",
        brokers_, rd_kafka_version_str());
  }
  if (tokens_)
    return fmt::format(
        "Kafka at {} refused the token: {}. Check the scope and the extensions in [{}.kafka].",
        brokers_, reason, section_);
  return fmt::format(
      "Kafka at {} refused the login: {}. Check sasl.username, sasl.password and sasl.mechanism in "
      "[{}.kafka].",
      brokers_, reason, section_);
}

bool KafkaClient::wasRefused() {
  const MutexLock lock(mutex_);
  return isLoginFailure(lastCode_) || lastCode_ == RD_KAFKA_RESP_ERR__SSL;
}

void KafkaClient::check(rd_kafka_resp_err_t code) {
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR) throw Error("{}", explain(code));
  rd_kafka_poll(handle_, 0);
  const MutexLock lock(mutex_);
  lastCode_ = code;
  lastReason_.clear();
}

// A slow answer is no outage, so the timeout follows the answers: it rises at once, and sinks
// slowly.
void KafkaClient::ask(const std::function<rd_kafka_resp_err_t(int)>& request) {
  const Duration timeout = timeout_;
  const auto began = std::chrono::steady_clock::now();
  const rd_kafka_resp_err_t code = request(static_cast<int>(timeout.count()));
  const auto took = std::chrono::ceil<Duration>(std::chrono::steady_clock::now() - began);
  rd_kafka_poll(handle_, 0);
  {
    const MutexLock lock(mutex_);
    const bool isBroken =
        code != RD_KAFKA_RESP_ERR_NO_ERROR && lastCode_ != RD_KAFKA_RESP_ERR_NO_ERROR;
    timeout_ = isBroken ? kAnswerWithin
                        : std::clamp(std::max(3 * took, timeout - Duration(10)), kAnswerWithin,
                                     kLongestTimeout);
  }
  check(code);
}

void KafkaClient::connect(const std::atomic<bool>& stop) {
  for (int attempt = 1;; ++attempt) {
    try {
      return ping();
    } catch (const Error&) {
      timeout_ = kAnswerWithin;  // a wrong address must fail soon
      if (stop) throw Cancelled();
      if (attempt == kConnectAttempts || wasRefused()) throw;
    }
  }
}

PartitionId KafkaClient::findTopic(const std::string& topic, const std::atomic<bool>& stop) {
  connect(stop);
  const auto deadline = std::chrono::steady_clock::now() + kTopicAppearsWithin;
  while (std::chrono::steady_clock::now() < deadline) {
    if (stop) throw Cancelled();
    try {
      return partitionsOf(topic);
    } catch (const NoSuchTopic&) {
      std::this_thread::sleep_for(Duration(200));
    }
  }
  std::vector<std::string> names;
  for (const auto& [name, partitions] : allTopics()) {
    if (name == topic) return partitions;
    names.push_back(name);
  }
  throw NoSuchTopic("Kafka at {} has no topic {}. {}", brokers_, printable(topic),
                    names.empty() ? "It shows none to this user."
                                  : "The nearest is " + printable(nearestName(topic, names)) + ".");
}

OwnedMetadata KafkaClient::metadata(bool allTopics, rd_kafka_topic_t* topic) {
  const rd_kafka_metadata_t* answer = nullptr;
  ask([&](int millis) {
    return rd_kafka_metadata(handle_, allTopics ? 1 : 0, topic, &answer, millis);
  });
  return OwnedMetadata(answer);
}

void KafkaClient::ping() {
  std::ignore = metadata(false, nullptr);
}

std::string KafkaClient::clusterId() {
  ping();
  char* id = rd_kafka_clusterid(handle_, static_cast<int>(kAnswerWithin.count()));
  if (id == nullptr) throw Error("Kafka at {} does not tell its cluster's id.", brokers_);
  std::string copy = id;
  rd_kafka_mem_free(handle_, id);
  return copy;
}

PartitionId KafkaClient::partitionsOf(const std::string& topic) {
  const OwnedMetadata answer = metadata(false, openTopic(topic).get());
  const rd_kafka_resp_err_t code =
      answer->topic_cnt == 1 ? answer->topics[0].err : RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
  if (code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART ||
      code == RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE) {
    throw NoSuchTopic("Kafka at {} has no topic {} now.", brokers_, printable(topic));
  }
  if (code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED) {
    throw Error("Kafka at {} does not let this user read {}. It needs Describe and Read on it.",
                brokers_, printable(topic));
  }
  check(code);
  return answer->topics[0].partition_cnt;
}

std::map<std::string, PartitionId> KafkaClient::allTopics() {
  const OwnedMetadata answer = metadata(true, nullptr);
  std::map<std::string, PartitionId> topics;
  for (const rd_kafka_metadata_topic_t& topic : std::span(answer->topics, answer->topic_cnt)) {
    const bool kafkasOwn = std::string_view(topic.topic).starts_with("__");
    if (topic.err == RD_KAFKA_RESP_ERR_NO_ERROR && !kafkasOwn) {
      topics[topic.topic] = topic.partition_cnt;
    }
  }
  return topics;
}

Offsets KafkaClient::listOffsets(const std::string& topic, PartitionId partitions,
                                 std::int64_t when) {
  Offsets offsets(partitions, when);
  const OwnedPartitions list = partitionList(topic, offsets);
  ask([&](int millis) { return rd_kafka_offsets_for_times(handle_, list.get(), millis); });
  for (const rd_kafka_topic_partition_t& item : std::span(list->elems, list->cnt)) {
    // A partition without a leader is not asked, and keeps the question in place of an answer.
    const bool unanswered = when < 0 && item.offset < 0;
    if (item.err != RD_KAFKA_RESP_ERR_NO_ERROR || unanswered) {
      throw Error("Partition {} of {} cannot be read at {}: {}.", item.partition, printable(topic),
                  brokers_, item.err != 0 ? rd_kafka_err2str(item.err) : "it has no leader");
    }
    offsets[item.partition] = item.offset;
  }
  return offsets;
}

void KafkaClient::wakeLeaderOf(const std::string& topic, PartitionId partition) {
  const OwnedPartitions list(rd_kafka_topic_partition_list_new(1));
  rd_kafka_topic_partition_list_add(list.get(), topic.c_str(), partition)->offset =
      RD_KAFKA_OFFSET_END;
  rd_kafka_offsets_for_times(handle_, list.get(), 1);
}

Offsets KafkaClient::firstOffsets(const std::string& topic, PartitionId partitions) {
  return listOffsets(topic, partitions, RD_KAFKA_OFFSET_BEGINNING);
}

Offsets KafkaClient::endOffsets(const std::string& topic, PartitionId partitions) {
  return listOffsets(topic, partitions, RD_KAFKA_OFFSET_END);
}

Offsets KafkaClient::offsetsAt(const std::string& topic, PartitionId partitions, Time time) {
  const Offsets ends = endOffsets(topic, partitions);  // first, so that no record slips between
  Offsets offsets = listOffsets(topic, partitions, std::max<std::int64_t>(toMillis(time), 0));
  for (PartitionId partition = 0; partition < partitions; ++partition) {
    if (offsets[partition] < 0) offsets[partition] = ends[partition];
  }
  return offsets;
}

OwnedPartitions partitionList(const std::string& topic, const Offsets& offsets) {
  const auto count = static_cast<PartitionId>(offsets.size());
  OwnedPartitions list(rd_kafka_topic_partition_list_new(count));
  for (PartitionId partition = 0; partition < count; ++partition) {
    rd_kafka_topic_partition_list_add(list.get(), topic.c_str(), partition)->offset =
        offsets[partition];
  }
  return list;
}

}  // namespace tidemark
