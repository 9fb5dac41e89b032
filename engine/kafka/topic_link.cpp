#include "engine/kafka/topic_link.h"

namespace tidemark {

ClientRole observingRole(const std::string& group) {
  ClientRole role{.fixed = {{"allow.auto.create.topics", "false"},
                            {"enable.auto.commit", "false"},
                            {"isolation.level", "read_uncommitted"}}};
  if (!group.empty()) {
    role.fixed["group.id"] = group;
    // It never joins the group. This is how long a commit that is stuck can delay the exit.
    role.fixed["session.timeout.ms"] = "1000";
    role.fixed["heartbeat.interval.ms"] = "300";
  }
  return role;
}

TopicLink::TopicLink(const Cluster& cluster, std::string topic, const std::string& group,
                     const std::atomic<bool>& stop)
    : cluster_(cluster),
      topic_(std::move(topic)),
      observer_(cluster, observingRole(group)),
      fetcher_(cluster, topic_, observer_.findTopic(topic_, stop)),
      receipts_(rd_kafka_queue_new(observer_.handle())) {}

void TopicLink::commit(const Offsets& offsets, Duration patience) {
  while (OwnedEvent(rd_kafka_queue_poll(receipts_.get(), 0))) {
  }
  const rd_kafka_resp_err_t code = rd_kafka_commit_queue(
      observer_.handle(), partitionList(topic_, offsets).get(), receipts_.get(), nullptr, nullptr);
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR) return;
  const OwnedEvent receipt(
      rd_kafka_queue_poll(receipts_.get(), static_cast<int>(patience.count())));
}

}  // namespace tidemark
