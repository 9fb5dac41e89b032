#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/mutex.h"
#include "engine/config/kafka_settings.h"
#include "engine/domain/record.h"
#include "engine/kafka/oauth.h"
#include "engine/kafka/rdkafka.h"

namespace tidemark {

using Properties = std::map<std::string, std::string>;
using Offsets = std::vector<std::int64_t>;  // by partition

class NoSuchTopic : public Error {
 public:
  using Error::Error;
};

// The user has no right to read the topic.
class ReadDenied : public Error {
 public:
  using Error::Error;
};

struct ClientRole {
  bool produces = false;
  Properties defaults;  // the user's properties win over these
  Properties fixed;     // and these over the user's, as correctness rests on them
  std::function<void(const rd_kafka_message_t&)> onDelivery;
};

// One librdkafka client. Any thread may call it. Its errors hold no secret.
class KafkaClient {
 public:
  // How long a question waits for its answer, until the link has shown itself to be slower.
  static constexpr Duration kAnswerWithin = std::chrono::seconds(3);

  // Throws UsageError for a wrong property. It connects in the background.
  KafkaClient(const Cluster& cluster, const ClientRole& role);
  ~KafkaClient();
  KafkaClient(const KafkaClient&) = delete;
  KafkaClient& operator=(const KafkaClient&) = delete;

  [[nodiscard]] rd_kafka_t* handle() const { return handle_; }
  [[nodiscard]] OwnedTopic openTopic(const std::string& topic) const;

  // For the start. These try for some seconds, unless `stop` is set, which throws Cancelled.
  void connect(const std::atomic<bool>& stop);
  // Returns the number of its partitions.
  PartitionId findTopic(const std::string& topic, const std::atomic<bool>& stop);

  // These ask once, and throw Error if there is no answer.
  void ping();
  [[nodiscard]] std::string clusterId();
  [[nodiscard]] PartitionId partitionsOf(const std::string& topic);
  [[nodiscard]] std::map<std::string, PartitionId> allTopics();
  [[nodiscard]] Offsets firstOffsets(const std::string& topic, PartitionId partitions);
  // A read_committed client gets the offsets at which open transactions begin.
  [[nodiscard]] Offsets endOffsets(const std::string& topic, PartitionId partitions);
  // Of the first records from `time` on, or else the ends.
  [[nodiscard]] Offsets offsetsAt(const std::string& topic, PartitionId partitions, Time time);

  // Has a broker's thread look at its fetch queues now, by a question whose answer is dropped.
  void wakeLeaderOf(const std::string& topic, PartitionId partition);

  // A sentence on why a request failed with `code`, and what to do.
  [[nodiscard]] std::string explain(rd_kafka_resp_err_t code);
  // For any text that comes from librdkafka.
  [[nodiscard]] std::string withoutSecrets(std::string text) const;

 private:
  static void onError(rd_kafka_t* handle, int code, const char* reason, void* client);
  static void onLog(const rd_kafka_t* handle, int level, const char* facility, const char* text);
  // On a thread of librdkafka, at the start and when four fifths of a token's life are over.
  static void onTokenWanted(rd_kafka_t* handle, const char* config, void* client);
  void configure(rd_kafka_conf_t* conf, const Cluster& cluster, const ClientRole& role);
  // Calls `request` with its timeout in milliseconds, and checks what it returns.
  void ask(const std::function<rd_kafka_resp_err_t(int)>& request);
  [[nodiscard]] std::string explainLogin(const std::string& reason) const;
  [[nodiscard]] bool wasRefused();
  void check(rd_kafka_resp_err_t code);
  [[nodiscard]] OwnedMetadata metadata(bool allTopics, rd_kafka_topic_t* topic);
  [[nodiscard]] Offsets listOffsets(const std::string& topic, PartitionId partitions,
                                    std::int64_t when);

  std::string brokers_;
  std::string section_;  // of the pipeline, where the brokers are set
  std::vector<std::string> secrets_;
  std::optional<TokenSource> tokens_;
  bool usesScram_ = false;
  bool showsLog_ = false;
  std::function<void(const rd_kafka_message_t&)> onDelivery_;
  std::atomic<Duration> timeout_ = kAnswerWithin;

  Mutex mutex_;
  rd_kafka_resp_err_t lastCode_ ABSL_GUARDED_BY(mutex_) =
      RD_KAFKA_RESP_ERR_NO_ERROR;  // since the last answer
  std::string lastReason_ ABSL_GUARDED_BY(mutex_);
  std::string tokenProblem_ ABSL_GUARDED_BY(mutex_);  // of the last request for one

  rd_kafka_t* handle_ = nullptr;
};

// One item for each of `offsets`.
[[nodiscard]] OwnedPartitions partitionList(const std::string& topic, const Offsets& offsets);

}  // namespace tidemark
