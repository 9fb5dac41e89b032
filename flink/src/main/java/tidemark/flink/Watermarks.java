package tidemark.flink;

import java.time.Duration;
import org.apache.flink.api.common.eventtime.BoundedOutOfOrdernessWatermarks;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.eventtime.WatermarksWithIdleness;

/** The watermarks of the job's two sources. Flink keeps a generator for each partition. */
final class Watermarks {
  private Watermarks() {}

  /** Flink's watermark is the last millisecond that is complete, and Tidemark's is the next. */
  static long ofTidemark(long ofFlink) {
    return ofFlink + 1;
  }

  /** The last one comes when a job is drained, and says nothing of the records. */
  static boolean isReal(long ofFlink) {
    return ofFlink > Long.MIN_VALUE / 2 && ofFlink != Long.MAX_VALUE;
  }

  static WatermarkStrategy<byte[]> ofRecords(Plan plan) {
    Duration outOfOrderness = Duration.ofMillis(plan.millis("watermark.out_of_orderness"));
    Duration idleTimeout = Duration.ofMillis(plan.millis("watermark.idle_timeout"));
    return context ->
        new OfReadableRecords(
            new WatermarksWithIdleness<>(
                new BoundedOutOfOrdernessWatermarks<>(outOfOrderness),
                idleTimeout,
                context.getInputActivityClock()));
  }

  static WatermarkStrategy<byte[]> ofChecks() {
    return context -> new AlwaysIdle();
  }

  /** An invalid or future record neither moves the watermark nor keeps its partition active. */
  private record OfReadableRecords(WatermarkGenerator<byte[]> generator)
      implements WatermarkGenerator<byte[]> {
    @Override
    public void onEvent(byte[] item, long timestamp, WatermarkOutput output) {
      if (Item.reached(item) != Item.NO_TIME) {
        generator.onEvent(item, Item.reached(item), output);
      }
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {
      generator.onPeriodicEmit(output);
    }
  }

  private static final class AlwaysIdle implements WatermarkGenerator<byte[]> {
    @Override
    public void onEvent(byte[] item, long timestamp, WatermarkOutput output) {}

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {
      output.markIdle();
    }
  }
}
