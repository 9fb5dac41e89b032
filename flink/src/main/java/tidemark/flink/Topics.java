package tidemark.flink;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetIdentifier;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacetProvider;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Flink's Kafka connector, set up for the job's three kinds of topic. */
final class Topics {
  // The most that a broker allows by default. A job that is down for longer loses the transaction
  // of its last checkpoint, if that had not been committed.
  private static final Duration TRANSACTION_TIMEOUT = Duration.ofMinutes(15);

  private Topics() {}

  static KafkaSource<byte[]> records(Plan plan, boolean acceptsLosses) {
    String start = plan.text("source.start");
    OffsetsInitializer first;
    if (start.equals("earliest")) {
      first = OffsetsInitializer.earliest();
    } else if (start.equals("latest")) {
      first = OffsetsInitializer.latest();
    } else {
      first = OffsetsInitializer.timestamp(Long.parseLong(start));
    }
    return source(plan, plan.sourceTopics(), new Start(first, acceptsLosses));
  }

  // Tidemark sends a lost check again when it next starts.
  static KafkaSource<byte[]> checks(Plan plan) {
    return source(plan, List.of(plan.text("flink.retry_topic")), OffsetsInitializer.earliest());
  }

  static KafkaSink<Tuple2<Integer, byte[]>> messages(Plan plan) {
    String topic = plan.text("flink.topic");
    return KafkaSink.<Tuple2<Integer, byte[]>>builder()
        .setKafkaProducerConfig(plan.kafka())
        .setProperty("transaction.timeout.ms", Long.toString(TRANSACTION_TIMEOUT.toMillis()))
        .setProperty("compression.type", "zstd")
        .setProperty("batch.size", Integer.toString(128 << 10))
        .setProperty("max.request.size", Integer.toString(16 << 20))
        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
        .setTransactionalIdPrefix("tidemark-" + topic)
        .setTransactionNamingStrategy(TransactionNamingStrategy.POOLING)
        .setRecordSerializer(new Write(topic))
        .build();
  }

  private static KafkaSource<byte[]> source(
      Plan plan, List<String> topics, OffsetsInitializer start) {
    return KafkaSource.<byte[]>builder()
        .setProperties(plan.kafka())
        .setProperty("isolation.level", "read_committed")
        .setProperty("partition.discovery.interval.ms", "10000")
        .setProperty("commit.offsets.on.checkpoint", "false")
        .setClientIdPrefix("tidemark-" + topics.get(0))
        .setTopics(topics)
        .setStartingOffsets(start)
        .setDeserializer(new Decode(plan))
        .build();
  }

  /** By default the connector would skip, without a word, what Kafka has deleted unread. */
  private record Start(OffsetsInitializer first, boolean acceptsLosses)
      implements OffsetsInitializer {
    @Override
    public Map<TopicPartition, Long> getPartitionOffsets(
        Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
      return first.getPartitionOffsets(partitions, retriever);
    }

    @Override
    @SuppressWarnings("deprecation") // the connector's interface has this type
    public OffsetResetStrategy getAutoOffsetResetStrategy() {
      return acceptsLosses ? OffsetResetStrategy.EARLIEST : OffsetResetStrategy.NONE;
    }
  }

  /** It names its topic, so that the sink can list the transactions that a failure left open. */
  private record Write(String topic)
      implements KafkaRecordSerializationSchema<Tuple2<Integer, byte[]>>,
          KafkaDatasetFacetProvider {
    @Override
    public ProducerRecord<byte[], byte[]> serialize(
        Tuple2<Integer, byte[]> message, KafkaSinkContext context, Long timestamp) {
      return new ProducerRecord<>(topic, message.f0, null, message.f1);
    }

    @Override
    public Optional<KafkaDatasetFacet> getKafkaDatasetFacet() {
      return Optional.of(
          new DefaultKafkaDatasetFacet(DefaultKafkaDatasetIdentifier.ofTopics(List.of(topic))));
    }
  }
}
