package dev.unspool.record.event;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.isa.x86.X86_64;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.SampleType;
import dev.unspool.record.event.Planner.Opening.Way;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BranchPlannerTest {
  // As perf prints them, each at the index of its bit.
  private static final String SAMPLE_BITS =
      "IP TID TIME ADDR READ CALLCHAIN ID CPU PERIOD STREAM_ID RAW BRANCH_STACK";
  private static final String BRANCH_BITS =
      "USER KERNEL HV ANY ANY_CALL ANY_RETURN IND_CALL ABORT_TX IN_TX NO_TX COND CALL_STACK"
          + " IND_JUMP CALL NO_FLAGS NO_CYCLES TYPE_SAVE HW_INDEX";

  @TempDir Path folder;

  private List<PlannedEvent> plan(String events, String filter, String graph, double overhead) {
    Branches branches = new Branches(BranchFilter.parse(filter), overhead);
    Sampling sampling = Sampling.of(List.of(events), 100, CallGraph.parse(graph), branches);
    Planner.Opening opening =
        new Planner.Opening(Set.of(Way.INHERITED, Way.AT_EXEC, Way.WITH_BUILD_IDS), Proc.cpus("0"));
    return new Planner(
            sampling,
            opening,
            new EventSources(folder.toString(), null, X86_64.INSTANCE, _ -> 0),
            _ -> {})
        .plan();
  }

  /** perf prints its attribute before the kernel can refuse it, so this needs no hardware. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cycles:u                     | any                        | no
          cycles:u                     | u                          | fp
          cycles:u                     | any_call,any_ret,u         | no
          cycles:u                     | cond,ind_jmp,ind_call,call | no
          cycles:u                     | ANY,no_tx,save_type        | no
          cycles:u                     | no                         | lbr
          cycles/branch_type=any_ret/u | no                         | no
          cycles/call-graph=lbr/u      | no                         | fp
          """)
  void theAttributeIsPerfs(String event, String filter, String graph) {
    require("perf");
    String options =
        (filter.equals("no") ? "" : " -j " + filter)
            + (graph.equals("no") ? "" : " --call-graph " + graph);
    String perfs =
        run(folder, "perf record --no-bpf-event -vv -F 100 -e $1" + options + " true", event).err();
    Attr ours = plan(event, filter, graph, 0).getFirst().kernelAttr();
    assertThat(ours.get(Field.SAMPLE_TYPE)).isEqualTo(bits(perfs, "sample_type", SAMPLE_BITS));
    assertThat(ours.get(Field.BRANCH_SAMPLE_TYPE))
        .isEqualTo(bits(perfs, "branch_sample_type", BRANCH_BITS));
  }

  private static long bits(String dump, String field, String names) {
    String line =
        dump.lines().filter(text -> text.startsWith("  " + field + " ")).findFirst().orElseThrow();
    return Arrays.stream(line.substring(line.lastIndexOf(' ') + 1).split("\\|", -1))
        .mapToLong(name -> 1L << List.of(names.split(" ", -1)).indexOf(name))
        .sum();
  }

  @Test
  void aDepthForcesNoChainAndShortensNoOtherEvent() {
    List<PlannedEvent> events =
        plan("cycles/max-stack=4/,branches,cs/branch_type=no/", "any,counter", "no", 0);
    assertThat(events).extracting(PlannedEvent::branchDepth).containsExactly(4, 0, 0);
    assertThat(events)
        .extracting(event -> event.kernelAttr().get(Field.BRANCH_SAMPLE_TYPE))
        .containsExactly(0x80008L, 0x80008L, 0L);
    for (PlannedEvent event : events) {
      assertThat(event.kernelAttr().get(Field.SAMPLE_MAX_STACK)).isZero();
      assertThat(event.kernelAttr().get(Field.SAMPLE_TYPE) & SampleType.CALLCHAIN).isZero();
    }
  }

  @Test
  void steppedEventsShareTheBudgetAndAskTheKernelOnlyForTicks() {
    List<PlannedEvent> events =
        plan("cpu-clock,task-clock/max-stack=4/,faults/branch_type=no/", "any", "dwarf", 0.5);
    assertThat(events).extracting(PlannedEvent::overhead).containsExactly(0.25, 0.25, 0.0);
    assertThat(events).extracting(PlannedEvent::branchDepth).containsExactly(32, 4, 0);
    Attr ticks = events.getFirst().kernelAttr();
    assertThat(ticks.get(Field.SAMPLE_TYPE) & (SampleType.BRANCH_STACK | SampleType.STACK_USER))
        .isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cpu-clock                    | k           | no  | 0.1 | filter 'k'
          cpu-clock                    | any,counter | no  | 0.1 | filter 'counter'
          cpu-clock                    | any,in_tx   | no  | 0.1 | filter 'in_tx'
          cpu-clock                    | save_type   | no  | 0.1 | no kind of branch
          cpu-clock                    | any         | lbr | 0.1 | cannot give the call graph lbr
          cpu-clock:uk                 | any         | no  | 0.1 | cannot follow the kernel
          cpu-clock:S                  | any         | no  | 0.1 | modifier S
          cpu-clock/max-branches=1025/ | any         | no  | 0.1 | 1024 at most
          cpu-clock/branch_type=no/    | any         | no  | 0.1 | no event that takes branches
          page-faults                  | any         | no  | 0.1 | branch_type=no
          cycles                       | any         | lbr | 0   | for itself
          cycles:k                     | no          | lbr | 0   | only user code
          cycles                       | all         | no  | 0   | unknown branch filter 'all'
          """)
  void whatCannotBeHadIsRefusedByName(
      String event, String filter, String graph, double overhead, String message) {
    assertThatThrownBy(() -> plan(event, filter, graph, overhead)).hasMessageContaining(message);
  }

  @Test
  void theCapabilitiesOfBranchHardwareAreFound() {
    sh(folder, "mkdir -p {cpu,pt}/caps; echo 32 >cpu/caps/branches; echo 1 >pt/caps/topa");
    assertThat(
            new EventSources(folder.toString(), null, X86_64.INSTANCE, _ -> 0).branchCapabilities())
        .isEqualTo(Map.of("cpu", Map.of("branches", "32")));
  }
}
