package tidemark.flink;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Properties;

/** A checked pipeline: the bytes that native code takes, and the few settings that Java needs. */
record Plan(byte[] bytes, HashMap<String, String> settings) implements Serializable {
  private static final String KAFKA = "kafka.";

  static Plan of(String config, List<String> overrides, boolean resumes) throws Failure {
    byte[][] assignments = overrides.stream().map(Plan::utf8).toArray(byte[][]::new);
    byte[] bytes = Native.plan(utf8(config), assignments, resumes);
    HashMap<String, String> settings = new HashMap<>();
    for (ByteBuffer parts = Native.parts(Native.settings(bytes)); parts.hasRemaining(); ) {
      settings.put(nextText(parts), nextText(parts));
    }
    return new Plan(bytes, settings);
  }

  String text(String key) {
    return settings.get(key);
  }

  /** Of a duration. It is negative for "off". */
  long millis(String key) {
    return Long.parseLong(text(key));
  }

  /** In the order by which native code numbers them. */
  List<String> sourceTopics() {
    return List.of(text("source.topic").split(","));
  }

  Properties kafka() {
    Properties properties = new Properties();
    settings.forEach(
        (key, value) -> {
          if (key.startsWith(KAFKA)) {
            properties.setProperty(key.substring(KAFKA.length()), value);
          }
        });
    return properties;
  }

  static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  private static String nextText(ByteBuffer parts) {
    return new String(Native.nextPart(parts), StandardCharsets.UTF_8);
  }

  // The default would print the passwords.
  @Override
  public String toString() {
    return text("name");
  }
}
