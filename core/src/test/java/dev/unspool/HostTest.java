package dev.unspool;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.testing.MadeRecording;
import dev.unspool.testing.Tools;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What the library owes a program that lives long and has other things to do. */
class HostTest {
  private static final Path ARCHIVE =
      PROJECT.resolve("cli/src/test/resources/dev/unspool/cli/version-1.zip");

  @TempDir static Path folder;
  private static Path file;

  @BeforeAll
  static void record() throws Exception {
    require("gcc");
    Tools.write(folder, "spin.c", "volatile long n; int main(void) { while (n < 50000000) n++; }");
    sh(folder, "gcc -static -o spin spin.c");
    file = folder.resolve("spin.data");
    var _ = new Recorder().withEvents("cpu-clock:u").record(List.of(folder + "/spin"), file);
  }

  @AfterEach
  void forgetInterrupt() {
    var _ = Thread.interrupted();
  }

  @Test
  void anInterruptEndsAPass() throws IOException {
    Recording recording = Recording.open(file);
    List<Sample> seen = new ArrayList<>();
    assertThatThrownBy(
            () ->
                recording.forEach(
                    sample -> {
                      seen.add(sample);
                      Thread.currentThread().interrupt();
                    }))
        .isInstanceOf(InterruptedIOException.class);
    assertThat(seen).hasSize(1);
    assertThatThrownBy(recording::profile).isInstanceOf(InterruptedIOException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void anInterruptCostsAProfileNoNames() throws IOException {
    Profile profile = Profile.read(file, Options.defaults().withMaxDepth(0));
    Thread.currentThread().interrupt();
    CallStack hottest = profile.byFunction().stacks().getFirst();
    profile.write(folder.resolve("written"));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(hottest.frames().getFirst().function()).isEqualTo("main");
  }

  @Test
  void noStreamStaysOpen() throws IOException {
    MadeRecording made = new MadeRecording().event(0, 0);
    for (int time = 0; time < 50_000; time++) {
      made.sample(1, 5, time, 0x1000).round();
    }
    Files.write(folder.resolve("stream"), made.asPipe());
    sh(folder, "gzip -1 stream; head -c 20 stream.gz >stream.cut");

    Recording recording = Recording.open(folder.resolve("stream.gz"));
    RuntimeException enough = new IllegalStateException();
    assertThatThrownBy(
            () ->
                recording.forEach(
                    _ -> {
                      throw enough;
                    }))
        .isSameAs(enough);
    assertThatThrownBy(() -> Profile.read(folder.resolve("stream.cut")))
        .isInstanceOf(IOException.class);
    assertThat(Tools.run(folder, "ls -l /proc/$1/fd", ProcessHandle.current().pid()).out())
        .contains(" -> ")
        .doesNotContain(folder + "/stream");
  }

  @Test
  void aDamagedMemberOfAnArchiveShowsWhenItIsRead() throws IOException {
    byte[] bytes = Files.readAllBytes(ARCHIVE);
    bytes[bytes.length - 600] ^= 1;
    Path damaged = Files.write(folder.resolve("damaged.zip"), bytes);
    assertThatThrownBy(() -> Profile.read(damaged, Options.defaults().withMaxDepth(0)))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("/elf");
  }

  @Test
  void aPathOfAnotherFileSystemIsNotTakenForOneOfOurs() throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(ARCHIVE)) {
      assertThatThrownBy(() -> Profile.read(zip.getPath(file.toString())))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void mistakenArgumentsAreRefused() {
    Options mistyped = Options.defaults().withDebugFolder(folder.resolve("absent"));
    assertThatThrownBy(() -> Profile.read(file, mistyped))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("absent");
    assertThatThrownBy(() -> Recording.open(file, mistyped)).isInstanceOf(IOException.class);
    assertThatThrownBy(() -> new Recorder().record(List.of("true\0more"), folder.resolve("never")))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aMergerThatOverflowsStaysAsItWas() throws IOException {
    Profile heavy = Profile.read(Tools.write(folder, "heavy", "a 1\nb " + Long.MAX_VALUE / 2));
    Merger merger = new Merger().add(heavy);
    assertThatThrownBy(() -> merger.add(heavy)).isInstanceOf(ArithmeticException.class);
    assertThat(merger.profile().stacks())
        .extracting(CallStack::weight)
        .containsExactly(Long.MAX_VALUE / 2, 1L);
  }

  @Test
  void aProcessCanBeRecordedForEver() throws Exception {
    Process process = new ProcessBuilder("sleep", "1").start();
    Path output = folder.resolve("ever");
    var _ = new Recorder().record(process.toHandle(), ChronoUnit.FOREVER.getDuration(), output);
    assertThat(process.waitFor()).isZero();
    assertThat(Recording.open(output).events()).hasSize(1);
  }

  @Test
  @Timeout(60)
  void aCommandThatWillNotEndDoesNotHoldAnInterruptedThread() throws Exception {
    Path told = folder.resolve("pid");
    String script = "trap '' TERM; echo $$ >$0.new; mv $0.new $0; exec sleep 100";
    List<String> command = List.of("sh", "-c", script, told.toString());
    var task = new FutureTask<>(() -> new Recorder().record(command, folder.resolve("stubborn")));
    Thread thread = Thread.ofPlatform().daemon().start(task);
    while (!Files.exists(told)) {
      Thread.sleep(10);
    }
    ProcessHandle sleeper = ProcessHandle.of(Long.parseLong(Files.readString(told).strip())).get();
    try {
      thread.interrupt();
      assertThatThrownBy(task::get).hasCauseInstanceOf(InterruptedException.class);
      assertThat(Recording.open(folder.resolve("stubborn")).events()).hasSize(1);
    } finally {
      sleeper.destroyForcibly();
    }
  }
}
