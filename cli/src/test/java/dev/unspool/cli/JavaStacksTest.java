package dev.unspool.cli;

import static dev.unspool.cli.Routes.PROGRAMS;
import static dev.unspool.cli.Routes.having;
import static dev.unspool.cli.Subject.RECORD;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.End;
import dev.unspool.Frame;
import dev.unspool.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Records JVMs that were started without any flag for a profiler's sake. */
class JavaStacksTest {
  private static final String JAVA = "$JAVA_HOME/bin/java -XX:+UseSerialGC ";
  private static final String RECORD_JAVA = RECORD + "-g -- " + JAVA;

  /** The program's own methods, from their first call and without inlining. */
  private static final String COMPILED =
      "-Xcomp -XX:TieredStopAtLevel=1 -XX:-Inline -XX:CompileCommand=quiet"
          + " '-XX:CompileCommand=compileonly,Routes::*' ";

  @TempDir static Path folder;

  @BeforeAll
  static void compile() {
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "needs x86-64");
    sh(folder, "$JAVA_HOME/bin/javac --release 17 -d . $1/*.java", PROGRAMS);
  }

  private static List<Sample> samples() throws IOException {
    return Routes.samplesOf(folder.resolve("perf.data"));
  }

  /** This JDK in each way of running code, and any other from 17 on that is installed. */
  static Stream<String> jvms() throws IOException {
    String others =
        sh(folder, "grep -slE '^JAVA_VERSION=\"(1[7-9]|2[0-4])' /usr/lib/jvm/*/release || true");
    List<String> jvms = new ArrayList<>();
    for (String release : others.lines().toList()) {
      jvms.add(Path.of(release).toRealPath().resolveSibling("bin/java").toString());
    }
    jvms.add("$JAVA_HOME/bin/java -XX:+UseG1GC");
    jvms.add(JAVA + "-Xint");
    jvms.add(JAVA + "-XX:CompileCommand=quiet '-XX:CompileCommand=exclude,*::*_2'");
    return jvms.stream().distinct();
  }

  @ParameterizedTest
  @MethodSource("jvms")
  void stacksAreTrueThroughEveryTierAndNativeCode(String java) throws IOException {
    sh(folder, RECORD + "-g -- " + java + " Routes 900 perf.data");
    List<Sample> samples = samples();
    Routes.assertTrue(samples, 0.85);
    List<Sample> inZlib = having("Java_java_util_zip_Deflater_deflateBytesBytes", samples);
    int line = Routes.lineOf("Routes.java", "calls zlib");
    assertThat(inZlib)
        .isNotEmpty()
        .allSatisfy(
            sample -> {
              assertThat(Routes.stackOf(sample))
                  .containsPattern(
                      "JavaMain .*call_stub Routes.main Routes.travel .*_3 .*Deflater");
              Frame caller = Routes.frameOf("Routes.route_native_3", sample);
              assertThat(caller.file()).hasValue("Routes.java");
              assertThat(caller.line()).isEqualTo(line);
              assertThat(caller.binary()).isEqualTo("[java]");
            });
    assertThat(sh(folder, "unspool report -g none -s sym").lines())
        .filteredOn(row -> row.contains("Routes.route_virtual_1"))
        .hasSize(1);
  }

  @Test
  void codeAndClassesThatAreFreedDoNotLendTheirNames() throws IOException {
    sh(folder, RECORD_JAVA + "-Xbatch -XX:TieredStopAtLevel=1 Unloading perf.data");
    Pattern pair = Pattern.compile("Plugin(\\d+)\\.outer(\\d+) Plugin(\\d+)\\.inner(\\d+)");
    Set<String> seen = new HashSet<>();
    for (Sample sample : samples()) {
      Matcher names = pair.matcher(Routes.stackOf(sample));
      if (names.find()) {
        assertThat(List.of(names.group(2), names.group(3), names.group(4)))
            .containsOnly(names.group(1));
        assertThat(sample.comm()).as("the thread's name").isEqualTo("plugin" + names.group(1));
        seen.add(names.group(1));
      }
    }
    assertThat(seen).hasSizeGreaterThan(5);
  }

  @Test
  void aVirtualThreadShowsItsOwnFrames() throws IOException {
    write(
        folder,
        "Virtual.java",
        """
        void main() throws Exception {
          Routes.awaitStart(Path.of("perf.data"));
          Thread.startVirtualThread(() -> {
            for (int i = 0; i < 3000; i++) {
              Routes.sink += Routes.route_native_1() + Routes.route_virtual_1();
              if (i > 1500) Thread.yield();
            }
          }).join();
          Routes.awaitEnd(Path.of("perf.data"));
        }
        """);
    sh(folder, "$JAVA_HOME/bin/javac -cp . Virtual.java && " + RECORD_JAVA + "Virtual");
    List<Sample> samples = having("Routes.route_native_3", samples());
    assertThat(samples)
        .anyMatch(sample -> Routes.stackOf(sample).matches(".*ForkJoinPool.*VirtualThread.run .*"))
        .allMatch(
            sample -> sample.end() != End.ROOT || Routes.stackOf(sample).contains("Virtual.lambda"))
        .extracting(Sample::end)
        .isSubsetOf(End.ROOT, End.STACK_SWITCH, End.FRAMES_MISSING);
  }

  @Test
  void anAttachedJvmIsLeftAsItWasFound() throws IOException {
    String told =
        sh(
            folder,
            "rm -f perf.data started ended; "
                + JAVA
                + "-XX:+UnlockDiagnosticVMOptions -XX:+DisableAttachMechanism Watched & jvm=$!;"
                + " until [ -e started ]; do sleep 0.05; done; "
                + RECORD
                + "-g -p $jvm & until [ -e ended ]; do sleep 0.05; done;"
                + " kill $!; wait $!; rm ended; wait $jvm; ls -a /tmp | grep -E \"(pid|perf-)$jvm\\b\"; true");
    assertThat(told).isEqualTo("before false\nduring true\nafter false\n");
    Routes.assertTrue(samples(), 0.85);
  }

  @Test
  void aCallInCodeThatWasCompiledEarlierIsNotCalledWhole() throws IOException {
    sh(
        folder,
        JAVA
            + "-Xbatch -XX:CompileCommand=dontinline,Clocked::loop Clocked & trap \"kill $!\" EXIT;"
            + " until [ -e compiled ]; do sleep 0.05; done; "
            + RECORD
            + "-g -p $! --duration 500ms");
    assertThat(having("os::javaTimeNanos", samples()))
        .isNotEmpty()
        .allMatch(
            sample ->
                Routes.stackOf(sample).contains("Clocked.read")
                    || sample.end() == End.FRAMES_MISSING);
  }

  @Test
  void aFlagThatTheUserSetsAfterTheRecorderStaysSet() {
    require("gcc");
    String told =
        sh(
            folder,
            "gcc -o late $1/late-host.c -I$JAVA_HOME/include{,/linux}"
                + " {-L,-Wl\\,-rpath\\,}$JAVA_HOME/lib/server -ljvm;"
                + " rm -f perf.data started ended; ./late & jvm=$!; "
                + RECORD
                + "-g -p $jvm & until [ -e ended ]; do sleep 0.05; done;"
                + " kill $!; wait $!; rm ended; wait $jvm",
            PROGRAMS);
    assertThat(told).isEqualTo("before true\nduring true\nafter true\n");
  }

  @Test
  void anEmbeddedJvmGetsNoSignal() throws IOException {
    require("gcc");
    sh(
        folder,
        "gcc -o host $1/host.c -I$JAVA_HOME/include{,/linux} {-L,-Wl\\,-rpath\\,}$JAVA_HOME/lib/server -ljvm; "
            + RECORD
            + "-g ./host",
        PROGRAMS);
    assertThat(having("Routes.travel", samples()))
        .anyMatch(sample -> Routes.stackOf(sample).matches("_start .* main .* Routes.main .*"));
  }

  @Test
  void aJvmOfAnUnknownLayoutEndsItsStacksWithThatReason() throws IOException {
    require("gcc");
    sh(
        folder,
        "mkdir -p other; gcc -shared -fPIC -o other/libjvm.so $1/other-jvm.c;"
            + " gcc -o other/java -Lother -ljvm -Wl,-rpath,$PWD/other; "
            + RECORD
            + "-g other/java",
        PROGRAMS);
    assertThat(having("helper", samples()))
        .hasSizeGreaterThan(20)
        .extracting(Sample::end)
        .containsOnly(End.UNKNOWN_RUNTIME);
  }

  @Test
  void withoutUnwindingTheAddressesAreNamed() throws IOException {
    String flags = "-XX:+PreserveFramePointer " + COMPILED;
    sh(folder, RECORD + "--call-graph fp -- " + JAVA + flags + "Routes 500 perf.data");
    assertThat(samples())
        .anyMatch(
            sample -> Routes.stackOf(sample).contains("route_virtual_1 Routes.route_virtual_2"));
    assertThat(sh(folder, "unspool script -G -F ip,sym")).contains("Routes.route_virtual_");
  }

  @Test
  void noJvmMapLeavesCompiledCodeToTheUsersOwnMap() throws IOException {
    String dump = "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit ";
    sh(folder, RECORD + "-g --no-jvm-map -- " + JAVA + dump + COMPILED + "Routes 400");
    List<Sample> samples = samples();
    Files.deleteIfExists(Path.of("/tmp/perf-" + samples.getLast().pid() + ".map"));
    assertThat(samples)
        .anyMatch(sample -> Routes.stackOf(sample).contains("long Routes.route_virtual_1()"));
  }
}
