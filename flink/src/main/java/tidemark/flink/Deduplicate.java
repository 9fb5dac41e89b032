package tidemark.flink;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * The one duplicate check, for records and for the entries that a decision brings in. An id is kept
 * until its window expires: a copy that came after that would be held, approved and counted twice.
 */
final class Deduplicate extends KeyedProcessFunction<Integer, byte[], byte[]>
    implements CheckpointedFunction {
  private static final long serialVersionUID = 1;
  private static final int FORGOTTEN = 0;
  private static final int EXPIRED = 1;
  private static final int SWEEPS_IN_A_LIFETIME = 4;
  private static final long SHORTEST_SWEEP = 60_000;

  /** An id that was counted or held as too late. It has several once it has been forgotten. */
  private record FirstCopy(int idLow, int fingerprint, long windowEnd, long owner) {
    static final int BYTES = 24;
  }

  private final long rememberIds;
  private final long retention;
  private transient MapState<Long, byte[]> firstCopies;
  private transient Frontier saved;
  private transient long[] frontier;
  private transient BitSet bucketsWithTimer;

  Deduplicate(Plan plan) {
    rememberIds = plan.millis("fields.remember_ids");
    retention = plan.millis("store.retention");
  }

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    firstCopies =
        context
            .getKeyedStateStore()
            .getMapState(
                new MapStateDescriptor<>(
                    "ids", Types.LONG, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO));
    saved = new Frontier(context.getOperatorStateStore());
    frontier = saved.restore(Long.MIN_VALUE, Long.MIN_VALUE);
    bucketsWithTimer = new BitSet(Item.BUCKETS);
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    saved.save(frontier);
  }

  @Override
  public void processElement(byte[] item, Context context, Collector<byte[]> out)
      throws Exception {
    follow(context.timerService());
    long windowEnd = Item.windowEnd(item);
    if (windowEnd != Item.NO_TIME && windowEnd <= frontier[EXPIRED]) {
      Item.setAnswer(item, Item.Answer.EXPIRED);
    } else if (Item.hasId(item)) {
      Item.setAnswer(item, claim(item));
      planSweep(context.getCurrentKey(), context.timerService());
    }
    out.collect(item);
  }

  private void follow(TimerService timers) {
    if (!Watermarks.isReal(timers.currentWatermark())) {
      return;
    }
    long watermark = Watermarks.ofTidemark(timers.currentWatermark());
    frontier[FORGOTTEN] = Math.max(frontier[FORGOTTEN], watermark - rememberIds);
    if (retention >= 0) {
      frontier[EXPIRED] = Math.max(frontier[EXPIRED], watermark - retention);
    }
  }

  private Item.Answer claim(byte[] item) throws Exception {
    FirstCopy own =
        new FirstCopy(
            Item.idLow(item), Item.fingerprint(item), Item.windowEnd(item), Item.owner(item));
    List<FirstCopy> copies = parse(firstCopies.get(Item.idHigh(item)));
    // An entry is no copy of itself, however often it is checked.
    copies.removeIf(copy -> own.owner != 0 && copy.owner == own.owner);
    FirstCopy first = null;
    for (FirstCopy copy : copies) {
      boolean isKnown = copy.windowEnd > frontier[FORGOTTEN] && first == null;
      if (copy.idLow == own.idLow && (copy.windowEnd == own.windowEnd || isKnown)) {
        first = copy;
      }
    }
    if (first != null) {
      return first.fingerprint == own.fingerprint ? Item.Answer.DUPLICATE : Item.Answer.CONFLICT;
    }
    copies.add(own);
    firstCopies.put(Item.idHigh(item), format(copies));
    return Item.Answer.NEW;
  }

  // The buckets take turns, so that the sweeps are spread evenly over event time.
  private void planSweep(int bucket, TimerService timers) {
    long now = timers.currentWatermark();
    if (retention < 0 || bucketsWithTimer.get(bucket) || !Watermarks.isReal(now)) {
      return;
    }
    long period = Math.max(Math.max(retention, rememberIds) / SWEEPS_IN_A_LIFETIME, SHORTEST_SWEEP);
    long turn = (long) ((double) period * bucket / Item.BUCKETS);
    timers.registerEventTimeTimer(now - Math.floorMod(now - turn, period) + period);
    bucketsWithTimer.set(bucket);
  }

  @Override
  public void onTimer(long time, OnTimerContext context, Collector<byte[]> out) throws Exception {
    follow(context.timerService());
    long unneeded = Math.min(frontier[FORGOTTEN], frontier[EXPIRED]);
    boolean keptAny = false;
    for (Iterator<Map.Entry<Long, byte[]>> ids = firstCopies.iterator(); ids.hasNext(); ) {
      Map.Entry<Long, byte[]> id = ids.next();
      List<FirstCopy> copies = parse(id.getValue());
      boolean removed = copies.removeIf(copy -> copy.windowEnd <= unneeded);
      if (copies.isEmpty()) {
        ids.remove();
      } else if (removed) {
        id.setValue(format(copies));
      }
      keptAny |= !copies.isEmpty();
    }
    bucketsWithTimer.clear(context.getCurrentKey());
    if (keptAny) {
      planSweep(context.getCurrentKey(), context.timerService());
    }
  }

  private static List<FirstCopy> parse(byte[] stored) {
    List<FirstCopy> copies = new ArrayList<>(1);
    if (stored != null) {
      for (ByteBuffer in = ByteBuffer.wrap(stored); in.hasRemaining(); ) {
        copies.add(new FirstCopy(in.getInt(), in.getInt(), in.getLong(), in.getLong()));
      }
    }
    return copies;
  }

  private static byte[] format(List<FirstCopy> copies) {
    ByteBuffer out = ByteBuffer.allocate(copies.size() * FirstCopy.BYTES);
    for (FirstCopy copy : copies) {
      out.putInt(copy.idLow).putInt(copy.fingerprint).putLong(copy.windowEnd).putLong(copy.owner);
    }
    return out.array();
  }
}
