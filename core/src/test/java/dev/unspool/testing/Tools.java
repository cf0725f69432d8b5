package dev.unspool.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.base.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs compilers, perf and other programs for tests, in a bare environment. */
public final class Tools {
  /** The root of the checkout. Tests run in their module's folder. */
  public static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();

  /** To stand before a go command. Its cache spares each test the building of Go's runtime. */
  public static final String GO_SETTINGS =
      "GOTOOLCHAIN=local CGO_ENABLED=0 GOCACHE=" + PROJECT.resolve("target/go-cache") + " ";

  private static final List<String> PATH = List.of("/usr/bin", "/bin", "/usr/local/bin");
  private static final int LIMIT_SECONDS = 300;
  private static final AtomicBoolean IS_BUILT = new AtomicBoolean();

  public record Result(int status, String out, String err) {
    /** The standard output, once the command is known to have succeeded. */
    public String output() {
      assertThat(status).as("exit status, with %s", err).isZero();
      return out;
    }
  }

  private Tools() {}

  /** Skips the test, and says why, unless these programs are installed. */
  public static void require(String... programs) {
    for (String program : programs) {
      assumeTrue(
          PATH.stream().anyMatch(folder -> Files.isExecutable(Path.of(folder, program))),
          program + " is not installed");
    }
  }

  /**
   * The folder of the programs of a toolchain that libexec/packages.bash installs. Skips the test
   * if it is absent.
   */
  public static Path toolchain(String name) {
    String usual = System.getenv("HOME") + "/.cache/unspool-toolchains";
    Path folder = Path.of(System.getenv().getOrDefault("TOOLCHAINS", usual), name, "bin");
    assumeTrue(Files.isDirectory(folder), folder + " is absent: see install_toolchains");
    return folder;
  }

  /** Skips the test for an ordinary user. */
  public static void requireRoot(Path folder) {
    assumeTrue(sh(folder, "id -u").equals("0\n"), "only root may do this");
  }

  /** Runs a bash line in a folder, which is also its HOME. Further words arrive as $1, $2... */
  public static Result run(Path folder, String line, Object... words) {
    if (line.contains("unspool ") && !IS_BUILT.getAndSet(true)) {
      sh(folder, "unspool version"); // the launcher's build would speak in some test's stderr
    }
    try {
      Path out = Files.createTempFile("unspool", ".out");
      Path err = Files.createTempFile("unspool", ".err");
      // A test run in the background inherits an ignored SIGINT.
      ProcessBuilder builder =
          new ProcessBuilder(
              "env", "--default-signal=INT,QUIT", "bash", "-o", "pipefail", "-c", line, "bash");
      Arrays.stream(words).map(Object::toString).forEach(builder.command()::add);
      builder.environment().clear();
      builder.environment().put("PATH", PROJECT.resolve("bin") + ":" + String.join(":", PATH));
      builder.environment().put("HOME", folder.toString());
      builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
      builder.directory(folder.toFile()).redirectOutput(out.toFile()).redirectError(err.toFile());
      Process process = builder.redirectInput(Path.of("/dev/null").toFile()).start();
      if (!process.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS)) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        throw new AssertionError("no end after " + LIMIT_SECONDS + " s: " + line);
      }
      return new Result(process.exitValue(), consume(out), consume(err));
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    } catch (InterruptedException problem) {
      throw new AssertionError(problem);
    }
  }

  /** Like {@link #run}, for a line that must succeed. Gives its standard output. */
  public static String sh(Path folder, String line, Object... words) {
    return run(folder, line, words).output();
  }

  public static Path write(Path folder, String name, String content) {
    try {
      return Files.write(folder.resolve(name), Text.encode(content));
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }

  private static String consume(Path file) throws IOException {
    String content = Text.decode(Files.readAllBytes(file));
    Files.delete(file);
    return content;
  }
}
