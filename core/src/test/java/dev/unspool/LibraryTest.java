package dev.unspool;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryTest {
  private static final String PROGRAM =
      """
      volatile long n;
      static inline __attribute__((always_inline)) void step(void) { n++; }
      __attribute__((noinline)) void spin(long end) { while (n < end) step(); }
      int main(int argc, char **argv) { spin(argc > 1 ? 1L << 60 : 200000000); return 3; }
      """;

  @TempDir static Path folder;
  private static Path file;
  private static long sampleCount;

  @BeforeAll
  static void record() throws Exception {
    require("gcc");
    Tools.write(folder, "spin.c", PROGRAM);
    sh(folder, "gcc -O1 -g -static -Wl,--build-id -o spin spin.c");
    file = folder.resolve("spin.data");
    Recorder.Result result =
        new Recorder().withEvents("cpu-clock:u").record(List.of(folder + "/spin"), file);
    assertThat(result.exitStatus()).isEqualTo(3);
    sampleCount = result.samples();
  }

  private static List<String> functions(List<Frame> frames) {
    return frames.stream().map(Frame::function).toList();
  }

  private static long samples(Profile profile) {
    return profile.stacks().stream().mapToLong(CallStack::samples).sum();
  }

  @Test
  void samplesCanBeKeptAndTellAll() throws IOException {
    List<Sample> samples = new ArrayList<>();
    Recording recording = Recording.open(file);
    recording.forEach(samples::add);

    assertThat(samples).hasSize((int) sampleCount).extracting(Sample::time).isSorted();
    Sample sample =
        samples.stream().filter(each -> each.frames().getFirst().isInlined()).findAny().get();
    assertThat(functions(sample.frames())).startsWith("step", "spin", "main").endsWith("_start");
    assertThat(sample.frames().subList(0, 3)).extracting(Frame::line).containsExactly(2, 3, 4);
    Frame main = sample.frames().get(2);
    assertThat(main.origin()).isEqualTo(Origin.TABLE);
    assertThat(main.file().get()).endsWith("spin.c");
    assertThat(sh(folder, "readelf -n spin")).contains(main.buildId().get());
    assertThat(sample.end()).isEqualTo(End.ROOT);
    assertThat(sample.event()).isEqualTo(recording.events().getFirst());
    assertThat(recording.profile().weight(sample.event()))
        .isEqualTo(samples.stream().mapToLong(Sample::weight).sum());
  }

  @Test
  void optionsAndFiltersChangeTheStacks() throws IOException {
    Options options = Options.defaults().withInlines(false).withMaxDepth(2);
    CallStack hottest = Profile.read(file, options).byFunction().stacks().getFirst();
    assertThat(functions(hottest.frames())).containsExactly("spin", "main");
    assertThat(hottest.end()).isEqualTo(End.MAX_STACK);

    Profile all = Profile.read(file);
    Profile hidden = all.hide(Pattern.compile("^(step|spin|_.*)$")).byFunction();
    assertThat(functions(hidden.stacks().getFirst().frames())).containsExactly("main");
    assertThat(samples(hidden)).isEqualTo(sampleCount);
    List<CallStack> top = all.stacks().subList(0, 1);
    assertThat(all.filter(top::contains).stacks()).isEqualTo(top);
    Profile inlined = all.filter(stack -> stack.frames().getFirst().isInlined());
    assertThat(samples(inlined)).isBetween(1L, sampleCount);
    assertThat(inlined.stacks()).allMatch(stack -> stack.frames().getFirst().isInlined());
  }

  @Test
  void threadsShareAProfile() throws IOException {
    Profile shared = Profile.read(file);
    assertThat(
            IntStream.range(0, 16)
                .parallel()
                .mapToLong(_ -> samples(new Merger().add(shared.byFunction()).profile())))
        .containsOnly(sampleCount);
  }

  @Test
  void faultsAreIoExceptionsAndDamageIsAWarning() throws IOException {
    assertThatThrownBy(() -> Recording.open(folder.resolve("spin.c")))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("not a perf.data");
    assertThatThrownBy(() -> new Recorder().withEvents("nonsense").record(List.of("true"), file))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("nonsense");

    byte[] whole = Files.readAllBytes(file);
    Path cut = Files.write(folder.resolve("cut"), Arrays.copyOf(whole, whole.length / 2));
    List<String> warnings = new ArrayList<>();
    Profile.read(cut, Options.defaults().withWarnings(warnings::add));
    assertThat(warnings).anyMatch(warning -> warning.contains("truncated"));
  }

  @Test
  void aRunningProcessIsRecordedForSomeTimeOrUntilAnInterrupt() throws Exception {
    Process process = new ProcessBuilder(folder + "/spin", "for ever").start();
    try {
      Path output = folder.resolve("attached.data");
      Recorder recorder = new Recorder();
      assertThat(recorder.record(process.toHandle(), Duration.ofMillis(300), output).samples())
          .isPositive();

      AtomicReference<Exception> thrown = new AtomicReference<>();
      Thread thread =
          Thread.ofPlatform()
              .start(
                  () -> {
                    try {
                      recorder.record(process.toHandle(), Duration.ofDays(1), output);
                    } catch (IOException | InterruptedException problem) {
                      thrown.set(problem);
                    }
                  });
      thread.interrupt();
      thread.join();
      assertThat(thrown.get()).isInstanceOf(InterruptedException.class);
      assertThat(Recording.open(output).events()).hasSize(1);
      assertThat(process.isAlive()).isTrue();
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void theExportedEnumsHaveEveryConstant() {
    assertThat(Arrays.stream(dev.unspool.stack.End.values()).map(End::of))
        .containsExactly(End.values());
    assertThat(Arrays.stream(dev.unspool.stack.Origin.values()).map(Origin::of))
        .containsExactly(Origin.values());
  }

  @Test
  void theExamplesOfTheManualRun() throws IOException {
    List<String> examples =
        Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(PROJECT.resolve("docs/library.md")))
            .results()
            .map(match -> match.group(1))
            .toList();
    assertThat(examples).hasSize(4);

    assertThat(run(examples.get(0), "spin.data")).containsPattern("% \\[_start, .*main, spin");
    assertThat(run(examples.get(1), "spin.data")).contains("spin in step, line 2: ROOT");
    run(examples.get(2), "spin.data spin.data");
    Profile merged = Profile.read(folder.resolve("merged.pb.gz"));
    assertThat(samples(merged)).isEqualTo(2 * sampleCount);
    assertThat(functions(merged.stacks().getFirst().frames())).endsWith("main", "_start");
    assertThat(run(examples.get(3), "./spin")).matches("[1-9]\\d* samples, exit status 3\n");
  }

  private static String run(String example, String arguments) {
    Tools.write(folder, "Example.java", example);
    return sh(
        folder,
        "$JAVA_HOME/bin/java -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED -cp $1"
            + " Example.java "
            + arguments,
        System.getProperty("java.class.path"));
  }
}
