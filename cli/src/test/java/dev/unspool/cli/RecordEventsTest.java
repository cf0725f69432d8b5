package dev.unspool.cli;

import static dev.unspool.cli.Subject.RECORD;
import static dev.unspool.cli.Subject.ROOT;
import static dev.unspool.cli.Subject.number;
import static dev.unspool.testing.Tools.requireRoot;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.EventCost;
import dev.unspool.perfdata.PerfData;
import dev.unspool.perfdata.SampleType;
import dev.unspool.testing.Tools.Result;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What each kind of event records, and how deep. */
class RecordEventsTest {
  @TempDir static Path folder;

  @BeforeAll
  static void build() {
    Subject.build(folder);
  }

  /** Each sample of an event on one line: its period, its event, then its functions. */
  private static List<String> samples(String script, String event) {
    return Arrays.stream(
            sh(folder, script + " --no-inline -F period,event,ip,sym").split("\n\n", -1))
        .map(sample -> sample.replaceAll("\\s*\t *[0-9a-f]+ ", " ").replaceAll("\\s+", " ").strip())
        .filter(sample -> sample.matches("\\d+ " + event + ".*"))
        .toList();
  }

  private static List<String> burning(String script, String event) {
    return samples(script, event).stream()
        .filter(sample -> sample.contains(": burn"))
        .map(sample -> sample.substring(sample.indexOf(": ") + 2))
        .toList();
  }

  @Test
  void eachEventHasItsOwnDepthAndPaysOnlyForThat() {
    String said =
        sh(
            folder,
            RECORD
                + "-e cpu-clock/max-stack=3/ -e task-clock/max-stack=64/ -g ./subject deep 40 100 2>&1");
    for (String script : List.of("perf script", "unspool script")) {
      assertThat(burning(script, "cpu-clock"))
          .hasSizeGreaterThan(50)
          .containsOnly("burn spin descend");
      assertThat(burning(script, "task-clock"))
          .hasSizeGreaterThan(50)
          .allMatch(stack -> stack.matches("burn spin( descend){40}" + ROOT));
    }
    assertThat(4 * number("depth 3, each (\\d+) bytes in the ring", said))
        .isLessThan(number("depth 64, each (\\d+) bytes in the ring", said));
    assertThat(EventCost.read(PerfData.open(folder + "/perf.data").header()))
        .extracting(EventCost::depth)
        .containsExactly(3, 64);
  }

  @Test
  void aDepthAboveTheKernelsLimitHoldsWhereWeUnwind() {
    sh(folder, RECORD + "-e cpu-clock/max-stack=300/u ./subject deep 400 50");
    assertThat(burning("unspool script", "cpu-clock"))
        .isNotEmpty()
        .containsOnly("burn spin" + " descend".repeat(298));
    Result refused = run(folder, RECORD + "-e cpu-clock/max-stack=65000,call-graph=fp/u true");
    assertThat(refused.err()).contains("kernel.perf_event_max_stack");
  }

  @Test
  void aBreakpointSamplesEveryWrite() {
    String address = sh(folder, "nm subject | awk '$3 == \"watched\" { print $1 }'").strip();
    Result result = run(folder, RECORD + "-g -e mem:0x$1/8:w:u ./subject poke 100", address);
    assumeTrue(!result.err().contains("cannot open the event"), result.err());
    assertThat(Stacks.printedBy("perf script", folder))
        .hasSize(100)
        .allMatch(stack -> stack.matches("poke" + ROOT));
  }

  @ParameterizedTest
  @ValueSource(strings = {"; perf script", "-o - | perf script -i -"})
  void perfPrintsTheFieldsOfATracepoint(String reading) {
    String mount = "mountpoint -q /sys/kernel/tracing || mount -t tracefs none /sys/kernel/tracing";
    assumeTrue(
        run(folder, "unshare -m sh -c \"$1\"", mount).status() == 0, "tracefs is out of reach");
    String record = RECORD + "-e 'sched:sched_process_exe?' ";
    String line =
        reading.startsWith(";")
            ? record + "./subject none" + reading
            : record + reading.replace("|", "./subject none |");
    assertThat(sh(folder, "unshare -m sh -c \"$1; $2\"", mount, line))
        .containsPattern("sched:sched_process_exec: filename=./subject pid=\\d+");
  }

