package tidemark.flink;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes items of the messages of the source, or of the retry topic. It is inside the source, and so
 * takes one message at a time, because Flink needs each record's time there to keep a watermark for
 * each partition.
 */
final class Decode implements KafkaRecordDeserializationSchema<byte[]> {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(Decode.class);
  // Flink never closes a deserializer.
  private static final Cleaner CLEANER = Cleaner.create();

  private final Plan plan;
  private transient long decoder;
  private transient List<String> topics;

  Decode(Plan plan) {
    this.plan = plan;
  }

  @Override
  public void open(DeserializationSchema.InitializationContext context) throws Failure {
    long opened = Native.openDecoder(plan.bytes());
    CLEANER.register(this, () -> Native.closeDecoder(opened));
    decoder = opened;
    topics = plan.sourceTopics();
  }

  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> message, Collector<byte[]> out)
      throws IOException {
    int topic = topics.indexOf(message.topic());
    if (topic < 0) {
      byte[] check = Native.decodeCheck(decoder, message.value());
      if (check != null) {
        out.collect(check);
      }
    } else {
      int items = decodeOnceRegistryAnswers(topic, message);
      for (int index = 0; index < items; index++) {
        out.collect(Native.item(decoder, index));
      }
    }
    Reference.reachabilityFence(this);
  }

  private int decodeOnceRegistryAnswers(int topic, ConsumerRecord<byte[], byte[]> message)
      throws IOException {
    while (true) {
      try {
        return Native.decode(
            decoder,
            topic,
            message.partition(),
            message.offset(),
            message.timestamp(),
            message.key(),
            headersOf(message),
            message.value());
      } catch (Failure failure) {
        LOG.warn("{} Reading waits for it, and quarantines nothing.", failure.getMessage());
      }
      try {
        Thread.sleep(1000);
      } catch (InterruptedException cancelled) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Cancelled while waiting for the schema registry");
      }
    }
  }

  private static byte[][] headersOf(ConsumerRecord<byte[], byte[]> message) {
    Header[] headers = message.headers().toArray();
    if (headers.length == 0) {
      return null;
    }
    byte[][] namesAndValues = new byte[2 * headers.length][];
    for (int at = 0; at < headers.length; at++) {
      namesAndValues[2 * at] = Plan.utf8(headers[at].key());
      namesAndValues[2 * at + 1] = headers[at].value();
    }
    return namesAndValues;
  }

  @Override
  public TypeInformation<byte[]> getProducedType() {
    return PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;
  }
}
