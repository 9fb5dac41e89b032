package tidemark.flink;

import java.nio.charset.StandardCharsets;

/** Wrong usage, or a pipeline that is wrong or does not fit. To try again would not help. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  Refusal(String message) {
    super(message);
  }

  Refusal(byte[] message) {
    this(new String(message, StandardCharsets.UTF_8));
  }
}