  @Test
  void aGroupThatIsReadGivesEachMemberItsCount() {
    Result result =
        run(folder, RECORD + "-g -e '{minor-faults,page-faults}:uS' -c 100 ./subject fault 5000");
    assumeTrue(!result.err().contains("Before Linux 6.12"), result.err());
    assertThat(sh(folder, "perf evlist -g")).contains("{minor-faults,page-faults}");
    assertThat(samples("perf script", "page-faults"))
        .hasSizeBetween(48, 51)
        .hasSameSizeAs(samples("perf script", "minor-faults"));
  }

  @Test
  void offCpuTimeIsChargedToTheCallsThatWait() {
    requireRoot(folder);
    String measured = sh(folder, RECORD + "--off-cpu ./subject wait");
    for (String script : List.of("perf script", "unspool script")) {
      List<String> waits = samples(script, "offcpu-time");
      for (String function : List.of("sleeps", "locks", "reads")) {
        long nanos =
            waits.stream()
                .filter(wait -> wait.matches(".* " + function + " timed" + ROOT))
                .mapToLong(wait -> number("^(\\d+)", wait))
                .sum();
        assertThat(nanos).isCloseTo(number(function + " (\\d+)", measured), withinPercentage(5));
      }
    }
  }

  @Test
  void aWaitThatOutlastsTheRecordingCountsUpToItsEnd() {
    sh(folder, RECORD + "--off-cpu --duration 300ms sleep 60");
    List<String> waits = samples("perf script", "offcpu-time");
    assertThat(waits.stream().mapToLong(wait -> number("^(\\d+)", wait)).sum())
        .isBetween(100_000_000L, 30_000_000_000L);
  }

  /** Apart from what only places records in the file, or tracks what perf tracks in other ways. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "-e cpu-clock:u -F 1234 --sample-cpu -k boottime",
        "-e faults:u -c 77 -d -e 'task-clock/freq=55/u,cs/period=3,name=x/u'",
        "-e '{task-clock,minor-faults}:u' -F 99 --call-graph fp,17",
        "-e software/config=5/u -F 99 --call-graph dwarf,4099 -d",
      })
  void attributesAreThoseOfPerf(String options) {
    String keep = options.contains("dwarf") ? " --keep-stacks" : "";
    String clock = options.contains("-k") ? "" : " -k mono"; // which is our default
    sh(folder, RECORD + options + keep + " -o ours true");
    sh(
        folder,
        "perf record -N --no-bpf-event --user-callchains " + options + clock + " -o theirs true");
    List<Event> ours = PerfData.open(folder + "/ours").header().events().all();
    List<Event> theirs = PerfData.open(folder + "/theirs").header().events().all();
    assertThat(ours).hasSameSizeAs(theirs);
    Set<Field> apart =
        EnumSet.of(
            Field.SIZE, Field.SAMPLE_TYPE, Field.READ_FORMAT, Field.BPF_EVENT, Field.BUILD_ID);
    long placing = SampleType.ID | SampleType.IDENTIFIER | SampleType.PERIOD;
    for (int i = 0; i < ours.size(); i++) {
      Attr our = ours.get(i).attr();
      Attr their = theirs.get(i).attr();
      for (Field field : EnumSet.complementOf(EnumSet.copyOf(apart))) {
        assertThat(our.get(field)).as("%s of event %d", field, i).isEqualTo(their.get(field));
      }
      assertThat(our.get(Field.SAMPLE_TYPE) | placing)
          .isEqualTo(their.get(Field.SAMPLE_TYPE) | placing);
      assertThat(ours.get(i).name()).isEqualTo(theirs.get(i).name());
    }
  }

  @Test
  void listedEventsCanBeRecorded() {
    assertThat(sh(folder, "unspool list sw")).containsPattern("  cpu-clock +\\[Software event]");
    String events =
        sh(folder, "unspool list '*-faults' | awk '/Software/ { print $1 }' | paste -sd,").strip();
    assertThat(events).contains("page-faults,").doesNotContain("clock");
    sh(folder, RECORD + "-e $1 true", events);
  }
}
