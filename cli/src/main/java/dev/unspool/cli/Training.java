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
 * The runs from which the launcher makes the JVM's ahead-of-time caches. The first records a JVM's
 * start, and the second reads the results in the usual ways. They run in one scratch folder, and
 * their output is thrown away. The arguments are "recording" or "reading", and our own jars.
 */
final class Training {
  private static final List<String> RECORDINGS =
      List.of(
          "record -N -g -o chains.data",
          "record -N -z --call-graph dwarf,8192 --keep-stacks -o packed.data",
          // A thread is held while the classes of its first sample load.
          "record -N --sampler stops --off-cpu -o stopped.data",
          "record -N -b --software-branches --overhead 1000 -o stepped.data",
          "stat -r 2",
          "stat -x,",
          "run");

  private static final List<String> READINGS =
      List.of(
          "script",
          "script --no-inline",
          "script -G",
          "report",
          "report --no-children",
          "flame",
          "export",
          "export --format csv",
          "export --format pprof");

  /** What these meet depends on the binaries, and a class from outside the cache costs 5 ms. */
  private static final List<String> WHOLE_PACKAGES =
      List.of("analysis/", "dwarf/", "elf/", "isa/", "pipeline/", "profile/", "symbol/", "unwind/");

  private Training() {}

  public static void main(String[] words) throws IOException {
    if (words[0].equals("recording")) {
      record();
    } else {
      read();
    }
    List<String> whole = new ArrayList<>(WHOLE_PACKAGES);
    if (words[0].equals("recording")) {
      whole.add("runtime/python/"); // a thread is held while these load
    }
    boolean isRefused = !Files.exists(Path.of("chains.data")); // by the kernel
    for (String jar : List.of(words).subList(1, words.length)) {
      loadClasses(jar, isRefused ? List.of("") : whole);
    }
  }

  private static void record() {
    String workload = "'" + System.getProperty("java.home") + "/bin/java' -Xshare:off -version";
    for (String recording : RECORDINGS) {
      run(recording, "--", "/bin/sh", "-c", workload + "; exit");
    }
    // On any machine this is large enough for several batches, and for its pages to be read ahead.
    String repeated = "while " + workload + "; do :; done";
    run(
        "record -N -F 2000 --call-graph dwarf --keep-stacks -o dumps.data -- timeout 1 sh -c",
        repeated);
  }

  private static void read() {
    for (String input : List.of("chains.data", "packed.data", "dumps.data")) {
      for (String reading : READINGS) {
        run(reading, "-i", input);
      }
    }
    run("diff chains.data packed.data");
    for (String format : List.of("llvm", "bolt")) {
      run("fdo -i chains.data --binary libjvm.so -o /dev/null --format", format);
    }
  }

  private static void run(String line, String... more) {
    List<String> words = new ArrayList<>(List.of(line.split(" ", -1)));
    words.addAll(List.of(more));
    var _ = Main.run(words, new Console());
  }

  private static void loadClasses(String path, List<String> packages) throws IOException {
    try (JarFile jar = new JarFile(path)) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        String name = entry.getName();
        for (String prefix : packages) {
          if (name.startsWith("dev/unspool/" + prefix) && name.endsWith(".class")) {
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
