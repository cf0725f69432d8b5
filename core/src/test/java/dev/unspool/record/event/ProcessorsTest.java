package dev.unspool.record.event;

import static dev.unspool.linux.SystemError.EACCES;
import static dev.unspool.linux.SystemError.EINVAL;
import static dev.unspool.linux.SystemError.ENOENT;
import static dev.unspool.linux.SystemError.EOPNOTSUPP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.SampleType;
import dev.unspool.record.event.FallbackLadder.Opener;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is asked of processors and kernels that are made up: a sysfs, and a mock of the call. */
class ProcessorsTest {
  private static final long LR = 1L << 30;
  private static final long VG = 1L << 46;

  private static final Opener NO_COUNTERS =
      attr -> attr.get(Field.TYPE) == Event.SOFTWARE ? 0 : ENOENT;
  private static final Opener PARANOID = attr -> attr.has(Field.EXCLUDE_KERNEL) ? 0 : EACCES;
  private static final Opener BEFORE_6_0 =
      attr -> (attr.get(Field.READ_FORMAT) & PlannedEvent.READ_LOST) == 0 ? 0 : EINVAL;
  private static final Opener BEFORE_5_12 =
      both(BEFORE_6_0, attr -> attr.has(Field.BUILD_ID) ? EINVAL : 0);
  private static final Opener IBS =
      attr -> {
        boolean excludes = attr.has(Field.EXCLUDE_GUEST) || attr.has(Field.EXCLUDE_KERNEL);
        long precision = attr.get(Field.PRECISE_IP);
        return precision > 2 ? EOPNOTSUPP : precision > 0 && excludes ? EINVAL : 0;
      };

  private static MadeMachine made;
  private final List<String> warnings = new ArrayList<>();

  @BeforeAll
  static void describeMachines(@TempDir Path root) {
    made = new MadeMachine(root);
  }

  private static Opener both(Opener first, Opener second) {
    return attr -> first.errnoOf(attr) != 0 ? first.errnoOf(attr) : second.errnoOf(attr);
  }

  private List<PlannedEvent> plan(String machine, String graph, String cpus, String... events) {
    Sampling sampling = Sampling.of(List.of(events), 0, CallGraph.parse(graph), Branches.NONE);
    return made.plan(machine, sampling, cpus, warnings::add);
  }

  private PlannedEvent open(Opener kernel, String machine, String graph, String... events)
      throws SystemError {
    PlannedEvent event = plan(machine, graph, "0-7", events).getFirst();
    event.negotiate(kernel.errnoOf(event.kernelAttr()), kernel);
    assertThat(kernel.errnoOf(event.kernelAttr())).isZero();
    warnings.addAll(PlannedEvent.remarksOn(List.of(event), false));
    return event;
  }

  @ParameterizedTest
  @CsvSource({"dwarf, cycles, 0", "fp, cycles:P, 3", "no, cycles:P, 3"})
  void onlyAnUnwoundDefaultEventGoesWithoutPrecision(String graph, String name, long precision) {
    PlannedEvent event = plan("plain", graph, "0").getFirst();
    assertThat(event.name()).isEqualTo(name);
    assertThat(event.kernelAttr().get(Field.PRECISE_IP)).isEqualTo(precision);
  }

  @Test
  void anOldKernelKeepsThePrecisionAndTheIndexThatItHas() throws SystemError {
    Attr attr = open(BEFORE_5_12, "plain", "lbr").kernelAttr();
    assertThat(attr.get(Field.PRECISE_IP)).isEqualTo(3);
    assertThat(attr.get(Field.BRANCH_SAMPLE_TYPE)).isEqualTo(BranchFilter.CALL_STACK);
    assertThat(List.of(Field.KSYMBOL, Field.EXCLUDE_GUEST)).allMatch(attr::has);
    assertThat(warnings)
        .containsExactly(
            "this kernel cannot give build ids from the kernel, or the kernel's own count of lost samples");
  }

  @Test
  void anOlderKernelGivesCallStacksWithoutTheirIndex() throws SystemError {
    Opener kernel =
        attr ->
            (attr.get(Field.BRANCH_SAMPLE_TYPE) & BranchFilter.HARDWARE_INDEX) == 0 ? 0 : EINVAL;
    assertThat(open(kernel, "plain", "lbr").storedAttr().get(Field.BRANCH_SAMPLE_TYPE))
        .isEqualTo(0xc801);
    assertThat(warnings).singleElement().asString().contains("--stitch-lbr");
  }

  @Test
  void ibsKeepsItsPrecisionAndGivesUpOnlyTheExclusion() throws SystemError {
    Attr attr = open(IBS, "plain", "no").kernelAttr();
    assertThat(attr.get(Field.PRECISE_IP)).isEqualTo(2);
    assertThat(attr.get(Field.READ_FORMAT) & PlannedEvent.READ_LOST).isNotZero();
    assertThat(List.of(Field.KSYMBOL, Field.BUILD_ID)).allMatch(attr::has);
    assertThat(open(IBS, "plain", "no", "cycles:pp").kernelAttr().get(Field.PRECISE_IP))
        .isEqualTo(2);
    assertThat(warnings).isEmpty();
  }

