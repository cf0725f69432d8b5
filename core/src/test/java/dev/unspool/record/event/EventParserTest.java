package dev.unspool.record.event;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.base.Failure;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.record.event.PlannedEvent.Role;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventParserTest {
  @TempDir static Path root;

  private static MadeMachine made;

  @BeforeAll
  static void describeMachines() {
    made = new MadeMachine(root);
  }

  private static EventSources machine(String name) {
    return made.sources(name);
  }

  private static List<EventSpec> parse(String machine, String list) {
    return new EventParser(machine(machine)).parse(list);
  }

  private static List<PlannedEvent> plan(String machine, String... events) {
    return made.plan(machine, events);
  }

  @ParameterizedTest
  @CsvSource({
    "*, true",
    "s*_sw?tch, true",
    "*ch*ch, true",
    "sched_switch**, true",
    "*h?, false",
    "sched, false",
    "sched_switch?, false",
    "s.*, false"
  })
  void aPatternMatchesTheWholeName(String pattern, boolean matches) {
    assertThat(EventSources.matches(pattern, "sched_switch")).isEqualTo(matches);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cpu-cycles                       | 0 | 0x0         | 0x0
          branch-misses:u                  | 0 | 0x5         | 0x0
          cs                               | 1 | 0x3         | 0x0
          LLC-load-misses                  | 3 | 0x10002     | 0x0
          dTLB-stores                      | 3 | 0x103       | 0x0
          l1d-prefetch-miss                | 3 | 0x10200     | 0x0
          r1a8:pp                          | 4 | 0x1a8       | 0x0
          cpu/r1a8/                        | 4 | 0x1a8       | 0x0
          cpu/event=0x2c0,umask=3,inv/k    | 4 | 0x2008003c0 | 0x0
          cpu/mem-loads,ldlat=30/P         | 4 | 0x1cd       | 0x1e
          mem-loads:u                      | 4 | 0x1cd       | 0x3
          cpu/open,umask=2/                | 4 | 0x201       | 0x0
          cpu/instructions/                | 0 | 0x1         | 0x0
          sched:sched_switch/max-stack=2/  | 2 | 0x12c       | 0x0
          mem:0x1000/8:w:u                 | 5 | 0x0         | 0x1000
          mem:4096/2/period=5/             | 5 | 0x0         | 0x1000
          """)
  void anEventBecomesItsTypeAndConfig(String text, long type, String config, String config1) {
    List<EventSpec> specs = parse("plain", text);
    assertThat(specs).extracting(spec -> spec.name).containsExactly(text);
    assertThat(specs.getFirst().attr)
        .extracting(a -> a.get(Field.TYPE), a -> a.get(Field.CONFIG), a -> a.get(Field.CONFIG1))
        .containsExactly(type, Long.decode(config), Long.decode(config1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cycels               | no such event
          sched:nothing        | no such event
          cycles,,cs           | no such event
          cycles:z             | unknown modifier 'z'
          cycles:pppp          | three times at most
          cpu/umask=256/       | umask can be 0xff at most
          cpu/colour=1/        | unknown term 'colour'; there are event
          cpu/open/            | needs a value for the term umask
          cpu/event=1          | must end with a slash
          cs/max-stack=0/      | from 1 to 65535
          cs/period=x/         | must be a number
          cs/call-graph=lsd/   | unknown call graph
          {cs,faults           | a group reads
          {}                   | no such event
          mem:                 | must be a number
          cs/max-branches=4/   | needs -b, or a branch_type
          cs/call-graph=fp,stack-size=8/ | needs call-graph=dwarf
          """)
  void aFaultIsNamed(String text, String message) {
    assertThatThrownBy(() -> plan("plain", text))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(message);
  }

  @Test
  void listsGroupsAndPatternsExpand() {
    List<EventSpec> specs =
        parse(
            "plain", "{cycles,cpu/event=1,name='a,b/c'/k}:u,mem:8/4,sched:sched_*:k,imc/event=4/");
    assertThat(specs)
        .extracting(spec -> spec.name)
        .containsExactly(
            "cycles",
            "a,b/c",
            "mem:8/4",
            "sched:sched_switch:k",
            "sched:sched_waking:k",
            "uncore_imc_0/event=4/",
            "uncore_imc_1/event=4/");
    assertThat(specs.get(1).leader).isSameAs(specs.get(0));
    assertThat(specs.subList(0, 4))
        .extracting(
            spec -> spec.attr.get(Field.EXCLUDE_USER) + "" + spec.attr.get(Field.EXCLUDE_KERNEL))
        .containsExactly("01", "00", "00", "10");
  }

  @Test
  void theAttributeGrowsOnlyForAFieldInUse() {
    assertThat(parse("plain", "cpu/filter=0/,cpu/filter=1/"))
        .extracting(spec -> spec.attr.get(Field.SIZE))
        .containsExactly(128L, 136L);
  }

  @Test
  void aHybridProcessorGetsAGroupForEachKindOfCore() {
    List<PlannedEvent> events = plan("hybrid", "{cycles,instructions}");
    assertThat(events)
        .extracting(PlannedEvent::name)
        .containsExactly(
            "cpu_atom/cycles/",
            "cpu_atom/instructions/",
            "cpu_core/cycles/",
            "cpu_core/instructions/",
            "dummy:u");
    assertThat(events).extracting(PlannedEvent::leader).containsExactly(0, 0, 2, 2, 4);
    assertThat(events)
        .extracting(event -> event.runsOn(5))
        .containsExactly(true, true, false, false, true);
    assertThat(events.get(1).kernelAttr().get(Field.CONFIG)).isEqualTo(10L << 32 | 1);
    assertThat(events.getLast().role()).isEqualTo(Role.TRACKING);
    assertThat(events)
        .extracting(event -> event.kernelAttr().has(Field.MMAP2))
        .containsExactly(false, false, false, false, true);
  }

  @Test
  void eventsWithBranchesAskTheKernelForTheDeepest() {
    List<PlannedEvent> events =
        plan(
            "plain",
            "cycles/branch_type=any,max-stack=4/",
            "branches/branch_type=u,max-branches=16/");
    assertThat(events).extracting(PlannedEvent::branchDepth).containsExactly(4, 16);
    assertThat(events).allMatch(event -> event.kernelAttr().get(Field.SAMPLE_MAX_STACK) == 16);
    assertThat(events)
        .extracting(event -> event.kernelAttr().get(Field.BRANCH_SAMPLE_TYPE))
        .containsExactly(8L, 8L);
  }
}
