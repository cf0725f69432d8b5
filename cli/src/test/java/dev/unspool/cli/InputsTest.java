package dev.unspool.cli;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.testing.Tools;
import dev.unspool.testing.Tools.Result;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What all commands owe to the files that they are given. */
class InputsTest {
  @TempDir static Path folder;

  /** The program's debug information names a file outside its folder, in two ways. */
  @BeforeAll
  static void record() {
    require("gcc", "xz");
    Tools.write(folder, "private.txt", "one\nPRIVATE\nPRIVATE\n");
    Tools.write(
        folder,
        "p.c",
        """
        volatile long sink;
        #line 2 "%s/private.txt"
        __attribute__((noinline)) void direct(void) { for (long i = 0; i < 50000000; i++) sink++; }
        #line 2 "/../private.txt"
        int main(void) { direct(); for (long i = 0; i < 50000000; i++) sink++; }
        """
            .formatted(folder));
    sh(
        folder,
        """
        set -e
        gcc -g -O1 -Wl,--build-id -o p p.c
        unspool record -N -g -e cpu-clock:u ./p
        unspool archive
        mkdir sources in
        echo 'a;b 5' | tee in/a >text.html
        echo in/a >list
        echo p >names
        unspool merge in -o merged
        ln -s text.html link.html
        """);
  }

  @ParameterizedTest
  @CsvSource({
    "perf.data, export --format folded -o perf.data",
    "perf.data, trim -o ./perf.data",
    "perf.data, inject --jit -i perf.data -o perf.data",
    "perf.data, archive -o perf.data <perf.data -i -",
    "perf.data, fdo --binary p --format llvm -o perf.data",
    "text.html, flame -i text.html -o link.html",
    "text.html, diff in/a text.html -o text.html",
    "text.html, export -i text.html >>text.html",
    "names, export --format folded --dsos file://names -o names",
    "names, archive --kallsyms names -o names",
    "p, archive -o p",
    "p, record -o p ./p",
    "list, merge --list list -o list",
    "in/a, merge --list list -o in/a",
    "in/a, merge in -o in/a",
    "merged, merge merged in -o merged"
  })
  void noOutputReplacesAnInput(String file, String command) {
    Result result = run(folder, "cp $1 before; unspool " + command, file);
    assertThat(result.status()).isOne();
    assertThat(result.err()).contains("would replace");
    sh(folder, "cmp $1 before", file);
  }

  @Test
  void onlyThisMachinesRecordingsLeadToItsFiles() {
    String page = "unspool flame -o - --source-dir sources -i ";
    assertThat(sh(folder, page + "perf.data")).contains("PRIVATE");

    sh(
        folder,
        "unspool export -o p.pb.gz; perl -0777 -pe \"s/\\Q$(uname -n)\\E\\0/'?' x length('$(uname -n)') . chr 0/ge\" perf.data >theirs");
    for (String input : List.of("perf.data.zip", "theirs", "p.pb.gz")) {
      assertThat(sh(folder, page + input))
          .as(input)
          .contains("private.txt")
          .doesNotContain("PRIVATE");
    }
    Result listing = run(folder, "unspool annotate -i perf.data.zip direct");
    assertThat(listing.output()).doesNotContain("PRIVATE");
    assertThat(listing.err()).contains("only for its own recordings", "--source-dir");
    assertThat(sh(folder, "unspool annotate -i perf.data.zip --source-dir . direct"))
        .contains("PRIVATE");
  }

  @Test
  void archiveTakesWhatTheOtherReadersTake() {
    sh(
        folder,
        """
        set -e
        xz -k -0 perf.data
        unspool archive perf.data.xz && cmp perf.data.xz.zip perf.data.zip
        gzip <perf.data | unspool archive -o piped.zip && cmp piped.zip perf.data.zip
        cat perf.data.zip | unspool archive -o again.zip && cmp again.zip perf.data.zip
        unspool inject --jit -i perf.data.xz | unspool evlist
        """);
  }

  @Test
  void temporaryFilesGoWhereTmpdirSays() {
    String read = "cat perf.data | TMPDIR=$1 unspool evlist";
    assertThat(run(folder, read, "absent").err()).contains("temporary file in absent (TMPDIR)");
    assertThat(sh(folder, "set -- $'\\xff'; mkdir $1; " + read + " && rmdir $1"))
        .contains("cpu-clock");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\\0\\0\\0\\0\\0\\0\\0\\0\\3\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\20\\47",
        "\\0\\0\\0\\0\\0\\0\\0\\3\\0\\0\\0\\0\\0\\0\\47\\20",
        "heap profile: 1: 8 [1: 8] @ heapprofile\\n1: 8 [1: 8] @ 0x4005d0 0x400610\\n"
      })
  void gperftoolsOlderFormatIsRefusedByName(String bytes) {
    assertThat(run(folder, "printf \"$1\" | unspool report", bytes).err())
        .contains("gperftools", "pprof -proto");
  }

  @Test
  void unreadableDebugInformationIsToldOnceWhereItIsNeeded() {
    sh(
        folder,
        """
        set -e
        mkdir split; cd split
        gcc -g -gsplit-dwarf -O1 -Wl,--build-id -o p ../p.c && rm *.dwo
        unspool record -N -g -e cpu-clock:u ./p && cp perf.data perf.data.old
        """);
    String warning = "debug information cannot all be read";
    for (String command :
        List.of(
            "script",
            "export",
            "annotate direct",
            "diff",
            "merge perf.data perf.data.old -o merged",
            "fdo --binary p --format llvm -o -")) {
      assertThat(run(folder.resolve("split"), "unspool " + command).err())
          .as(command)
          .containsOnlyOnce(warning);
    }
    assertThat(run(folder.resolve("split"), "unspool script --no-inline").err())
        .doesNotContain(warning);
  }
}
