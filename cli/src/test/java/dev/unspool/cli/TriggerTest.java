package dev.unspool.cli;

import static dev.unspool.testing.Tools.requireRoot;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Phases, the flight recorder and limits. Each page fault is a sample, so the counts are exact. */
class TriggerTest {
  private static final String RECORD = "unspool record -N -g -e page-faults/max-stack=9/u -c 1 ";

  private static final String PROGRAM =
      """
      #include <fcntl.h>
      #include <glob.h>
      #include <signal.h>
      #include <string.h>
      #include <sys/mman.h>
      #include <unistd.h>
      #define PHASE(name) void name(int faults) { \\
        volatile char *page = mmap(0, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); \\
        while (faults--) *page = 1, madvise((char *)page, 1, MADV_DONTNEED); }
      PHASE(early) PHASE(wanted) PHASE(late)
      void spike(void) {}
      static void tell(const char *command) {
        char ack[5];
        write(open("commands", O_WRONLY), command, strlen(command));
        read(open("acks", O_RDONLY), ack, sizeof ack);
      }
      static void await_file(void) {
        for (glob_t found; glob("perf.data.2*", 0, 0, &found);) usleep(10000);
      }
      int main(int count, char **words) {
        char mode = words[1][0];
        early(mode == 'c' ? 100 : 700);
        if (mode == 'c') tell("enable\\n");
        wanted(200);
        if (mode == 'c') tell("disable\\n"), late(300), tell("enable page-faults/max-stack=9/u\\n"), wanted(50), tell("disable\\n");
        if (mode == 's') kill(getppid(), SIGUSR2), await_file();
        if (mode == 'p') spike(), await_file();
        while (mode == 'e') late(100), usleep(1000);
        late(30);
      }
      """;

  @TempDir Path folder;

  @BeforeEach
  void build() {
    write(folder, "phases.c", PROGRAM);
    sh(folder, "gcc -w -o phases phases.c");
  }

  /** The samples of each phase whose stacks reach main. */
  private Map<String, Integer> phases(String file) {
    Map<String, Integer> counts = new TreeMap<>();
    Matcher line =
        Pattern.compile(";main;(early|wanted|late) (\\d+)")
            .matcher(sh(folder, "unspool export --format folded -e page-faults -i " + file));
    while (line.find()) {
      counts.merge(line.group(1), Integer.parseInt(line.group(2)), Integer::sum);
    }
    return counts;
  }

  @Test
  void aProgramChoosesItsPhases() {
    sh(folder, "mkfifo commands acks; " + RECORD + "-D -1 --control fifo:commands,acks ./phases c");
    assertThat(phases("perf.data")).containsOnlyKeys("wanted");
    assertThat(phases("perf.data").get("wanted")).isBetween(250, 252);
  }

  @Test
  void aSignalSavesTheLatestSamplesWithTheirStacks() {
    String window = "-m $((32768 / $(getconf _NPROCESSORS_ONLN)))B";
    String said =
        sh(
            folder,
            RECORD
                + window
                + " --overwrite --tail-synthesize --switch-output=signal ./phases s 2>&1");
    assertThat(said).contains("overwritten");
    Map<String, Integer> saved = phases("$(ls perf.data.2* | head -1)");
    assertThat(saved.get("wanted")).isBetween(200, 201);
    assertThat(saved.getOrDefault("early", 0)).isLessThan(700);
    assertThat(phases("$(ls perf.data.2* | tail -1)")).containsOnlyKeys("late");
  }

  @Test
  void anEventCompletesAFile() {
    requireRoot(folder);
    sh(folder, RECORD + "--overwrite --switch-output-event uprobe:./phases:spike ./phases p");
    assertThat(phases("$(ls perf.data.2* | head -1)")).containsOnlyKeys("early", "wanted");
  }

  @Test
  void aRecordingEndsAtItsSize() {
    assertThat(sh(folder, RECORD + "--max-size 200K ./phases e 2>&1")).contains("size limit");
    assertThat(Long.parseLong(sh(folder, "stat -c %s perf.data").strip()))
        .isBetween(200L << 10, 230L << 10);
    assertThat(phases("perf.data")).containsKey("late");
  }

  @Test
  void eventsThatNothingWouldEnableAreRefused() {
    assertThat(run(folder, "unspool record -D -1 true").err()).contains("needs --control");
  }
}
