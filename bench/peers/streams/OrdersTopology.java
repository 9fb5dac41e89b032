import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.processor.api.ContextualFixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.WindowBytesStoreSupplier;
import org.apache.kafka.streams.state.WindowStore;

/**
 * The default pipeline on Kafka Streams. Usage: OrdersTopology BROKERS TOPIC RECORDS NAME FOLDER
 *
 * <p>Reads RECORDS records, commits and exits. Updates go to the topic NAME-rows, and the ids of
 * what came too late to NAME-late. TOPIC has the keys already, so nothing is repartitioned.
 */
public class OrdersTopology {
  static final Duration WINDOW = Duration.ofMillis(Order.WINDOW_MS);
  static final Duration GRACE = Duration.ofMillis(Order.OUT_OF_ORDERNESS_MS + Order.LATENESS_MS);
  static final JsonFactory JSON = new JsonFactory();

  static final Serde<Order> ORDERS =
      Serdes.serdeFrom(
          (topic, order) -> {
            throw new UnsupportedOperationException("Orders are only read.");
          },
          (topic, bytes) -> parse(bytes));

  static final Serde<Totals> TOTALS =
      Serdes.serdeFrom(
          (topic, sum) -> ByteBuffer.allocate(16).putLong(sum.count).putLong(sum.cents).array(),
          (topic, bytes) -> {
            ByteBuffer in = ByteBuffer.wrap(bytes);
            return new Totals().add(in.getLong(), in.getLong());
          });

  /** Streams drops a record of a closed window in silence, so it is told apart beforehand. */
  record Arrival(Order order, boolean tooLate) {}

  static class Dedupe extends ContextualFixedKeyProcessor<String, Order, Arrival> {
    private static final byte[] NOTHING = {};
    private WindowStore<String, byte[]> seen;

    @Override
    public void init(FixedKeyProcessorContext<String, Arrival> context) {
      super.init(context);
      seen = context.getStateStore("seen");
    }

    @Override
    public void process(FixedKeyRecord<String, Order> record) {
      Order order = record.value();
      long window = order.windowStart();
      long closesAt = window + WINDOW.toMillis() + GRACE.toMillis();
      boolean tooLate = closesAt <= context().currentStreamTimeMs();
      if (!tooLate) {
        if (seen.fetch(order.id, window) != null) {
          return;
        }
        seen.put(order.id, NOTHING, window);
      }
      context().forward(record.withValue(new Arrival(order, tooLate)));
    }
  }

  static Order parse(byte[] bytes) {
    try (JsonParser json = JSON.createParser(bytes)) {
      return Order.read(json);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  static WindowBytesStoreSupplier store(String name) {
    return Stores.inMemoryWindowStore(name, WINDOW.plus(GRACE), WINDOW, false);
  }

  static Topology topology(String topic, String name, CountDownLatch unread) {
    Serde<String> text = Serdes.String();
    StreamsBuilder builder = new StreamsBuilder();
    builder.addStateStore(Stores.windowStoreBuilder(store("seen"), text, Serdes.ByteArray()));
    var byEventTime =
        Consumed.with(text, ORDERS)
            .withTimestampExtractor((record, streamTime) -> ((Order) record.value()).time);
    KStream<String, Arrival> arrivals =
        builder.stream(topic, byEventTime)
            .peek((key, order) -> unread.countDown())
            .processValues(Dedupe::new, "seen");

    arrivals
        .filter((key, arrival) -> arrival.tooLate())
        .mapValues(arrival -> arrival.order().id)
        .to(name + "-late", Produced.with(text, text));
    arrivals
        .filter((key, arrival) -> !arrival.tooLate())
        .mapValues(Arrival::order)
        .groupByKey(Grouped.with(text, ORDERS))
        .windowedBy(TimeWindows.ofSizeAndGrace(WINDOW, GRACE))
        .aggregate(
            Totals::new,
            (key, order, totals) -> totals.add(1, order.cents),
            Materialized.<String, Totals>as(store("totals"))
                .withKeySerde(text)
                .withValueSerde(TOTALS))
        .toStream()
        .map((pane, sum) -> KeyValue.pair(pane.key(), sum.row(pane.window().start(), pane.key())))
        .to(name + "-rows", Produced.with(text, text));
    return builder.build();
  }

  static Properties settings(String brokers, String name, String folder) {
    Properties settings = new Properties();
    settings.putAll(
        Map.ofEntries(
            Map.entry("bootstrap.servers", brokers),
            Map.entry("application.id", name),
            Map.entry("state.dir", folder),
            Map.entry("processing.guarantee", "exactly_once_v2"),
            Map.entry("commit.interval.ms", 10_000), // as often as Flink's checkpoints
            Map.entry("producer.transaction.timeout.ms", 60_000),
            Map.entry("num.stream.threads", Runtime.getRuntime().availableProcessors()),
            Map.entry("statestore.cache.max.bytes", 256 << 20),
            Map.entry("buffered.records.per.partition", 20_000),
            Map.entry("consumer.max.poll.records", 10_000),
            Map.entry("consumer.max.partition.fetch.bytes", 4 << 20),
            Map.entry("consumer.receive.buffer.bytes", -1),
            Map.entry("producer.batch.size", 512 << 10),
            Map.entry("producer.linger.ms", 100)));
    return settings;
  }

  /** Returns once it has read that many records. */
  public static void main(String[] arguments) throws InterruptedException {
    String name = arguments[3];
    CountDownLatch unread = new CountDownLatch(Integer.parseInt(arguments[2]));
    Topology topology = topology(arguments[1], name, unread);
    try (var streams = new KafkaStreams(topology, settings(arguments[0], name, arguments[4]))) {
      streams.setUncaughtExceptionHandler(
          error -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
            return null;
          });
      streams.start();
      unread.await();
    }
  }
}
