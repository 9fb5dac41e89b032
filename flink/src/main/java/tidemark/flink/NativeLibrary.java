package tidemark.flink;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.util.FileUtils;

/** Loads the libraries that the jar carries, so that a TaskManager needs none installed. */
final class NativeLibrary {
  private NativeLibrary() {}

  // Each class loader needs a copy of its own. The first library finds the others beside it.
  static void load() {
    try {
      Path folder = Files.createTempDirectory("tidemark-");
      try {
        List<String> names;
        try (InputStream list = open("libraries")) {
          names = new String(list.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
        }
        for (String name : names) {
          try (InputStream library = open(name)) {
            Files.copy(library, folder.resolve(name));
          }
        }
        System.load(folder.resolve(names.get(0)).toString());
      } finally {
        FileUtils.deleteDirectory(folder.toFile());
      }
    } catch (IOException failure) {
      throw new UncheckedIOException("Cannot unpack Tidemark's native code", failure);
    }
  }

  private static InputStream open(String name) {
    return NativeLibrary.class.getResourceAsStream("/native/" + name);
  }
}
