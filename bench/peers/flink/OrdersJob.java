import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.reader.SimpleStreamFormat;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/**
 * The default pipeline on Flink. Usage: OrdersJob INPUT FOLDER PARALLELISM
 *
 * <p>Writes each firing to FOLDER/rows, and the ids of what came too late to FOLDER/late.
 */
public class OrdersJob {
  static final KeySelector<Order, String> PANE = order -> order.key;

  /**
   * One streaming parser for the whole file, on the source's own thread. It adds the window to each
   * key, so that one shuffle serves both dedupe and windows.
   */
  static class OrderFormat extends SimpleStreamFormat<Order> {
    @Override
    public TypeInformation<Order> getProducedType() {
      return Types.POJO(Order.class);
    }

    @Override
    public Reader<Order> createReader(Configuration settings, FSDataInputStream in)
        throws IOException {
      JsonParser json = new JsonFactory().createParser(new BufferedInputStream(in, 1 << 18));
      return new Reader<>() {
        @Override
        public Order read() throws IOException {
          Order order = Order.read(json);
          return order == null ? null : withWindowInKey(order);
        }

        @Override
        public void close() throws IOException {
          json.close();
        }
      };
    }
  }

  static Order withWindowInKey(Order order) {
    order.key += "," + Math.floorDiv(order.time, Order.WINDOW_MS);
    return order;
  }

  /** A set of ids and a timer for each pane, faster than a flag and a timer for each id. */
  static class Dedupe extends KeyedProcessFunction<String, Order, Order> {
    private transient MapState<String, Boolean> seen;

    @Override
    public void open(OpenContext context) {
      var ids = new MapStateDescriptor<>("seen", Types.STRING, Types.BOOLEAN);
      seen = getRuntimeContext().getMapState(ids);
    }

    @Override
    public void processElement(Order order, Context context, Collector<Order> out)
        throws Exception {
      long closesAt = order.windowStart() + Order.WINDOW_MS - 1 + Order.LATENESS_MS;
      if (closesAt > context.timerService().currentWatermark()) {
        if (seen.contains(order.id)) {
          return;
        }
        seen.put(order.id, true);
        context.timerService().registerEventTimeTimer(closesAt);
      }
      out.collect(order);
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<Order> out) {
      seen.clear();
    }
  }

  static class Sum implements AggregateFunction<Order, Totals, Totals> {
    @Override
    public Totals createAccumulator() {
      return new Totals();
    }

    @Override
    public Totals add(Order order, Totals totals) {
      return totals.add(1, order.cents);
    }

    @Override
    public Totals merge(Totals totals, Totals other) {
      return totals.add(other.count, other.cents);
    }

    @Override
    public Totals getResult(Totals totals) {
      return totals;
    }
  }

  static class Row extends ProcessWindowFunction<Totals, String, String, TimeWindow> {
    @Override
    public void process(String pane, Context context, Iterable<Totals> in, Collector<String> out) {
      String key = pane.substring(0, pane.lastIndexOf(','));
      out.collect(in.iterator().next().row(context.window().getStart(), key));
    }
  }

  static Configuration settings(File folder) {
    Configuration settings = new Configuration();
    for (String address :
        List.of(
            "rest.address",
            "rest.bind-address",
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "taskmanager.host",
            "taskmanager.bind-host")) {
      settings.setString(address, "127.0.0.1");
    }
    settings.setString("rest.bind-port", "0");
    settings.setString("state.backend.type", "hashmap");
    settings.setString("execution.checkpointing.interval", "10 s");
    settings.setString("execution.checkpointing.storage", "filesystem");
    settings.setString("execution.checkpointing.dir", "file://" + new File(folder, "checkpoints"));
    settings.setString("pipeline.object-reuse", "true");
    settings.setString("pipeline.generic-types", "false"); // fail rather than fall back to Kryo
    settings.setString("restart-strategy.type", "none");
    return settings;
  }

  static FileSink<String> sink(File folder, String name) {
    Path path = Path.fromLocalFile(new File(folder, name));
    return FileSink.forRowFormat(path, new SimpleStringEncoder<String>())
        .withBucketAssigner(new BasePathBucketAssigner<>())
        .withRollingPolicy(OnCheckpointRollingPolicy.build())
        .build();
  }

  static KeyedStream<Order, String> withoutShuffle(DataStream<Order> orders) {
    return DataStreamUtils.reinterpretAsKeyedStream(orders, PANE, Types.STRING);
  }

  static WatermarkStrategy<Order> watermarks() {
    return WatermarkStrategy.<Order>forBoundedOutOfOrderness(
            Duration.ofMillis(Order.OUT_OF_ORDERNESS_MS))
        .withTimestampAssigner((order, previous) -> order.time);
  }

  /** Returns once the input has ended. */
  public static void main(String[] arguments) throws Exception {
    Path input = Path.fromLocalFile(new File(arguments[0]));
    File folder = new File(arguments[1]).getAbsoluteFile();
    int parallelism = Integer.parseInt(arguments[2]);
    var job = StreamExecutionEnvironment.createLocalEnvironment(parallelism, settings(folder));

    var source = FileSource.forRecordStreamFormat(new OrderFormat(), input).build();
    DataStream<Order> orders =
        job.fromSource(source, WatermarkStrategy.noWatermarks(), "orders")
            .setParallelism(1)
            .assignTimestampsAndWatermarks(watermarks())
            .setParallelism(1);

    // A single task has every key already, so no record needs to be serialised.
    count(parallelism == 1 ? withoutShuffle(orders) : orders.keyBy(PANE, Types.STRING), folder);
    job.execute("orders");
  }

  static void count(KeyedStream<Order, String> panes, File folder) {
    var late = new OutputTag<>("late", Types.POJO(Order.class));
    var rows =
        withoutShuffle(panes.process(new Dedupe()))
            .window(TumblingEventTimeWindows.of(Duration.ofMillis(Order.WINDOW_MS)))
            .allowedLateness(Duration.ofMillis(Order.LATENESS_MS))
            .sideOutputLateData(late)
            .aggregate(new Sum(), new Row());
    rows.sinkTo(sink(folder, "rows"));
    rows.getSideOutput(late).map(order -> order.id, Types.STRING).sinkTo(sink(folder, "late"));
  }
}