  @Test
  void anOrdinaryUserOnIbsGivesUpThePrecisionInstead() throws SystemError {
    PlannedEvent event = open(both(PARANOID, IBS), "plain", "no", "cycles:P");
    assertThat(event.name()).isEqualTo("cycles:Pu");
    assertThat(event.lostKernel()).isTrue();
    assertThat(event.kernelAttr().has(Field.EXCLUDE_GUEST)).isTrue();
    assertThat(warnings).containsExactly("this kernel cannot give precision");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          plain  | cycles                  | cpu-clock:u
          plain  | cpu-cycles:upp          | cpu-clock:u
          plain  | cycles/max-stack=3/P    | cpu-clock/max-stack=3/u
          plain  | cycles/name=mine/       | mine
          hybrid | cycles:u                | cpu-clock:u
          """)
  void cyclesFallBackOnTheClockAndSaySo(String machine, String asked, String name)
      throws SystemError {
    PlannedEvent event = open(both(PARANOID, NO_COUNTERS), machine, "no", asked);
    assertThat(event.name()).isEqualTo(name);
    assertThat(event.kernelAttr().has(Field.PRECISE_IP)).isFalse();
    assertThat(warnings)
        .containsExactly("this machine cannot sample " + asked + ", so cpu-clock takes its place");
  }

  @Test
  void theDefaultEventFallsBackWithoutAWord() throws SystemError {
    assertThat(open(NO_COUNTERS, "plain", "no").name()).isEqualTo("cpu-clock");
    assertThat(warnings).isEmpty();
  }

  @Test
  void whatTheUserInsistsOnIsRefused() {
    Map<String, Opener> refused =
        Map.of(
            "instructions",
            NO_COUNTERS,
            "cycles:k",
            PARANOID,
            "sched:sched_switch",
            PARANOID,
            "cycles:ppH",
            IBS);
    refused.forEach(
        (event, kernel) ->
            assertThatThrownBy(() -> open(kernel, "plain", "no", event), event)
                .isInstanceOf(SystemError.class));
  }

  @Test
  void cpusOfOneKindNeedOnlyTheirOwnEvent() {
    assertThat(plan("hybrid", "no", "0-1", "cycles", "{instructions,cs}"))
        .extracting(event -> event.name() + " " + event.leader())
        .containsExactly("cpu_core/cycles/ 0", "cpu_core/instructions/ 1", "cs 1", "dummy:u 3");
    assertThat(plan("hybrid", "dwarf", "5").getFirst().name()).isEqualTo("cpu_atom/cycles/");
    assertThat(warnings).isEmpty();
    assertThat(plan("hybrid", "no", "0", "cpu_atom/cycles/,cs").getFirst().name()).isEqualTo("cs");
    assertThat(warnings)
        .singleElement()
        .asString()
        .startsWith("none of the chosen CPUs has cpu_atom");
    assertThatThrownBy(() -> plan("hybrid", "no", "0", "cpu_atom/cycles/"))
        .hasMessageStartingWith("none of");
  }

  @Test
  void aClockInAHybridGroupRunsOnEveryCore() {
    assertThat(plan("hybrid", "no", "0-7", "{cpu-clock,cycles}"))
        .extracting(event -> event.name() + " " + event.leader() + " " + event.runsOn(0))
        .containsExactly(
            "cpu-clock 0 false",
            "cpu_atom/cycles/ 0 false",
            "cpu-clock 2 true",
            "cpu_core/cycles/ 2 true",
            "dummy:u 4 true");
  }

  @Test
  void before612AGroupThatIsReadStaysWithItsThread() {
    assertThat(plan("arm", "no", "0", "{cycles,cs}:S", "faults"))
        .extracting(event -> event.name() + " " + event.kernelAttr().get(Field.INHERIT))
        .containsExactly("cycles 0", "cs 0", "faults 1", "dummy:u 1");
    assertThat(warnings).singleElement().asString().startsWith("before Linux 6.12");
    assertThat(plan("plain", "no", "0", "{cycles,cs}:S"))
        .allMatch(event -> event.kernelAttr().has(Field.INHERIT));
  }

  @Test
  void aChainOnArmComesWithTheLinkRegister() {
    Attr attr = plan("arm", "fp", "0").getFirst().storedAttr();
    assertThat(attr.get(Field.SAMPLE_REGS_USER)).isEqualTo(LR);
    assertThat(attr.get(Field.SAMPLE_TYPE) & SampleType.REGS_USER).isNotZero();
    assertThat(plan("plain", "fp", "0").getFirst().storedAttr().has(Field.SAMPLE_REGS_USER))
        .isFalse();
  }

  @Test
  void theVectorLengthIsSampledWhereThereIsOne() throws SystemError {
    Opener withoutSve = attr -> (attr.get(Field.SAMPLE_REGS_USER) & VG) == 0 ? 0 : EINVAL;
    long general = (1L << 33) - 1;
    assertThat(open(_ -> 0, "arm", "dwarf").ringAttr().get(Field.SAMPLE_REGS_USER))
        .isEqualTo(general | VG);
    assertThat(open(withoutSve, "arm", "dwarf").ringAttr().get(Field.SAMPLE_REGS_USER))
        .isEqualTo(general);
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "cpu/event=0xc4/u", "rc4"})
  void zen3RecordsBranchesWithItsOwnEventAndAFixedPeriod(String event) {
    List<String> events = event.isEmpty() ? List.of() : List.of(event);
    Sampling sampling = Sampling.of(events, 0, CallGraph.NONE, new Branches(BranchFilter.ANY, 0));
    assertThat(made.plan("zen3", sampling, "0", warnings::add).getFirst().kernelAttr())
        .extracting(
            a -> a.get(Field.CONFIG),
            a -> a.get(Field.FREQ),
            a -> a.get(Field.SAMPLE_PERIOD),
            a -> a.get(Field.PRECISE_IP))
        .containsExactly(0xc4L, 0L, 500_009L, 0L);
  }
}
