package dev.unspool.cli;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.testing.Tools;
import dev.unspool.testing.Tools.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The totals of a profile are the time that was spent, and what is lost says so. */
class AccountingTest {
  private static final String PRELUDE =
"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
static volatile long sum;
static long micros(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}
#define WORK(length) for (long until = micros() + (length); micros() < until;) for (int i = 0; i < 9999; i++) sum++
""";

  @TempDir Path folder;

  private void build(String output, String source) {
    sh(folder, "printf %s \"$1\" | gcc -O1 -g -pthread -xc - -o " + output, PRELUDE + source);
  }

  private double millis(String pattern) {
    return sh(folder, "unspool export --format folded -o -")
            .lines()
            .filter(Pattern.compile(pattern).asPredicate())
            .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
            .sum()
        / 1e6;
  }

  @Test
  void threadsThatEndBeforeTheirFirstTickKeepTheirTimeAndName() {
    build(
        "program",
"""
static void *serve(void *_) { prctl(PR_SET_NAME, "request"); WORK(400); return 0; }
int main(void) {
  for (int i = 0; i < 500; i++) {
    pthread_t t;
    pthread_create(&t, 0, serve, 0);
    pthread_join(t, 0);
    // Lets the recorder see what the first ones were like.
    for (struct stat s; i == 100 && (stat("perf.data", &s) || s.st_size < 15000);) usleep(9999);
  }
}
""");
    Result recorded = run(folder, "unspool record -N -g -F 999 ./program");
    assertThat(recorded.err())
        .contains("of the time is [not sampled]")
        .doesNotContain("frame-pointer");
    assertThat(millis("^request;\\[not sampled\\] ")).isGreaterThan(180);
    assertThat(sh(folder, "unspool report --no-children -g none -s comm,sym"))
        .containsPattern("request +\\[\\.\\] \\[not sampled\\]");
    require("perf");
    assertThat(sh(folder, "perf report --stdio --no-children -g none -s comm,dso"))
        .containsPattern("request +\\[not sampled\\]");

    // At a rate of its own choice it does better.
    sh(folder, "rm perf.data; unspool record -N -g ./program");
    assertThat(millis("^request;.*;serve")).isGreaterThan(30);
  }

  @Test
  void aShellScriptHasAllTheTimeThatTheKernelCharged() {
    String times =
        sh(folder, "unspool record -N -g bash -c 'for i in {1..300}; do /bin/true; done; times'");
    double charged =
        Pattern.compile("0m([\\d.]+)s")
            .matcher(times)
            .results()
            .mapToDouble(time -> 1000 * Double.parseDouble(time.group(1)))
            .sum();
    assertThat(millis("")).isGreaterThan(0.97 * charged);
  }

  @Test
  void aLibraryThatIsSwappedWhileTheRingIsFullGetsItsOwnNames() {
    build("old.so -shared -fPIC", "void run(void) { WORK(150000); } void run_old(void) {}");
    build(
        "new.so -shared -fPIC",
        "__attribute__((noinline)) void in_new(void) { WORK(400000); } void run(void) { in_new(); sum++; }");
    build(
        "program",
"""
int main(int argc, char **argv) {
  void *old = dlopen("./old.so", RTLD_NOW);
  usleep(300000);
  kill(getppid(), SIGSTOP);
  ((void (*)(void))dlsym(old, "run"))();
  int self = open(argv[0], O_RDONLY);
  for (int i = 0; i < 2000; i++) munmap(mmap(0, 4096, PROT_EXEC, MAP_PRIVATE, self, 0), 4096);
  dlclose(old);
  void *new = dlopen("./new.so", RTLD_NOW);
  kill(getppid(), SIGCONT);
  usleep(300000);
  ((void (*)(void))dlsym(new, "run"))();
}
""");
    Result recorded = run(folder, "unspool record -N --call-graph dwarf,16384 -m 1M ./program");
    assertThat(recorded.err()).contains("found their ring of 1024 KB full");
    assertThat(millis(";main;run;in_new")).isGreaterThan(100);
  }

  @Test
  void anEmptyRecordingSaysWhy() {
    assertThat(run(folder, "unspool record -N -e alignment-faults true").err())
        .contains("no samples, because alignment-faults did not occur");
    assertThat(run(folder, "unspool record -N -D 20000 true").err()).contains("before the delay");
    String attached =
        run(
                folder,
                "sh -c 'sleep 20 & echo $! >child; wait' & until [ -s child ]; do sleep 0.05; done;"
                    + " unspool record -N -F 9 -p $! --duration 0.1s; kill $(cat child)")
            .err();
    assertThat(attached).contains("no samples", "add to -p: " + sh(folder, "cat child").strip());
  }

  @Test
  void recordersThatOverlapKeepTheirOwnFiles() {
    String second =
        sh(
            folder,
"""
mkfifo started go
unspool record -N -q sh -c 'echo >started; read line <go' first &
read line <started; until [ -e perf.data ]; do sleep 0.05; done
unspool record -N true second 2>&1
echo >go; wait
""");
    assertThat(second).contains("another recorder is using perf.data", "MB perf.data.2 (");
    assertThat(sh(folder, "unspool report --header-only")).contains(" first");
    assertThat(sh(folder, "unspool report --header-only -i perf.data.2")).contains(" second");
  }

  @Test
  void smallLimitsAreEnoughOrAreNamed() {
    assertThat(sh(folder, "ulimit -v 1000000; env -u MALLOC_ARENA_MAX unspool record -N -g env"))
        .doesNotContain("MALLOC_ARENA_MAX");
    assertThat(sh(folder, "ulimit -d 300000; unspool report --header-only")).contains("cmdline");
    assertThat(sh(folder, "UNSPOOL_JAVA_OPTIONS=-Xmx40m unspool evlist")).contains("cpu-clock");
    assertThat(run(folder, "ulimit -v 200000; unspool record true").err()).contains("`ulimit -v`");
    assertThat(run(folder, "ulimit -n 24; unspool record true").err())
        .contains("`ulimit -n` allows 24")
        .doesNotContain("Exception");
  }

  @Test
  void aLargeSectionIsUnpackedInMemoryWhereNoFileCanBeMade() {
    require("gcc", "objcopy");
    Tools.write(
        folder,
        "a.c",
        """
        asm(".pushsection .debug_line, 1; .fill 34000000; .popsection");
        int main(void) { for (volatile int i = 0; i < 100000000; i++) {} }
        """);
    sh(folder, "gcc -g a.c && objcopy --compress-debug-sections a.out");
    sh(folder, "unspool record -N -e cpu-clock:u ./a.out");
    for (String obstacle : List.of("ulimit -f 20000;", "TMPDIR=$PWD/a.c")) {
      assertThat(sh(folder, obstacle + " UNSPOOL_CACHE_SIZE=0 unspool script -F ip,sym,srcline"))
          .contains("a.c:2");
    }
  }
}
