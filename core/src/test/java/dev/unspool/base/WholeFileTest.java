package dev.unspool.base;

import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WholeFileTest {
  @TempDir Path folder;

  @Test
  void anExitRemovesWhatIsUnfinishedAndRemembersNothingElse() {
    sh(
        folder,
        "\"$1\"/bin/java -cp \"$2\" \"$3\"",
        System.getProperty("java.home"),
        placeOf(WholeFile.class) + ":" + placeOf(Exiting.class),
        Exiting.class.getName());
    assertThat(sh(folder, "ls; cat .*.partial")).isEqualTo("early\nlate\nanother's");
    assertThat(folder.toFile().list()).hasSize(3);
  }

  private static String placeOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation().getPath();
  }

  /** Writes one file before its exit, one during which it exits, and one from a hook. */
  static final class Exiting {
    private Exiting() {}

    public static void main(String[] words) throws IOException {
      List<String> partials = new ArrayList<>();
      WholeFile.write("early", _ -> partials.addAll(List.of(new File(".").list())));
      Files.writeString(Path.of(partials.getFirst()), "another's");
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> WholeFile.write("late", out -> out.write(1))));
      WholeFile.write("unfinished", _ -> Runtime.getRuntime().exit(0));
    }
  }
}
