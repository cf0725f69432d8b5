package dev.unspool.cli;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.testing.Tools.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code script} and the small commands, against perf on the same recordings. */
class ScriptTest {
  private static final String PROGRAM =
      """
      #include <sys/mman.h>
      #include <sys/wait.h>
      #include <unistd.h>
      __attribute__((noipa)) void spin(void) { for (long i = 60000000; i; i--) __asm__ volatile(""); }
      __attribute__((noipa)) void touch(char *pages) { for (int i = 0; i < 400; i++) pages[4096 * i] = 1; }
      __attribute__((noipa)) void work(void) { touch(mmap(0, 400 * 4096, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)); spin(); }
      int main(void) { if (fork() == 0) { spin(); _exit(0); } work(); usleep(1000); wait(0); return 0; }
      """;
  private static final String RECORD = "perf record -q -N --no-bpf-event ";

  @TempDir static Path folder;

  @BeforeAll
  static void record() {
    require("gcc", "perf");
    write(folder, "work.c", PROGRAM);
    sh(folder, "gcc -g -fno-omit-frame-pointer -no-pie -Wl,--build-id -o work work.c");
    sh(
        folder,
        RECORD
            + "-e '{cpu-clock/period=2000000/u,page-faults/period=40/u}' -g -d -W --intr-regs"
            + " --data-page-size --switch-events --sample-cpu -k monotonic ./work");
  }

  /** Later versions of perf pad their columns differently. */
  private static String same(String line) {
    String ours = sh(folder, "unspool " + line);
    assertThat(ours.replaceAll(" +", " "))
        .as(line)
        .isNotEmpty()
        .isEqualTo(sh(folder, "perf " + line).replaceAll(" +", " "));
    return ours;
  }

  @Test
  void sideRecordsAreAsPerfPrintsThem() {
    assertThat(
            same(
                "script -F comm,pid,tid,cpu,misc,time --show-mmap-events --show-task-events"
                    + " --show-switch-events --show-lost-events"))
        .contains("PERF_RECORD_MMAP2", "PERF_RECORD_COMM exec: work", "PERF_RECORD_FORK")
        .contains("PERF_RECORD_EXIT", "PERF_RECORD_SWITCH OUT");
    assertThat(sh(folder, "unspool script -F tid --show-round-events"))
        .contains("PERF_RECORD_FINISHED_ROUND\n");
  }

  @Test
  void aFileCanBeStandardInput() {
    assertThat(sh(folder, "unspool script -F tid,time -i - <perf.data"))
        .isEqualTo(same("script -F tid,time"));
  }

  @Test
  void theRarerFieldsAreAsPerfPrintsThem() {
    same("script -L -G -F comm,cpu,tod,event,ip,data_src,weight,ins_lat,iregs,data_page_size");
    assertThat(same("script -G -F ip,sym,srcline --dsos work -S spin,touch")).contains("work.c:4");
  }

  @Test
  void dsoffIsTheAddressThatTheLinkerGave() {
    assertThat(sh(folder, "unspool script -G -S spin -F ip,dsoff").lines())
        .isNotEmpty()
        .allMatch(line -> line.matches(" *([0-9a-f]+) \\(.*/work\\+0x\\1\\)"));
  }

  @Test
  void filtersChooseWhatPerfChooses() {
    assertThat(same("script -F ip,sym -S touch --stop-bt work | awk '{ print $2 }'"))
        .contains("touch\nwork\n")
        .doesNotContain("main", "spin");
    same(
        "script -F time,event --switch-on page-faults/period=40/u --show-on-off-events"
            + " --switch-off cpu-clock/period=2000000/u");
    assertThat(run(folder, "unspool script --switch-on cycles").err()).contains("no event cycles");
  }

  @Test
  void theHeaderAndTheCountsAreAsPerfPrintsThem() {
    assertThat(
            same(
                "report --header-only -I | grep -v '^# event \\|missing feat\\|CPU_DOM\\|^# [a-z_]*"
                    + " *[a-z]* *size'"))
        .contains("# cmdline : ", "# group: {cpu-clock", "# clockid: monotonic (1)");
    assertThat(sh(folder, "unspool script --header -F tid"))
        .matches("# ========\n(#.*\n)+( *\\d+ \n)+");
    same("report --stats");
  }

  @Test
  void aShareThatLiesHalfWayIsRoundedAsPrintfDoes(@TempDir Path other) throws IOException {
    MadeProfile made = new MadeProfile(other, List.of("f")).process(7, "one");
    for (int i = 0; i < 78; i++) {
      made.sample(1, 7, 1, "f");
    }
    made.save();
    assertThat(sh(other, "unspool report --stats")).containsPattern("COMM events: +1  \\( 1.2%");
  }

  @Test
  void eventsAndBuildIdsAreListedAsPerfListsThem() {
    assertThat(same("evlist -v")).contains("sample_type: IP|TID|TIME|ADDR");
    same("evlist -F");
    same("evlist -g");
    same("buildid-list | sort");
    same("buildid-list -H | grep /work");
    same("buildid-list -i work");
  }

  @Test
  void branchesThatWereNotRecordedStayEmpty() {
    same("script -G -F tid,brstack");
    same("script -G -F tid,brstacksym");
  }

  @Test
  void injectCopiesAndRefusesAllElse() {
    assertThat(run(folder, "unspool inject -j <.").err()).contains("standard input is a directory");
    sh(folder, "unspool inject --jit -i perf.data -o jit.data && cmp perf.data jit.data");
    sh(folder, "cat perf.data | unspool inject -j | cmp - perf.data");
    Result refused = run(folder, "unspool inject -b -i perf.data -o ids.data");
    assertThat(refused.status()).isOne();
    assertThat(refused.err()).contains("-b is not supported");
    assertThat(run(folder, "unspool inject -j -i work -o ids.data").err())
        .contains("not a perf.data file");
    assertThat(folder.resolve("ids.data")).doesNotExist();
  }

  @Test
  void tracepointsAreDecodedAsPerfDecodesThem() {
    String events = "sched:sched_switch,sched:sched_process_fork,raw_syscalls:sys_enter";
    assumeTrue(
        run(folder, RECORD + "-e " + events + " -o trace.data ./work").status() == 0,
        "this user may not record tracepoints");
    assertThat(same("script -i trace.data -F tid,event,trace"))
        .contains("prev_comm=work", "child_pid=", "NR ");
    same("evlist -i trace.data --trace-fields");
  }
}
