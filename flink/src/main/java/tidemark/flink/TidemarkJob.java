package tidemark.flink;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.jobmanager.HighAvailabilityMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Runs a Tidemark pipeline on Flink. docs/flink.md is the manual. */
public final class TidemarkJob {
  private static final String USAGE =
      "Usage: flink run tidemark-flink.jar --config PIPELINE.toml [--set KEY=VALUE]..."
          + " [--accept-lost-records]";

  /** The cluster's own settings, and those of `flink run`, win over these. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "execution.checkpointing.interval", "5s",
          "execution.checkpointing.incremental", "true",
          "execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION",
          "state.backend.type", "rocksdb",
          "state.backend.rocksdb.use-bloom-filter", "true",
          // Or else whole filters push one another out of the cache as the ids grow.
          "state.backend.rocksdb.memory.partitioned-index-filters", "true");

  /** Each record has one fate, and each message its place behind the others, only with these. */
  private static final Map<String, String> FIXED =
      Map.of(
          "execution.checkpointing.mode", "EXACTLY_ONCE",
          "execution.checkpointing.unaligned.enabled", "false",
          "pipeline.object-reuse", "true");

  private TidemarkJob() {}

  /** Checks the pipeline against its topics, and submits the job. */
  public static void main(String[] arguments) throws Exception {
    String config = null;
    List<String> overrides = new ArrayList<>();
    boolean acceptsLosses = false;
    for (Iterator<String> words = List.of(arguments).iterator(); words.hasNext(); ) {
      String word = words.next();
      if (word.equals("--accept-lost-records")) {
        acceptsLosses = true;
      } else if (word.equals("--config") && words.hasNext()) {
        config = words.next();
      } else if (word.equals("--set") && words.hasNext()) {
        overrides.add(words.next());
      } else {
        throw new Refusal(USAGE);
      }
    }
    if (config == null) {
      throw new Refusal(USAGE);
    }
    StreamExecutionEnvironment job = StreamExecutionEnvironment.getExecutionEnvironment();
    Configuration settings = configure(job);
    // With high availability, Flink may run this again and then find the job's own checkpoint.
    boolean resumes =
        settings.contains(StateRecoveryOptions.SAVEPOINT_PATH)
            || HighAvailabilityMode.isHighAvailabilityModeActivated(settings);
    Plan plan = Plan.of(config, overrides, resumes);
    if (!resumes) {
      // Count checks that too, but by then the sink has aborted a running job's transactions.
      Native.checkCanGoOn(plan.bytes(), 0);
    }
    build(job, plan, acceptsLosses);
    job.execute("Tidemark: " + plan.text("name"));
  }

  private static Configuration configure(StreamExecutionEnvironment job) {
    Configuration settings = Configuration.fromMap(DEFAULTS);
    job.getConfiguration().toMap().forEach(settings::setString);
    FIXED.forEach(settings::setString);
    if (!settings.contains(CheckpointingOptions.CHECKPOINTS_DIRECTORY)) {
      throw new Refusal("Set execution.checkpointing.dir, where the job's ids outlive a failure.");
    }
    job.configure(settings);
    return settings;
  }

  private static void build(StreamExecutionEnvironment job, Plan plan, boolean acceptsLosses) {
    TypeInformation<byte[]> bytes = PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;
    DataStream<byte[]> records =
        job.fromSource(Topics.records(plan, acceptsLosses), Watermarks.ofRecords(plan), "records")
            .uid("records");
    DataStream<byte[]> checks =
        job.fromSource(Topics.checks(plan), Watermarks.ofChecks(), "checks")
            .uid("checks")
            .setParallelism(1);
    long checkpointEvery = job.getCheckpointConfig().getCheckpointInterval();
    records
        .union(checks)
        .keyBy(Item::bucket, Types.INT)
        .process(new Deduplicate(plan), bytes)
        .uid("deduplicate")
        .name("deduplicate")
        .keyBy(Item::totalKey, Types.TUPLE(Types.LONG, Types.LONG, Types.LONG))
        .transform("count", Types.TUPLE(Types.INT, bytes), new Count(plan, checkpointEvery))
        .uid("count")
        .sinkTo(Topics.messages(plan))
        .uid("messages")
        .name("messages");
  }
}
