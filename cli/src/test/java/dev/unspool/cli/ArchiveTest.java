package dev.unspool.cli;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.testing.Tools.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Archives, and what is said of the files that are missing. */
class ArchiveTest {
  private static final Path VERSION_1 =
      PROJECT.resolve("cli/src/test/resources/dev/unspool/cli/version-1.zip");
  private static final String PROGRAM =
      """
      #include <time.h>
      static inline __attribute__((always_inline)) void inner(void) { for (int i = 300; i; i--) __asm__ volatile(""); }
      __attribute__((noipa)) void spin(void) { struct timespec now; inner(); clock_gettime(CLOCK_MONOTONIC, &now); }
      int main(void) { for (int i = 0; i < 200000; i++) spin(); return 0; }
      """;

  /** Runs a loop in anonymous memory, and with an argument names it in a perf map. */
  private static final String GENERATOR =
      """
      #include <stdio.h>
      #include <string.h>
      #include <sys/mman.h>
      #include <unistd.h>
      __attribute__((noipa)) void loop(void) { for (long i = 100000000; i; i--) __asm__ volatile(""); }
      int main(int count, char **words) {
        char *code = memcpy(mmap(0, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), loop, 64), path[64];
        __builtin___clear_cache(code, code + 64);
        sprintf(path, "/tmp/perf-%d.map", getpid());
        if (count > 1) fprintf(fopen(path, "w"), "%lx 40 %s\\n", (long) code, words[1]), puts(path);
        ((void (*)(void)) code)();
      }
      """;

  private static final String RECORD = "perf record --no-bpf-event -q -N -e cpu-clock:u -F 999 ";
  private static final String SCRIPT = "unspool script -F +srcline,+end -i ";

  @TempDir Path folder;

  private void build(String commands) {
    require("gcc", "perf");
    write(folder, "spin.c", PROGRAM);
    sh(folder, "mkdir bin && cd bin && " + commands);
  }

  /** Packs perf.data, removes the files, and compares. */
  private String survives(String removal) {
    String before = sh(folder, SCRIPT + "perf.data");
    sh(folder, "unspool archive && rm -r perf.data bin " + removal);
    Result after = run(folder, SCRIPT + "perf.data.zip");
    assertThat(after.output()).isEqualTo(before);
    assertThat(after.err()).isEmpty();
    return before;
  }

  @Test
  void everyKindOfDebugFileComesAlong() {
    require("llvm-dwp", "objcopy");
    build(
        """
        cc='gcc -O1 -g ../spin.c -o'
        $cc dwo -gsplit-dwarf && $cc dwp -gsplit-dwarf -gdwarf-4 && llvm-dwp -e dwp -o dwp.dwp &&
        rm dwp*.dwo && $cc linked -Wl,--build-id=none && $cc $'odd\\xff' &&
        objcopy --only-keep-debug linked linked.debug &&
        objcopy --strip-all --add-gnu-debuglink=linked.debug linked
        """);
    sh(folder, RECORD + "--call-graph dwarf,2048 sh -c 'bin/dwo; bin/dwp; bin/linked; bin/odd*'");
    String script = survives("");
    for (String program : new String[] {"dwo", "dwp", "linked", "odd\udcff"}) {
      assertThat(script).containsPattern("inner.*\n  spin.c:2 .*\n.* spin.*/" + program + "\\)");
    }
    assertThat(sh(folder, "unspool report -i perf.data.zip -g none")).contains("[.] spin");
    assertThat(sh(folder, "unspool evlist -i perf.data.zip")).isEqualTo("cpu-clock:u\n");
  }

  @Test
  void aSharedDebugFileComesAlongWithADirectory() {
    require("dwz");
    build("gcc -O1 -g ../spin.c -o one && cp one two && dwz -m shared.debug one two");
    sh(folder, RECORD + "--threads -g bin/one");
    assertThat(survives("")).contains(" inner");
  }

