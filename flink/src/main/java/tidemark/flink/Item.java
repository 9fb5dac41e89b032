package tidemark.flink;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.flink.api.java.tuple.Tuple3;

/** Reads the header of a decoded record. The offsets are those of engine/flink/job_item.h. */
final class Item {
  static final long NO_TIME = Long.MIN_VALUE;
  /** Ids are keyed by bucket, so that one timer can sweep many of them. */
  static final int BUCKETS = 1 << 16;

  /** In the order of IdAnswer. */
  enum Answer {
    NEW,
    DUPLICATE,
    CONFLICT,
    EXPIRED
  }

  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());

  private Item() {}

  static long idHigh(byte[] item) {
    return (long) LONG.get(item, 0);
  }

  static int idLow(byte[] item) {
    return (int) INT.get(item, 8);
  }

  static int bucket(byte[] item) {
    return idLow(item) & (BUCKETS - 1);
  }

  static int fingerprint(byte[] item) {
    return (int) INT.get(item, 12);
  }

  static long owner(byte[] item) {
    return (long) LONG.get(item, 16);
  }

  static long windowEnd(byte[] item) {
    return (long) LONG.get(item, 24);
  }

  static long reached(byte[] item) {
    return (long) LONG.get(item, 32);
  }

  /** A hash of the window and key, and the window's end. */
  static Tuple3<Long, Long, Long> totalKey(byte[] item) {
    return Tuple3.of((long) LONG.get(item, 40), (long) LONG.get(item, 48), windowEnd(item));
  }

  static boolean hasId(byte[] item) {
    return item[56] != 0;
  }

  static void setAnswer(byte[] item, Answer answer) {
    item[57] = (byte) answer.ordinal();
  }
}
