package dev.unspool.cli;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.requireRoot;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times and tracepoints as keys of {@code report}, and its other ways to arrange samples. */
class ReportKeysTest {
  @TempDir Path folder;

  /** The rows, with single spaces. */
  private List<String> rows(String line) {
    return sh(folder, line)
        .lines()
        .map(row -> row.strip().replaceAll(" +", " "))
        .filter(row -> !row.isEmpty() && !row.startsWith("#"))
        .toList();
  }

  @Test
  void theFieldsOfATracepointAreKeys() {
    requireRoot(folder);
    assumeTrue(
        Files.exists(Path.of("/sys/kernel/tracing/events/syscalls")),
        "tracefs has no system calls");
    sh(
        folder,
        "unspool record -q -N -e syscalls:sys_enter_write -e sched:sched_process_exec sh -c 'echo a; echo a; echo a; echo bbbb'");
    assertThat(rows("unspool report -e syscalls:sys_enter_write -s sys_enter_write.fd,count"))
        .containsExactly("75.00% 1 2", "25.00% 1 5");
    assertThat(rows("unspool report -e sched:sched_process_exec -s trace"))
        .singleElement()
        .asString()
        .matches("100.00% filename=\\S*/sh pid=\\d+ old_pid=\\d+");
    assertThat(run(folder, "unspool report -s cuont").err())
        .contains("unknown key 'cuont'", " count ");
  }

  @Test
  void timesTasksAndTheHierarchyAreAsInPerf() {
    require("perf");
    sh(folder, "unspool record -q -N -c 1 -e page-faults:u sh -c 'sleep 0.01; (sleep 0.01; :); :'");
    for (String options :
        List.of("-s time,comm --time-quantum 5ms", "--hierarchy -n -s comm,dso", "--tasks")) {
      assertThat(rows("unspool report " + options))
          .hasSizeGreaterThan(2)
          .containsExactlyInAnyOrderElementsOf(
              rows("perf report --stdio " + options + " | grep -v swapper"));
    }
  }

  @Test
  void ignoredCalleesCountForTheOutermostMatch() {
    write(folder, "p.folded", "main;walk;walk;visit 3\nmain;walk 1\nmain;visit 4\n");
    assertThat(
            rows(
                "unspool report -i p.folded --no-children -s sym --ignore-callees ^walk -g folded,0,caller,period"))
        .containsExactly("50.00% [.] visit", "4 main;visit", "50.00% [.] walk", "4 main;walk");
  }

  @Test
  void annotateWithoutANameTakesTheHottestFunction() {
    write(
        folder,
        "hot.c",
        """
        static volatile char pages[999][4096];
        void cold(void) { pages[0][0] = 1; }
        void hot(void) { for (int page = 1; page < 999; page++) pages[page][0] = 1; }
        int main(void) { cold(); hot(); }
        """);
    sh(folder, "gcc -g -o hot hot.c && unspool record -q -N -c 1 -e page-faults:u ./hot");
    assertThat(sh(folder, "unspool annotate --stdio2 --objdump=none -l"))
        .startsWith("# hot in ")
        .containsPattern("hot.c:3 +void hot.*\n.* push ");
  }
}
