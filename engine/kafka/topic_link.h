#pragma once

#include <atomic>
#include <string>

#include "engine/kafka/fetcher.h"

namespace tidemark {

// The clients that read one topic, or the several of a TopicList.
class TopicLink {
 public:
  // Throws if the topic cannot be reached, and Cancelled once `stop` is set. With a `group`,
  // commit() goes to that.
  TopicLink(const Cluster& cluster, std::string topic, const std::string& group,
            const std::atomic<bool>& stop);

  [[nodiscard]] const Cluster& cluster() const { return cluster_; }
  [[nodiscard]] const std::string& topic() const { return topic_; }
  [[nodiscard]] const TopicList& topics() const { return topics_; }
  // It sees the records of open transactions as part of the topic.
  [[nodiscard]] KafkaClient& observer() { return observer_; }
  // It sees only what is committed. A broker answers each connection's requests in order, so no
  // question may share the fetcher's.
  [[nodiscard]] KafkaClient& committed() { return committed_; }
  [[nodiscard]] Fetcher& fetcher() { return fetcher_; }

  // For lag tools alone, so a failure is ignored. It waits no longer than `timeout`. Returns
  // whether the brokers have said, since the last call, that this user has no right to the group.
  bool commit(const Offsets& offsets, Duration timeout);

 private:
  Cluster cluster_;
  std::string topic_;
  TopicList topics_;
  KafkaClient observer_;
  KafkaClient committed_;
  Fetcher fetcher_;
  OwnedQueue receipts_;
};

// For questions about a cluster, which never make a topic.
[[nodiscard]] ClientRole observingRole(const std::string& group = {});

// The same, for a client that sees only what is committed.
[[nodiscard]] ClientRole committedRole();

}  // namespace tidemark
