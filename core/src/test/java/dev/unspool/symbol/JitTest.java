package dev.unspool.symbol;

import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.analysis.Analysis;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.JitLoad;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.perfdata.PerfData;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Location;
import dev.unspool.profile.Names;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SampledStack;
import dev.unspool.stack.SourceFrame;
import dev.unspool.testing.Tools;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JitTest {
  /** Loads one function, puts another in its place, and moves that. Each phase names the thread. */
  private static final String RUNTIME =
      """
      #include <stdint.h>
      #include <stdio.h>
      #include <string.h>
      #include <sys/mman.h>
      #include <sys/prctl.h>
      #include <time.h>
      #include <unistd.h>
      #define WORDS(...) fwrite((uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}), 1, out)
      FILE *out;
      // sub $24,%rsp; 1: dec %edi; jnz 1b; add $24,%rsp; ret
      unsigned char code[16] = {0x48,0x83,0xec,24, 0xff,0xcf,0x75,0xfc, 0x48,0x83,0xc4,24, 0xc3};
      unsigned char frames[56] = {
        20,0,0,0, 0,0,0,0, 1,'z','R',0, 1,0x78,16,1, 0x1b,0x0c,7,8, 0x90,1,0,0,
        20,0,0,0, 28,0,0,0, -48,-1,-1,-1, 13,0,0,0, 0,0x44,0x0e,32, 0x48,0x0e,8,0};
      void record(uint64_t kind, uint64_t size) {
        struct timespec now; clock_gettime(CLOCK_MONOTONIC, &now);
        WORDS(kind | (16 + size) << 32, now.tv_sec * 1000000000 + now.tv_nsec);
      }
      void load(uint64_t at, uint64_t index, char *name) {
        record(2, 16 + 20 + 18 + 18); WORDS(at, 3);
        WORDS(at + BIAS, 1); fwrite(SOURCE, 4, 1, out);
        WORDS(at + BIAS + 4, 10 * index); fwrite("\\xff", 2, 1, out);
        WORDS(at + BIAS + 8, 3); fwrite("\\xff", 2, 1, out);
        record(4, 24 + 56); WORDS(56, 4, 56); fwrite(frames, 56, 1, out);
        record(0, 40 + 4 + 13); WORDS(0, at, at, 13, index);
        fwrite(name, 4, 1, out); fwrite(code, 13, 1, out);
      }
      void run(char *at, char *phase) {
        memcpy(at, code, 13); prctl(PR_SET_NAME, phase);
        ((void (*)(int)) at)(100000000);
        usleep(150000);
      }
      int main(void) {
        char *at = mmap(0, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        out = fopen("jit-1.dump", "w+");
        WORDS(0x14a695444, 40 | 62ul << 32, 0, 0, 0);
        mmap(0, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(out), 0);
        load((uint64_t) at, 1, "one"); run(at, "loaded");
        load((uint64_t) at, 2, "two"); run(at, "replaced");
        record(1, 48); WORDS(0, (uint64_t) at + 64, (uint64_t) at, (uint64_t) at + 64, 13, 2);
        run(at + 64, "moved");
        record(0, 100); // cut short
      }
      """;

  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({"-k mono, 0", "'', 64"})
  void aJitdumpGivesNamesLinesAndCallersAsTheyWereAtTheTime(String clock, int bias) {
    Tools.require("gcc", "perf");
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "the generated code is x86-64");
    Tools.write(dir, "runtime.c", RUNTIME);
    sh(dir, "gcc -DBIAS=$1 -DSOURCE='\"a.x\"' runtime.c -o runtime", bias);
    String record = "env -i $(type -P perf) record -N -e cpu-clock:u --call-graph dwarf,1024";
    assumeTrue(Tools.run(dir, record + " true").status() == 0, "perf may not record here");
    sh(dir, record + " $1 ./runtime", clock);

    BinaryFinder finder = BinaryFinder.local();
    Analysis analysis = new Analysis(PerfData.open(dir + "/perf.data"), finder, null, null);
    Names names = analysis.names(null, false);
    Symbolizer symbolizer = new Symbolizer(finder);
    Set<String> seen = new HashSet<>();
    analysis.run(
        StackOptions.WHOLE,
        SampleFilter.ALL,
        sample -> {
          long offset = sample.fields().ip() & 0xfff & ~64;
          Location leaf = names.of(analysis.frames().intern(sample.stack(), SampledStack.LEAF));
          if (leaf.binary().shortName().startsWith("[JIT]") && offset >= 4 && offset < 8) {
            SourceFrame source = symbolizer.source(leaf.binary(), leaf.address()).getFirst();
            Location caller = names.of(analysis.frames().intern(sample.stack(), 1));
            assertThat(sample.stack().origin(1)).isEqualTo(Origin.TABLE);
            seen.add(
                "%s: %s at %s:%d from %s"
                    .formatted(
                        sample.task().comm(),
                        leaf.function(),
                        source.file(),
                        source.line(),
                        caller.function()));
          }
        },
        _ -> {});
    assertThat(seen)
        .containsExactlyInAnyOrder(
            "loaded: one at a.x:10 from run",
            "replaced: two at a.x:20 from run",
            "moved: two at a.x:20 from run");
  }

  @ParameterizedTest
  @CsvSource({"a.x, 1", "a\\0x, 0"})
  void linesThatABadFileNameDerailsAreDropped(String file, int frames) {
    Tools.require("gcc");
    String program =
        RUNTIME.substring(0, RUNTIME.indexOf("int main"))
            + """
            int main(void) {
              out = fopen("jit-1.dump", "w");
              WORDS(0x14a695444, 40 | 62ul << 32, 0, 0, 0);
              load(0x1000, 1, "one");
            }
            """;
    Tools.write(dir, "runtime.c", program);
    sh(dir, "gcc -DBIAS=0 -DSOURCE=$1 runtime.c -o runtime && ./runtime", '"' + file + '"');
    BinaryFinder finder = BinaryFinder.local();
    JitLoad code = finder.jitDump(dir + "/jit-1.dump").placements().getFirst().code();
    Binary binary = new Binaries(finder).add("jit-1.dump", code);
    assertThat(new Symbolizer(finder).source(binary, code.codeOffset())).hasSize(frames);
  }

  @Test
  void aPerfMapNamesAnAddressUnlessItsLinesDisagree() {
    Path map =
        Tools.write(
            dir,
            "perf-1.map",
            """
            2000 100 old
            rubbish
            0x0000000000001F00 0x0000000000000180 void A.run(int, long)
            3000 10
            3000 8 cut off\
            """);
    assertThat(jit(map, 0x2010)).isNull();
    assertThat(jit(map, 0x1f10)).isEqualTo(new Symbol("void A.run(int, long)", 0x1f00, 0x180));
    assertThat(jit(map, 0x2080)).isEqualTo(new Symbol("old", 0x2000, 0x100));
    assertThat(jit(map, 0x3007)).isEqualTo(new Symbol("cut off", 0x3000, 8));
    assertThat(jit(map, 0x3008)).isNull();
  }

  @Test
  void aPipeInThePlaceOfAPerfMapIsNotOpened() {
    sh(dir, "mkfifo perf-1.map");
    assertThat(jit(dir.resolve("perf-1.map"), 0x2000)).isNull();
  }

  private static Symbol jit(Path map, long address) {
    BinaryFinder finder = BinaryFinder.local();
    Binary binary = new Binaries(finder).intern(Binary.Kind.JIT, map.toString(), null, 0, 1);
    return new Symbolizer(finder).symbol(binary, address);
  }
}
