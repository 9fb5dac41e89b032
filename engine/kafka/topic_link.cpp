#include "engine/kafka/topic_link.h"

#include <utility>

namespace tidemark {

ClientRole committedRole() {
  ClientRole role = observingRole();
  role.fixed["isolation.level"] = "read_committed";
  return role;
}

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
      topics_(topic_),
      observer_(cluster, observingRole(group)),
      committed_(cluster, committedRole()),
      fetcher_(cluster, topics_,
               {topics_, [&](const std::string& name) { return observer_.findTopic(name, stop); }}),
      receipts_(rd_kafka_queue_new(observer_.handle())) {}

bool TopicLink::commit(const Offsets& offsets, Duration timeout) {
  bool refused = false;
  const auto takeEvents = [&](rd_kafka_queue_t* queue, Duration wait) {
    while (const OwnedEvent event{
        rd_kafka_queue_poll(queue, static_cast<int>(std::exchange(wait, {}).count()))}) {
      refused |= rd_kafka_event_error(event.get()) == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED;
    }
  };
  takeEvents(OwnedQueue(rd_kafka_queue_get_consumer(observer_.handle())).get(), {});
  takeEvents(receipts_.get(), {});
  const OwnedPartitions list(rd_kafka_topic_partition_list_new(0));
  for (PartitionId at = 0; at < std::ssize(offsets); ++at) {
    if (offsets[at] == RD_KAFKA_OFFSET_INVALID) continue;
    rd_kafka_topic_partition_list_add(list.get(), topics_.topicOf(at).c_str(),
                                      topics_.partitionOf(at))
        ->offset = offsets[at];
  }
  const rd_kafka_resp_err_t code =
      rd_kafka_commit_queue(observer_.handle(), list.get(), receipts_.get(), nullptr, nullptr);
  if (code == RD_KAFKA_RESP_ERR_NO_ERROR) takeEvents(receipts_.get(), timeout);
  return refused;
}

}  // namespace tidemark
