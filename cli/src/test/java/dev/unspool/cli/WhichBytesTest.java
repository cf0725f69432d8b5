package dev.unspool.cli;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Frames are named from the bytes that were mapped, however they came there, or else not at all.
 */
class WhichBytesTest {
  private static final String RECORD = "unspool record -q -g -e cpu-clock:u ";
  private static final String PERF =
      "perf record -q -N --call-graph dwarf,4096 -F 999 -e cpu-clock:u ";
  private static final String NO_ID = "-Wl,--build-id=none";
  private static final String UNKNOWN = "[unknown]";

  /** Root without the right to open another process's mappings, which no ordinary user has. */
  private static final String UNPRIVILEGED =
      "$([ $UID = 0 ] && echo setpriv --bounding-set -sys_admin,-checkpoint_restore) ";

  @TempDir Path folder;

  @BeforeEach
  void requireTools() {
    require("gcc", "perf", "setpriv");
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "the generated code is x86-64");
  }

  private void build(String flags) {
    sh(
        folder,
        "for way in '-o loader' '-o library.so -DLIBRARY -shared -fPIC'; do gcc -O1 -fno-inline"
            + " -fno-toplevel-reorder -fno-optimize-sibling-calls -fomit-frame-pointer $2 $way"
            + " $1/cli/src/test/resources/dev/unspool/cli/loader.c; done",
        PROJECT,
        flags);
  }

  /**
   * The innermost two functions that nine in ten of a thread's samples have, or else all counts.
   */
  private String hot(String thread, String input) {
    String script =
        sh(folder, "unspool script -F comm,ip,sym --no-inline --comms=$1 -i $2", thread, input);
    Map<String, Integer> counts = new TreeMap<>();
    String[] samples = script.split("\n\n", 0);
    for (String sample : samples) {
      Stream<String> names =
          sample.lines().skip(1).limit(2).map(line -> line.strip().split(" ", 2)[1]);
      counts.merge(String.join(" ", names.toList()), 1, Integer::sum);
    }
    counts.values().removeIf(count -> count < samples.length / 10);
    return counts.size() == 1 ? counts.keySet().iterator().next() : counts.toString();
  }

  /** Also in all that can be made of the recording, with this machine's files and cache gone. */
  private void assertLasts(String thread, String stack) {
    assertThat(hot(thread, "perf.data")).isEqualTo(stack);
    sh(
        folder,
        "unspool trim -o trimmed && unspool merge trimmed -o merged && unspool archive -i trimmed");
    sh(
        folder,
        "mkdir -p away && for f in .debug loader library.so app.apk patched; do [ ! -e $f ] || mv $f away; done");
    assertThat(hot(thread, "trimmed.zip")).isEqualTo(stack);
    assertThat(
            sh(
                    folder,
                    "unspool report -i merged --comms=$1 --no-children -g none -q -s sym",
                    thread)
                .strip()
                .lines()
                .findFirst()
                .orElseThrow())
        .contains(stack.startsWith(UNKNOWN) ? "0x" : " " + stack.split(" ", 2)[0]);
    sh(folder, "shopt -s dotglob; mv away/* .");
  }

  private static String attached(String command) {
    return "MILLIS=60000 %s & until [ -e running ]; do sleep .01; done; %s -p $! --duration 300ms; kill $!"
        .formatted(command, RECORD);
  }

  /** The map of the process that perf.data has. */
  private void removeMap() {
    sh(
        folder,
        "for pid in $(unspool script -G -F pid | sort -u); do rm -f /tmp/perf-$pid.map; done");
  }

  @ParameterizedTest
  @CsvSource({
    "moved, spin run",
    "moved-library, spin_in_library run",
    "memfd-program, spin run",
    "memfd-library, spin_in_library run",
    "closed-memfd, spin_in_library run"
  })
  void codeIsKnownWhereverItWasLoadedFrom(String way, String stack) {
    build("");
    sh(folder, UNPRIVILEGED + RECORD + "./loader $1", way);
    assertLasts("hot", stack);

    build(NO_ID);
    sh(folder, "rm running; " + attached("./loader " + way));
    assertThat(hot("hot", "perf.data")).isEqualTo(stack);
  }

  @Test
  void aProgramAtAFixedAddressMayMapItsCodeASecondTime() {
    build("-no-pie");
    sh(folder, RECORD + "./loader second-view");
    assertThat(hot("hot", "perf.data")).isEqualTo("spin run");
  }

  @Test
  void aClosedMemfdIsCopiedOutOfTheProcessAlsoInLldsLayout() {
    require("ld.lld");
    build("-fuse-ld=lld");
    sh(folder, UNPRIVILEGED + RECORD + "./loader closed-memfd");

    assertThat(hot("hot", "perf.data")).isEqualTo("spin_in_library run");
  }

  @Test
  void perfNamesTheMovedCodeAndTheMemfdsOfOurRecordings() {
    build("");
    sh(folder, RECORD + "sh -c './loader moved-library; ./loader memfd-program'");

    assertThat(sh(folder, "perf script -G -F ip,sym")).contains(" spin_in_library\n", " spin\n");
  }

  @Test
  void codeThatIsGeneratedWhereALibraryWasIsNotNamedAfterIt() {
    build("");
    for (String recorder : List.of(RECORD, PERF)) {
      sh(folder, recorder + "./loader unloaded");
      assertThat(hot("hot", "perf.data")).startsWith(UNKNOWN);
    }
  }

  @Test
  void inPerfsRecordingOnlyTheProgramIsTakenToHaveMoved() {
    build("");
    sh(folder, PERF + "./loader moved");
    assertLasts("hot", "spin run");

    sh(folder, PERF + "./loader moved-library");
    assertThat(hot("hot", "perf.data")).startsWith(UNKNOWN);
  }

  @Test
  void aMemfdThatIsNoElfFileHoldsGeneratedCode() {
    build("");
    sh(folder, RECORD + "./loader memfd-generated");
    removeMap();

    assertThat(hot("hot", "perf.data")).startsWith("generated");
  }

  @ParameterizedTest
  @ValueSource(strings = {RECORD, PERF})
  void aLibraryInAZipFileGoesByItsOwnName(String recorder) throws IOException {
    build("");
    byte[] library = Files.readAllBytes(folder.resolve("library.so"));
    ZipEntry entry = new ZipEntry("lib/x.so");
    CRC32 checksum = new CRC32();
    checksum.update(library);
    entry.setMethod(ZipEntry.STORED);
    entry.setSize(library.length);
    entry.setCrc(checksum.getValue());
    entry.setExtra(new byte[4096 - 30 - entry.getName().length()]);
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("app.apk")))) {
      zip.putNextEntry(entry);
      zip.write(library);
    }
    sh(
        folder,
        "at=$(nm library.so | grep spin_); rm library.so; "
            + recorder
            + "./loader zip $((4096 + 0x${at%% *}))");

    assertThat(sh(folder, "unspool script -G -F ip,dso")).contains("/app.apk!/lib/x.so)");
    assertLasts("hot", "spin_in_library run");
  }

  @ParameterizedTest
  @ValueSource(strings = {RECORD, PERF})
  void twoLayoutsOfOneBuildAreKeptApart(String recorder) {
    require("patchelf");
    build("-no-pie");
    sh(
        folder,
        "patchelf --set-rpath /$(printf %0999d 0) --output patched loader && chmod +x patched");
    sh(folder, recorder + "sh -c './loader; ./patched'");
    assertLasts("hot", "spin run");

    sh(
        folder,
        "unspool merge --no-names perf.data -o bare && unspool merge bare -o named && cmp named merged");
    sh(folder, "cp patched loader");
    if (recorder.equals(RECORD)) {
      assertThat(hot("hot", "perf.data")).as("from the cache").isEqualTo("spin run");
    }
    assertThat(run(folder, "rm -rf .debug; unspool script >/dev/null").err())
        .contains("/loader, build id", "is of the same build, but laid out differently");
  }

  @Test
  void aProgramWithoutABuildIdIsKeptByItsContent() {
    build(NO_ID + " -DREBUILT");
    sh(folder, "mv loader rebuilt");
    build(NO_ID);
    sh(
        folder,
        RECORD + "-o - sh -c './loader; cp loader first; cp rebuilt loader; ./loader' >perf.data");
    assertLasts("hot", "spin run");

    String lacking = run(folder, "rm -r .debug; unspool script >out").err();
    assertThat(lacking).contains("has other content than was recorded").doesNotContain("missing");
    assertThat(sh(folder, "cat out")).contains(" spin").doesNotContain("never_called");
  }

  @Test
  void aUserMayGiveTheCopyThatIsNotStripped() {
    build(NO_ID);
    sh(
        folder,
        "mkdir full && cp loader full && strip loader && " + RECORD + "-N ./loader && rm loader");

    assertThat(hot("hot", "perf.data --debug-dir full")).isEqualTo("spin run");
  }

  @Test
  void aRecorderThatIsKilledHasKeptTheProgram() {
    build(NO_ID);
    sh(folder, "MILLIS=1500 " + RECORD + "sh -c './loader; kill -9 $PPID' || rm loader");

    assertThat(hot("hot", "perf.data")).isEqualTo("spin run");
  }

  @Test
  void aProgramWithoutABuildIdThatIsNewerThanPerfsRecordingIsNotUsed() {
    build(NO_ID);
    sh(folder, PERF + "./loader && unspool trim -o before");
    assertThat(hot("hot", "perf.data")).isEqualTo("spin run");
    build(NO_ID + " -DREBUILT");

    assertThat(run(folder, "unspool script >/dev/null").err())
        .contains("has changed since the recording");
    assertThat(hot("hot", "before")).startsWith(UNKNOWN);
    assertLasts("hot", UNKNOWN);
    assertThat(hot("hot", "trimmed")).isEqualTo(UNKNOWN);
    assertThat(sh(folder, "unspool report -i merged")).doesNotContain("never_called");
  }

  @Test
  void whatWasStoredInVersion2StillOpens() {
    String stored = PROJECT + "/cli/src/test/resources/dev/unspool/cli/version-2";
    for (String kind : List.of(".zip", ".pb.gz")) {
      String rows =
          sh(
              folder,
              "unspool report -q -s comm,sym -i $1 | awk '$1 + 0 > 5 { print $2, $4 }'",
              stored + kind);
      assertThat(rows.lines()).containsExactlyInAnyOrder("hot spin", "one one", "two two");
    }
  }

  @Test
  void aFileThatIsThereIsNotCalledMissing() {
    build("");
    sh(folder, RECORD + "-N ./loader && echo text >loader");

    assertThat(run(folder, "unspool script >/dev/null").err())
        .contains("is not an ELF file")
        .doesNotContain("missing");
  }

  @Test
  void aReusedAddressHasTheNameThatItHadAtTheTime() {
    build("");
    sh(folder, RECORD + "./loader jit one two one three");
    removeMap();

    assertThat(hot("one", "perf.data")).startsWith("one");
    assertThat(hot("three", "perf.data")).startsWith("three");
    assertLasts("two", hot("two", "perf.data").replaceFirst("^\\S+", "two"));
  }

  @Test
  void eachFileOfASeriesKnowsWhatWasMappedBeforeIt() {
    build(NO_ID);
    sh(
        folder,
        "MILLIS=1200 " + RECORD + "--switch-output=1s sh -c './loader moved; ./loader jit a b'");
    String all =
        sh(
            folder,
            "rm loader; for part in perf.data.*; do unspool script -G -F comm,pid,ip,sym -i $part; done");
    List<String[]> samples = all.lines().map(line -> line.strip().split(" +", 4)).toList();
    sh(folder, "rm /tmp/perf-$1.map", samples.getLast()[1]);

    Map.of("hot", "spin", "a", "a", "b", "b")
        .forEach(
            (thread, function) ->
                assertThat(
                        samples.stream()
                            .filter(
                                fields -> fields[0].equals(thread) && fields[3].equals(function)))
                    .hasSizeGreaterThan(900));
  }

  @Test
  void withoutTimesAReusedAddressHasNoName() {
    build("");
    sh(folder, PERF + "./loader jit one two");
    String name = hot("one", "perf.data");
    removeMap();

    assertThat(name).startsWith(UNKNOWN);
  }

  @ParameterizedTest
  @ValueSource(strings = {RECORD, PERF})
  void theMapOfAnEarlierHolderOfThePidIsNotUsed(String recorder) {
    build("");
    sh(folder, recorder + "./loader jit first + -");
    sh(folder, "unspool archive");
    List<String> names =
        List.of(
            hot("first", "perf.data"),
            hot("-", "perf.data"),
            hot("first", "perf.data.zip"),
            hot("-", "perf.data.zip"));
    removeMap();

    assertThat(names)
        .map(stack -> stack.split(" ", 2)[0])
        .containsExactly("first", UNKNOWN, "first", UNKNOWN);
  }

  @ParameterizedTest
  @ValueSource(strings = {RECORD, PERF})
  void norIsThatOfALaterHolder(String recorder) {
    build("");
    sh(folder, recorder + "./loader jit - + second");
    String report = sh(folder, "unspool report -q --no-children -g none -s comm,sym");
    removeMap();

    assertThat(report)
        .containsPattern(" second +\\[.] second")
        .doesNotContainPattern(" - +\\[.] second");
  }
}