  @Test
  void aPipeAndItsPerfMapComeAlong() {
    write(folder, "jit.c", GENERATOR);
    build("gcc -O1 ../jit.c -o jit");
    String map = sh(folder, RECORD + "-o - bin/jit Generated::hot 2>&1 >perf.data").strip();
    sh(folder, "cat perf.data | unspool archive -o piped.zip");
    assertThat(survives(map)).contains("Generated::hot");
    sh(folder, "cmp piped.zip perf.data.zip");
  }

  @Test
  void missingFilesAreListedOnceWithTheirCost() {
    write(folder, "jit.c", GENERATOR);
    build("gcc -O1 ../jit.c -o node && gcc -O1 ../spin.c -Wl,--build-id=0x1234abcd -o spin");
    sh(folder, RECORD + "sh -c 'bin/node; bin/spin' && mv bin/node bin/spin");
    for (String command : new String[] {"script", "report", "archive"}) {
      Result result = run(folder, "unspool " + command);
      assertThat(result.status()).isZero();
      assertThat(result.err())
          .containsPattern("\\d\\.\\d%  /.*/bin/spin, build id 1234abcd .*another build")
          .containsOnlyOnce("bin/spin")
          .contains("Run node with --perf-basic-prof");
    }
    assertThat(run(folder, "unspool script -F tid,time").err()).isEmpty();
  }

  @Test
  void anArchiveOfVersionOneIsRead() {
    Result result = run(folder, SCRIPT + "\"$1\"", VERSION_1);
    assertThat(result.err()).isEmpty();
    assertThat(result.output())
        .containsPattern(
            "end=root \n.* inner.*\n  demo.c:1 \\(inlined\\)\n.* spin.*\n  demo.c:2\n.* _start");
  }

  private void copyWith(Map<String, String> changes) throws IOException {
    try (ZipFile from = new ZipFile(VERSION_1.toFile());
        ZipOutputStream to = new ZipOutputStream(Files.newOutputStream(folder.resolve("a.zip")))) {
      for (ZipEntry entry : Collections.list(from.entries())) {
        if (!changes.containsKey(entry.getName())) {
          to.putNextEntry(new ZipEntry(entry.getName()));
          from.getInputStream(entry).transferTo(to);
        }
      }
      for (Map.Entry<String, String> change : changes.entrySet()) {
        to.putNextEntry(new ZipEntry(change.getKey()));
        to.write(change.getValue().getBytes(UTF_8));
      }
    }
  }

  @Test
  void noMemberIsWrittenUnderItsName() throws IOException {
    copyWith(Map.of("../up", "x", "root/../../up", "x", folder + "/absolute", "x"));
    String line = "mkdir in && cd in && UNSPOOL_JAVA_OPTIONS=-Djava.io.tmpdir=$PWD ";
    assertThat(sh(folder, line + SCRIPT + "../a.zip")).contains(" spin");
    assertThat(sh(folder, "find . -type f ! -path './.cache/*'")).isEqualTo("./a.zip\n");
  }

  private void assertRefused(String line, String message) {
    Result result = run(folder, line, VERSION_1);
    assertThat(result.status()).isOne();
    assertThat(result.err()).hasLineCount(1).contains(message);
  }

  @Test
  void whatIsNoSoundArchiveIsRefused() throws IOException {
    copyWith(Map.of("unspool-archive", "3\n"));
    assertRefused(SCRIPT + "a.zip", "version 3");
    assertRefused("head -c -30 \"$1\" >cut.zip; " + SCRIPT + "cut.zip", "truncated or damaged");
    byte[] bytes = Files.readAllBytes(VERSION_1);
    bytes[bytes.length - 600] ^= 1; // in the last member, which a worker is the first to need
    Files.write(folder.resolve("flipped.zip"), bytes);
    assertRefused(SCRIPT + "flipped.zip", "flipped.zip, which is damaged");
    assertRefused("cat cut.zip | unspool script", "truncated or damaged");
  }

  @Test
  void aFailedArchiveLeavesNothingBehind() {
    write(folder, "old.zip", "old");
    assertRefused("ulimit -f 1; unspool archive -i \"$1\" -o old.zip", "cannot write old.zip");
    assertThat(sh(folder, "cat old.zip; find . -type f ! -path './.cache/*'"))
        .isEqualTo("old./old.zip\n");
  }
}
