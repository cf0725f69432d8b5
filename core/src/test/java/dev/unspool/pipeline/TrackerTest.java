package dev.unspool.pipeline;

import static dev.unspool.perfdata.RecordType.COMM;
import static dev.unspool.perfdata.RecordType.EXIT;
import static dev.unspool.perfdata.RecordType.FORK;
import static dev.unspool.perfdata.RecordType.MMAP;
import static dev.unspool.perfdata.RecordType.SAMPLE;
import static dev.unspool.testing.MadeRecording.KERNEL;
import static dev.unspool.testing.MadeRecording.USER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.testing.MadeRecording;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrackerTest {
  private static final int EXEC = 0x2000;

  private final MadeRecording made =
      new MadeRecording()
          .event(0, 0)
          .side(COMM, 0, 5, 1, 5, 5, "parent")
          .mmap(5, 2, 0x1000, 0x3000, "/first");

  private List<String> places() {
    return new Reader(made.asFile(8)).places();
  }

  @Test
  void aChildGetsACopyOfItsParentsMappingsUntilItExecs() {
    made.side(FORK, 0, 5, 3, 6, 5, 6, 5, 3L)
        .mmap(5, 4, 0x2000, 0x1000, "/second")
        .sample(1, 5, 5, 0x2010)
        .sample(1, 5, 6, 0x3010)
        .sample(1, 6, 7, 0x2010)
        .side(COMM, EXEC, 6, 8, 6, 6, "child")
        .sample(1, 6, 9, 0x2010);
    assertThat(places())
        .containsExactly(
            "parent /second+10",
            "parent /first+2010",
            "parent /first+1010",
            "child [unknown]+2010");
  }

  @ParameterizedTest
  @ValueSource(strings = {"abc", "acb", "bac", "bca", "cab", "cba"})
  void aModuleEndsWhereTheNextStarts(String order) {
    long base = 0xffffffffc0000000L;
    for (int i = 0; i < order.length(); i++) {
      char name = order.charAt(i);
      long size = name == 'c' ? 0x1000 : 0x9000;
      made.side(
          MMAP, KERNEL, -1, 3, -1, 0, base + 0x2000L * (name - 'a'), size, 0L, "[" + name + "]");
    }
    for (int page : new int[] {1, 2, 3, 4, 6}) {
      made.sample(1, 5, 4 + page, base + 0x1000L * page);
    }
    assertThat(places())
        .extracting(place -> place.split("[ +]", -1)[1])
        .containsExactly("[a]", "[b]", "[b]", "[c]", "[kernel.kallsyms]");
  }

  @Test
  void threadsShareMappingsAndOutliveTheirLeader() {
    made.side(FORK, 0, 5, 3, 5, 5, 7, 5, 3L)
        .record(COMM, 0, 5, 7, "worker", 5, 7, 4L, 1L)
        .mmap(5, 5, 0x2000, 0x1000, "/second")
        .side(EXIT, 0, 5, 6, 5, 1, 5, 1, 6L)
        .record(SAMPLE, USER, 1L, 0x2010L, 5, 7, 7L);
    assertThat(places()).containsExactly("worker /second+10");
  }

  @Test
  void aThreadThatExecsIsNotForgottenWithTheLeaderWhoseIdItTakes() {
    made.side(EXIT, 0, 5, 3, 5, 1, 5, 1, 3L)
        .side(COMM, EXEC, 5, 4, 5, 5, "next")
        .mmap(5, 5, 0x1000, 0x1000, "/next");
    for (int pid = 100; pid < 5000; pid++) {
      made.side(EXIT, 0, pid, pid, pid, 1, pid, 1, 0L);
    }
    made.sample(1, 5, 9999, 0x1010);
    assertThat(places()).containsExactly("next /next+10");
  }

  @Test
  void aReusedPidHasNothingOfItsLastOwner() {
    made.side(EXIT, 0, 5, 3, 5, 1, 5, 1, 3L)
        .sample(1, 5, 4, 0x1010)
        .side(FORK, 0, 9, 5, 5, 9, 5, 9, 5L)
        .sample(1, 5, 6, 0x1010);
    assertThat(places()).containsExactly("parent /first+10", ":5 [unknown]+1010");
  }

  @Test
  void aSampleSeesTheMappingsOfItsTimeWhateverTheFilesOrder() {
    made.mmap(5, 9, 0x1000, 0x1000, "/later").sample(1, 5, 10, 0x1010).sample(1, 5, 8, 0x1010);
    assertThat(places()).containsExactly("parent /first+10", "parent /later+10");
  }

  @Test
  void modulesKeepTheirPlacesWithinTheKernel() {
    long kernel = 0xffffffff81000000L;
    long module = 0xffffffffc0000000L;
    made.side(MMAP, KERNEL, 0, 3, -1, 0, module, 0x100L, 0L, "/lib/ext4.ko")
        .side(MMAP, KERNEL, 0, 4, -1, 0, kernel, -kernel - 1, kernel, "[kernel.kallsyms]_text")
        .sample(1, 0, 5, kernel + 1)
        .sample(1, 0, 6, module + 1);
    assertThat(places())
        .containsExactly(
            "swapper [kernel.kallsyms]+ffffffff81000001", "swapper /lib/ext4.ko+ffffffffc0000001");
  }
}
