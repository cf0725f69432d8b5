package dev.unspool.cli;

import dev.unspool.cli.terminal.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * The run from which the launcher makes the JVM's ahead-of-time cache: it records a JVM's start and
 * reads the result in the usual ways. It runs in a scratch folder, and its output is thrown away.
 * Its arguments are our own jars.
 */
final class Training {
  private static final List<String> RECORDINGS =
      List.of("record -N -g", "record -N -z -F 5000 --call-graph dwarf,8192 --keep-stacks", "run");
  private static final List<String> READINGS =
      List.of(
          "script",
          "script --no-inline",
          "script -G",
          "report",
          "flame",
          "export",
          "diff perf.data perf.data");

  private Training() {}

  public static void main(String[] jars) throws IOException {
    String workload = "'" + System.getProperty("java.home") + "/bin/java' -Xshare:off -version";
    for (String recording : RECORDINGS) {
      run(recording, "--", "/bin/sh", "-c", workload + "; exit");
      for (String reading : READINGS) {
        run(reading);
      }
    }
    for (String format : List.of("llvm", "bolt")) {
      run("fdo --binary libjvm.so -o /dev/null --format", format);
    }
    // A thread is held while the classes of its first sample load.
    run(
        "record -N -b --software-branches --overhead 1000 -o stepped.data",
        "--",
        "/bin/sh",
        "-c",
        workload + "; exit");
    if (!Files.exists(Path.of("perf.data"))) {
      loadEveryClass(jars); // the kernel refuses to record
    }
  }

  private static void run(String line, String... more) {
    List<String> words = new ArrayList<>(List.of(line.split(" ", -1)));
    words.addAll(List.of(more));
    var _ = Main.run(words, new Console());
  }

  private static void loadEveryClass(String[] jars) throws IOException {
    for (String path : jars) {
      try (JarFile jar = new JarFile(path)) {
        for (JarEntry entry : Collections.list(jar.entries())) {
          String name = entry.getName();
          if (name.startsWith("dev/unspool/") && name.endsWith(".class")) {
            load(name.replace(".class", "").replace('/', '.'));
          }
        }
      }
    }
  }

  private static void load(String name) {
    try {
      Class.forName(name, false, Training.class.getClassLoader());
    } catch (ClassNotFoundException problem) {
      throw new IllegalStateException(problem);
    }
  }
}
