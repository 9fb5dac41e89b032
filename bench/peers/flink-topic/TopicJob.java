import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.File;
import java.io.IOException;
import java.util.Map;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * OrdersJob with the source and the state backend of Tidemark's job, for a cluster. Usage: TopicJob
 * BROKERS TOPIC FOLDER
 */
public class TopicJob {
  static class ReadOrder extends AbstractDeserializationSchema<Order> {
    private static final long serialVersionUID = 1;
    private static final JsonFactory JSON = new JsonFactory();

    @Override
    public Order deserialize(byte[] message) throws IOException {
      try (JsonParser json = JSON.createParser(message)) {
        return OrdersJob.withWindowInKey(Order.read(json));
      }
    }
  }

  /** Returns once it has read what the topic held at its start. */
  public static void main(String[] arguments) throws Exception {
    var job =
        StreamExecutionEnvironment.getExecutionEnvironment(
            Configuration.fromMap(
                Map.of(
                    "state.backend.type", "rocksdb",
                    "state.backend.rocksdb.use-bloom-filter", "true",
                    "state.backend.rocksdb.memory.partitioned-index-filters", "true",
                    "execution.checkpointing.incremental", "true",
                    "pipeline.object-reuse", "true",
                    "pipeline.generic-types", "false")));
    var source =
        KafkaSource.<Order>builder()
            .setBootstrapServers(arguments[0])
            .setTopics(arguments[1])
            .setBounded(OffsetsInitializer.latest())
            .setValueOnlyDeserializer(new ReadOrder())
            .build();
    var orders = job.fromSource(source, OrdersJob.watermarks(), "orders");
    OrdersJob.count(orders.keyBy(OrdersJob.PANE, Types.STRING), new File(arguments[2]));
    job.execute("orders");
  }
}
