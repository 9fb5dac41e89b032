package tidemark.flink;

import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** An error of the native code, such as a broker or a registry that does not answer. */
final class Failure extends IOException {
  private static final long serialVersionUID = 1;

  Failure(byte[] message) {
    super(new String(message, StandardCharsets.UTF_8));
  }
}
