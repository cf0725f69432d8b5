package dev.unspool.cli;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.requireRoot;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.base.Cursor;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.PerfData;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleType;
import dev.unspool.testing.MadeRecording;
import dev.unspool.testing.Tools;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrimTest {
  private static final String PROGRAM =
      """
      #define FN __attribute__((noipa))
      FN void leaf(void) { for (long i = 150000000; i; i--) __asm__ volatile(""); }
      FN void middle(void) { volatile char secret[] = "hunter2hunter2"; leaf(); secret[0] = 0; }
      int main(void) { middle(); return 0; }
      """;
  private static final String RECORD =
      "perf record -N --no-bpf-event -F 999 --call-graph dwarf,4096 -e page-faults:u -e cpu-clock:u"
          + " ";
  private static final String ALL = " --show-mmap-events --show-task-events -F +end,+origin";
  private static final long SECRET = 0x5345_4352_4554_2121L;

  @TempDir static Path folder;

  @BeforeAll
  static void record() {
    require("gcc", "perf");
    write(folder, "work.c", PROGRAM);
    sh(folder, "gcc -O1 -static -Wl,--build-id -o work work.c && " + RECORD + "./work");
  }

  private static List<String> hotStacks(String script) {
    List<String> stacks = Stacks.startingIn("leaf", Stacks.printedBy(script, folder));
    assertThat(stacks).isNotEmpty();
    return stacks;
  }

  private static String refusal(String line) {
    Tools.Result result = run(folder, line);
    assertThat(result.status()).as(line).isEqualTo(1);
    assertThat(sh(folder, "ls -A")).doesNotContain("refused", ".partial");
    return result.err();
  }

  @Test
  void dumpsBecomeChainsAndAllElseStays() {
    String digest = sh(folder, "grep -q hunter2 perf.data && sha256sum perf.data");
    assertThat(run(folder, "unspool trim -z0 -o plain.data").err()).contains("dumps became");
    assertThat(sh(folder, "sha256sum perf.data")).isEqualTo(digest);
    assertThat(run(folder, "grep -c hunter2 plain.data").out()).isEqualTo("0\n");
    assertThat(sh(folder, "perf evlist -v -i plain.data")).doesNotContain("REGS", "STACK_USER");
    assertThat(sh(folder, "unspool script -i plain.data" + ALL))
        .isEqualTo(sh(folder, "unspool script" + ALL));
    assertThat(hotStacks("perf script -i plain.data"))
        .allMatch(stack -> stack.matches("leaf middle" + Subject.ROOT));
    String header =
        " --header-only -I | grep -v '^# \\(event\\|data \\|feat \\|captured\\|missing\\)'";
    for (String question : List.of("buildid-list", "evlist", "report")) {
      String tail = question.equals("report") ? header : "";
      assertThat(sh(folder, "perf " + question + " -i plain.data" + tail))
          .isEqualTo(sh(folder, "perf " + question + " -i perf.data" + tail));
    }
  }

  @Test
  void pipesDirectoriesAndItsOwnResultsAreTrimmed() {
    sh(folder, RECORD + "-z -o - ./work | unspool trim -o - >pipe.data");
    sh(folder, RECORD + "--threads -o threads ./work && unspool trim -i threads -o joined.data");
    sh(folder, "unspool trim -o - | unspool trim -o again.data");
    for (String file : List.of("pipe.data", "joined.data", "again.data")) {
      assertThat(hotStacks("perf script -i " + file)).allMatch(stack -> stack.endsWith(" _start"));
    }
    assertThat(sh(folder, "unspool script -i again.data" + ALL))
        .isEqualTo(sh(folder, "unspool script" + ALL));
    assertThat(sh(folder, "perf buildid-list -i again.data"))
        .isEqualTo(sh(folder, "perf buildid-list -i perf.data"));
    assertThat(refusal("unspool trim -i threads -o threads/data.0")).contains("would replace");
  }

  @Test
  void mappingsOutliveTheEventThatBroughtThem() {
    sh(
        folder,
        "unspool trim -o one.data --drop-event page-faults --max-stack 9 --max-stack cpu-clock=2");
    assertThat(sh(folder, "perf evlist -i one.data")).isEqualTo("cpu-clock:u\n");
    assertThat(hotStacks("perf script -i one.data")).containsOnly("leaf middle");
    assertThat(sh(folder, "unspool script -i one.data -S leaf -F comm,end | sort -u"))
        .isEqualToIgnoringWhitespace("work end=max-stack");
  }

  @Test
  void dumpsAndRegistersStayIfAsked() {
    sh(
        folder,
        "unspool trim --keep-stacks -o dumps.data; unspool trim --keep-registers -z0 -o regs.data");
    assertThat(sh(folder, "unspool script -i dumps.data" + ALL + ",+uregs"))
        .isEqualTo(sh(folder, "unspool script" + ALL + ",+uregs"));
    assertThat(sh(folder, "perf script -i regs.data -F uregs"))
        .isEqualTo(sh(folder, "perf script -i perf.data -F uregs"));
    assertThat(run(folder, "grep -c hunter2 regs.data").out()).isEqualTo("0\n");
  }

  @Test
  void tracepointsAndGroupsStay() {
    requireRoot(folder);
    Tools.Result made =
        run(
            folder,
            "perf record -N --no-bpf-event -o mixed.data -e minor-faults -e"
                + " '{cpu-clock,task-clock}:S' -e syscalls:sys_enter_exit_group ./work");
    assumeTrue(made.status() == 0, "there are no tracepoints: " + made.err());
    sh(folder, "unspool trim -i mixed.data -o less.data --drop-event minor-faults");
    String squeezed = " | grep -v minor-faults | tr -s ' ' | sort";
    assertThat(sh(folder, "perf script -i less.data" + squeezed))
        .contains("error_code", "task-clock")
        .isEqualTo(sh(folder, "perf script -i mixed.data" + squeezed));
    assertThat(sh(folder, "perf evlist -g -i less.data")).contains("{cpu-clock,task-clock}");
    assertThat(refusal("unspool trim -i mixed.data -o refused -e task-clock"))
        .contains("whole group");
  }

  @Test
  void fieldsAroundRegistersAndBranchCountersKeepTheirValues() throws IOException {
    long fields =
        SampleType.BRANCH_STACK
            | SampleType.REGS_USER
            | SampleType.WEIGHT
            | SampleType.DATA_SRC
            | SampleType.TRANSACTION
            | SampleType.REGS_INTR
            | SampleType.PHYS_ADDR
            | SampleType.CODE_PAGE_SIZE;
    MadeRecording made = new MadeRecording(ByteOrder.LITTLE_ENDIAN, 136).event(fields, 0);
    made.with(Field.BRANCH_SAMPLE_TYPE, 1 << 3 | 1 << 17 | 1 << 19);
    made.with(Field.SAMPLE_REGS_USER, 1).with(Field.SAMPLE_REGS_INTR, 3);
    made.feature(Feature.ARCH, 8, "s390x");
    made.sample(
        1, 7, 5, 9, 2L, 31L, 11L, 12L, 2L, 13L, 14L, 2L, 101L, 102L, 2L, SECRET, 41L, 42L, 43L, 2L,
        SECRET, SECRET, 44L, 4096L);
    Files.write(folder.resolve("fields.data"), made.asFile(8));
    sh(folder, "unspool trim -i fields.data -o cut.data --max-branches 1");

    PerfData data = PerfData.open(folder.resolve("cut.data").toString());
    assertThat(data.header().events().all().getFirst().attr().toBytes())
        .hasSize(Attr.PORTABLE_SIZE);
    RecordSource records = data.records();
    RawRecord record = Objects.requireNonNull(records.next());
    while (record.type() != RecordType.SAMPLE) {
      record = Objects.requireNonNull(records.next());
    }
    List<Long> words = new ArrayList<>();
    for (Cursor in = record.body().skip(32); in.hasRemaining(); ) {
      words.add(in.u64());
    }
    assertThat(words).containsExactly(1L, 31L, 11L, 12L, 2L, 101L, 41L, 42L, 43L, 44L, 4096L);
  }

  @Test
  void perfReadsAPipeWithAnOldTopology() throws IOException {
    MadeRecording made = new MadeRecording().event(0, 0).sample(1, 7, 5, 0x1234);
    byte[] cpus = Arrays.copyOf(new byte[] {'0'}, 64);
    made.feature(Feature.CPU_COUNT, 1, 1);
    made.feature(Feature.CPU_TOPOLOGY, 1, 64, cpus, 2, 64, cpus, 64, cpus, 0, 0);
    Files.write(folder.resolve("old.data"), made.asFile(8));
    assertThat(sh(folder, "unspool trim -i old.data -o - | perf script -i - -F ip"))
        .contains("1234");
  }

  @Test
  void aBigEndianRecordingStaysSo() throws IOException {
    long missed = 1L << 63 | 9L << 44;
    MadeRecording made =
        new MadeRecording(ByteOrder.BIG_ENDIAN, 112)
            .event(SampleType.CALLCHAIN | SampleType.BRANCH_STACK, 0)
            .feature(Feature.ARCH, 8, "s390x")
            .sample(
                1, 5, 10, 0x1010, 3L, -512L, 0x1010L, 0x1050L, 2L, 0x10L, 0x20L, missed, 0x30L,
                0x40L, 0L)
            .round();
    Files.write(folder.resolve("big.data"), made.asFile(4));
    String trim = "unspool trim -i big.data --max-stack 1 ";
    String show = " script -F tid,ip,brstack -i ";

    for (String command :
        List.of(
            trim + "-o small && unspool" + show + "small",
            trim + "-o - | unspool" + show + "-",
            trim + "-o small -z0 && perf" + show + "small",
            trim + "-o small && perf" + show + "small")) {
      assertThat(sh(folder, command))
          .as(command)
          .contains("1010", "0x10/0x20/M/-/-/9/")
          .doesNotContain("1050", "0x30");
    }
  }

  @Test
  void whatCannotBeKeptIsRefusedAndLeavesNoFile() throws IOException {
    MadeRecording foreign =
        new MadeRecording().event(SampleType.REGS_USER | SampleType.STACK_USER, 0);
    Files.write(
        folder.resolve("foreign.data"),
        foreign.feature(Feature.ARCH, 8, "ppc64le").round().asFile(8));
    MadeRecording traced =
        new MadeRecording().event(0, 0).record(RecordType.AUXTRACE, 0, 0L, new byte[32]);
    Files.write(folder.resolve("traced.data"), traced.asFile(8));

    assertThat(refusal("unspool trim -i foreign.data -o refused"))
        .contains("ppc64le", "--keep-stacks");
    assertThat(refusal("unspool trim -i traced.data -o refused")).contains("--drop-traces");
    sh(folder, "unspool trim -i traced.data -o untraced.data --drop-traces");
    assertThat(refusal("ln -s perf.data link; unspool trim -o link")).contains("would replace");
    assertThat(refusal("unspool trim -i - -o perf.data <perf.data")).contains("would replace");
    assertThat(refusal("unspool trim -o - >>perf.data")).contains("would replace");
    assertThat(refusal("unspool trim -o refused --max-stack cycles=3"))
        .contains("no event 'cycles'");
    assertThat(refusal("unspool trim -o /dev/full")).contains("No space left");
  }
}
