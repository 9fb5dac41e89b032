package tidemark.flink;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Tidemark's own code, in engine/flink. Formats, expressions, decimals, fates and messages are all
 * there, so that each has one implementation.
 */
final class Native {
  static {
    NativeLibrary.load();
  }

  private Native() {}

  static native byte[] plan(byte[] config, byte[][] overrides, boolean resumes) throws Failure;

  /** Names and values in turn, as parts. */
  static native byte[] settings(byte[] plan) throws Failure;

  static native void checkCanGoOn(byte[] plan, long checkpoint) throws Failure;

  static native long openDecoder(byte[] plan) throws Failure;

  static native void closeDecoder(long decoder);

  /** Returns how many items the message has. Headers are names and values in turn. */
  static native int decode(
      long decoder,
      int topic,
      int partition,
      long offset,
      long timestamp,
      byte[] key,
      byte[][] headers,
      byte[] value)
      throws Failure;

  static native byte[] item(long decoder, int index);

  /** Null for a message that is no check. */
  static native byte[] decodeCheck(long decoder, byte[] value) throws Failure;

  static native long openCounter(
      byte[] plan, byte[] job, int subtask, int parallelism, long checkpointEvery, long[] frontier)
      throws Failure;

  static native void closeCounter(long counter);

  /** Returns how many totals have changed, or -1 if there are messages to take. */
  static native int count(long counter, byte[] item) throws Failure;

  /** Returns whether a total has changed whose window is now closed. */
  static native boolean advance(long counter, long watermark);

  /** The last checkpoint, the watermark, and the time by which windows that end are closed. */
  static native long[] frontier(long counter);

  /** The three numbers of {@link Item#totalKey} for each. */
  static native long[] takeChanges(long counter) throws Failure;

  /** Adds one of those changes to its stored total, which may be null, and returns the sum. */
  static native byte[] send(long counter, int change, byte[] stored) throws Failure;

  static native void finishCheckpoint(long counter, long checkpoint) throws Failure;

  /** For each message its partition, and then its value as a part. */
  static native byte[] takeOutgoing(long counter) throws Failure;

  static ByteBuffer parts(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }

  static byte[] nextPart(ByteBuffer parts) {
    byte[] part = new byte[parts.getInt()];
    parts.get(part);
    return part;
  }
}
