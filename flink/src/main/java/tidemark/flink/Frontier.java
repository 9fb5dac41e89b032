package tidemark.flink;

import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;

/**
 * Some numbers of an operator that must never go back. Flink does not checkpoint its watermark.
 * After a change of parallelism a subtask has keys from any other, so each takes the highest.
 */
final class Frontier {
  private final ListState<long[]> ofSubtasks;

  Frontier(OperatorStateStore store) throws Exception {
    ofSubtasks =
        store.getUnionListState(
            new ListStateDescriptor<>(
                "frontier", PrimitiveArrayTypeInfo.LONG_PRIMITIVE_ARRAY_TYPE_INFO));
  }

  long[] restore(long... least) throws Exception {
    for (long[] saved : ofSubtasks.get()) {
      for (int at = 0; at < least.length; at++) {
        least[at] = Math.max(least[at], saved[at]);
      }
    }
    return least;
  }

  void save(long[] numbers) throws Exception {
    ofSubtasks.update(List.of(numbers.clone()));
  }
}
