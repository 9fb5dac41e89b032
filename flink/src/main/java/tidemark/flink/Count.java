package tidemark.flink;

import java.nio.ByteBuffer;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Windows the items, and gives the messages for Tidemark with their partitions. Totals are gathered
 * in memory and go to the state and the topic once a checkpoint, which is when the sink commits.
 */
final class Count extends AbstractStreamOperator<Tuple2<Integer, byte[]>>
    implements OneInputStreamOperator<byte[], Tuple2<Integer, byte[]>>,
        Triggerable<Tuple3<Long, Long, Long>, VoidNamespace> {
  private static final long serialVersionUID = 1;
  private static final int MOST_CHANGES_IN_MEMORY = 100_000;
  private static final int TOTALS_AT_ONCE = 1000;
  private static final int CHECKPOINT = 0;
  private static final int CLOSED = 2;

  private final Plan plan;
  private final long allowed;
  private final long checkpointEvery;
  private transient long counter;
  private transient Frontier saved;
  private transient ValueState<byte[]> total;
  private transient InternalTimerService<VoidNamespace> timers;

  Count(Plan plan, long checkpointEvery) {
    this.plan = plan;
    this.allowed = plan.millis("lateness.allowed");
    this.checkpointEvery = checkpointEvery;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    saved = new Frontier(context.getOperatorStateStore());
    long[] frontier = saved.restore(0, Long.MIN_VALUE, Long.MIN_VALUE);
    TaskInfo task = getRuntimeContext().getTaskInfo();
    // No checkpoint completes until every subtask has started, so one can stop them all.
    if (task.getIndexOfThisSubtask() == 0) {
      try {
        Native.checkCanGoOn(plan.bytes(), frontier[CHECKPOINT]);
      } catch (Refusal refusal) {
        throw new SuppressRestartsException(refusal);
      }
    }
    counter =
        Native.openCounter(
            plan.bytes(),
            Plan.utf8(getRuntimeContext().getJobInfo().getJobId().toString()),
            task.getIndexOfThisSubtask(),
            task.getNumberOfParallelSubtasks(),
            checkpointEvery,
            frontier);
  }

  @Override
  public void open() throws Exception {
    super.open();
    total =
        getPartitionedState(
            new ValueStateDescriptor<>(
                "total", PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO));
    timers = getInternalTimerService("closing", VoidNamespaceSerializer.INSTANCE, this);
  }

  @Override
  public void processElement(StreamRecord<byte[]> item) throws Exception {
    int changes = Native.count(counter, item.getValue());
    if (changes < 0) {
      emitMessages();
    } else if (changes >= MOST_CHANGES_IN_MEMORY) {
      sendTotals();
    }
  }

  @Override
  public void processWatermark(Watermark watermark) throws Exception {
    if (!Watermarks.isReal(watermark.getTimestamp())) {
      return;
    }
    // Before the timers, which delete what such a change is added to.
    if (Native.advance(counter, Watermarks.ofTidemark(watermark.getTimestamp()))) {
      sendTotals();
    }
    super.processWatermark(watermark);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpoint) throws Exception {
    sendTotals();
    Native.finishCheckpoint(counter, checkpoint);
    emitMessages();
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    saved.save(Native.frontier(counter));
  }

  private void sendTotals() throws Exception {
    long[] keys = Native.takeChanges(counter);
    for (int change = 0; change < keys.length / 3; change++) {
      long windowEnd = keys[3 * change + 2];
      setCurrentKey(Tuple3.of(keys[3 * change], keys[3 * change + 1], windowEnd));
      byte[] stored = total.value();
      if (stored == null) {
        deleteOnClosing(windowEnd);
      }
      total.update(Native.send(counter, change, stored));
      if (change % TOTALS_AT_ONCE == 0) {
        emitMessages();
      }
    }
    emitMessages();
  }

  private void deleteOnClosing(long windowEnd) {
    timers.registerEventTimeTimer(VoidNamespace.INSTANCE, windowEnd + allowed - 1);
  }

  private void emitMessages() throws Failure {
    for (ByteBuffer parts = Native.parts(Native.takeOutgoing(counter)); parts.hasRemaining(); ) {
      output.collect(new StreamRecord<>(Tuple2.of(parts.getInt(), Native.nextPart(parts))));
    }
  }

  @Override
  public void onEventTime(InternalTimer<Tuple3<Long, Long, Long>, VoidNamespace> timer) {
    long windowEnd = timer.getKey().f2;
    if (windowEnd <= Native.frontier(counter)[CLOSED]) {
      total.clear();
    } else {
      deleteOnClosing(windowEnd); // it was set under a shorter lateness.allowed
    }
  }

  @Override
  public void onProcessingTime(InternalTimer<Tuple3<Long, Long, Long>, VoidNamespace> timer) {}

  @Override
  public void close() throws Exception {
    if (counter != 0) {
      Native.closeCounter(counter);
      counter = 0;
    }
    super.close();
  }
}
