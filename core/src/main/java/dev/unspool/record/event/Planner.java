package dev.unspool.record.event;

import dev.unspool.base.Failure;
import dev.unspool.isa.Architectures;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.SampleType;
import dev.unspool.record.event.CallGraph.Mode;
import dev.unspool.record.event.PlannedEvent.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Fills in each event's attribute: its rate, the fields of its samples, and who tracks tasks. */
public final class Planner {

  private static final long PLAIN_FREQUENCY = 4000;
  private static final long UNWINDING_FREQUENCY = 999;
  private static final long TICK_FREQUENCY = 499;

  /** It holds 32 of the largest samples. */
  private static final long ROOMY_RING = 2 << 20;

  /**
   * How the events are opened.
   *
   * @param atExec they start when the workload does, not when we enable them
   * @param isDelayed sampling starts later than tracking
   * @param isPartial sampling covers only some CPUs or cgroups, which tasks may enter at any time
   * @param buildIds have the kernel put build ids into its mmap records
   */
  public record Opening(
      boolean inherits, boolean atExec, boolean isDelayed, boolean isPartial, boolean buildIds) {}

  private final Sampling sampling;
  private final Opening opening;
  private final EventSources sources;
  private final Consumer<String> warnings;
  private final List<EventSpec> specs = new ArrayList<>();
  private final List<Role> roles = new ArrayList<>();

  public Planner(
      Sampling sampling, Opening opening, EventSources sources, Consumer<String> warnings) {
    this.sampling = sampling;
    this.opening = opening;
    this.sources = sources;
    this.warnings = warnings;
  }

  public List<PlannedEvent> plan() {
    for (String list : sampling.events()) {
      add(list, Role.SAMPLING);
    }
    boolean steps = sampling.branches().areStepped();
    if (specs.isEmpty() && steps) {
      add("cpu-clock:u", Role.DEFAULT);
    } else if (specs.isEmpty()) {
      // Time on and off the CPU can be added up only if both are nanoseconds.
      add(sampling.offCpu() ? "cpu-clock" : "cycles:P", Role.DEFAULT);
    }
    for (EventSpec spec : specs) {
      spec.branchType = spec.namesBranchType ? spec.branchType : sampling.branches().filter();
    }
    if (sampling.offCpu()) {
      add("context-switches/period=1,name=" + Event.OFF_CPU_NAME + "/", Role.OFF_CPU);
      specs.getLast().set(Field.CONTEXT_SWITCH, 1);
    }
    EventSpec tracker = specs.getFirst();
    if (opening.isDelayed() || opening.isPartial() || tracker.cpus != null) {
      add("dummy/period=1,call-graph=no,name=dummy:u/u", Role.TRACKING);
      tracker = specs.getLast();
    }
    track(tracker);
    List<PlannedEvent> events = new ArrayList<>();
    for (EventSpec spec : specs) {
      events.add(plan(spec, roles.get(events.size())));
    }
    if (steps) {
      BranchPlanner.share(specs, sampling.branches().overhead());
    }
    BranchPlanner.deepen(specs, events);
    return events;
  }

  private void add(String list, Role role) {
    for (EventSpec spec : new EventParser(sources).parse(list)) {
      specs.add(spec);
      roles.add(role);
    }
  }

  private void track(EventSpec spec) {
    for (Field field : List.of(Field.MMAP, Field.MMAP2, Field.COMM, Field.COMM_EXEC, Field.TASK)) {
      spec.set(field, 1);
    }
    spec.set(Field.KSYMBOL, 1);
    spec.set(Field.BUILD_ID, opening.buildIds() ? 1 : 0);
    spec.set(Field.MMAP_DATA, (sampling.fields() & SampleType.ADDR) != 0 ? 1 : 0);
  }

  private PlannedEvent plan(EventSpec spec, Role role) {
    EventSpec leader = spec.leader == null ? spec : spec.leader;
    // The members of a group that is read take no samples; readers give them the leader's.
    boolean isOnlyRead = spec.leader != null && leader.readsCounters;
    if (isOnlyRead && (spec.maxStack > 0 || spec.stackSize > 0 || spec.callGraph != null)) {
      throw new Failure(
          "event '"
              + spec.name
              + "': in a group with :S only the leader takes stacks; give it the term");
    }
    CallGraph graph = callGraphOf(isOnlyRead ? leader : spec);
    long fields = SampleType.IP | SampleType.TID | SampleType.TIME | sampling.fields();
    fields |= specs.size() > 1 ? SampleType.IDENTIFIER : 0;
    fields |= role == Role.OFF_CPU ? SampleType.PERIOD : 0;
    fields |= spec.tracepoint != null ? SampleType.RAW | SampleType.CPU | SampleType.PERIOD : 0;
    fields |= isOnlyRead ? 0 : setRate(spec, graph);
    fields |= BranchPlanner.setBranches(spec, graph, sampling.branches().areStepped());
    fields |= setStacks(spec, graph) | setReading(spec, leader);
    spec.set(Field.SAMPLE_TYPE, isOnlyRead ? leader.attr.get(Field.SAMPLE_TYPE) : fields);
    spec.set(Field.SAMPLE_ID_ALL, 1);
    spec.set(Field.INHERIT, opening.inherits() ? 1 : 0);
    if (!spec.hasLevels || !spec.attr.has(Field.EXCLUDE_USER) || spec.attr.has(Field.PRECISE_IP)) {
      spec.set(Field.EXCLUDE_GUEST, 1);
    }
    if (spec.leader == null) {
      boolean waits = opening.isDelayed() && role != Role.TRACKING;
      spec.set(Field.DISABLED, 1);
      spec.set(Field.ENABLE_ON_EXEC, opening.atExec() && !waits ? 1 : 0);
    }
    // The kernel's default clock cannot be read, and we relate records to the times of files.
    spec.set(Field.USE_CLOCKID, 1);
    spec.set(Field.CLOCKID, sampling.clock());
    boolean unwinds = graph.mode() == Mode.DWARF && !sampling.keepsStacks();
    return new PlannedEvent(spec, role, specs.indexOf(leader), graph.depth(), unwinds);
  }

  /**
   * A depth never changes how stacks are taken. It only asks for some where there would be none.
   */
  private CallGraph callGraphOf(EventSpec spec) {
    CallGraph common = sampling.callGraph();
    boolean impliesStacks = spec.stackSize > 0 || (spec.maxStack > 0 && spec.branchType == 0);
    Mode mode = common.mode() == Mode.NONE && impliesStacks ? Mode.DWARF : common.mode();
    mode = spec.callGraph == null ? mode : spec.callGraph;
    if (spec.stackSize > 0 && mode != Mode.DWARF) {
      throw new Failure("event '" + spec.name + "': stack-size needs call-graph=dwarf");
    }
    int depth = spec.maxStack > 0 ? spec.maxStack : mode == common.mode() ? common.depth() : 0;
    int dump = spec.stackSize > 0 ? spec.stackSize : common.dumpFor(depth, usualDump(spec));
    return new CallGraph(mode, dump, depth);
  }

  /**
   * The kernel copies only the stack that there is, so the largest dump costs a shallow stack no
   * time. But each sample takes that much room in a ring.
   */
  private int usualDump(EventSpec spec) {
    long type = spec.attr.get(Field.TYPE);
    long frequency = spec.frequency > 0 ? spec.frequency : sampling.frequency();
    long period = spec.period > 0 ? spec.period : sampling.period();
    boolean isFrequent =
        frequency > 2 * UNWINDING_FREQUENCY
            || (period > 0 && period < 1_000_000_000 / (2 * UNWINDING_FREQUENCY))
            || (frequency == 0 && (type == Event.TRACEPOINT || type == Event.BREAKPOINT));
    return isFrequent || Access.lockableBytesPerCpu() < ROOMY_RING
        ? CallGraph.MODEST_DUMP
        : CallGraph.MAX_DUMP;
  }

  private long setRate(EventSpec spec, CallGraph graph) {
    boolean hasOwn = spec.period > 0 || spec.frequency > 0;
    long period = hasOwn ? spec.period : sampling.period();
    long frequency = hasOwn ? spec.frequency : sampling.frequency();
    long type = spec.attr.get(Field.TYPE);
    if (period == 0 && frequency == 0 && (type == Event.TRACEPOINT || type == Event.BREAKPOINT)) {
      period = 1;
    }
    if (period > 0) {
      spec.set(Field.SAMPLE_PERIOD, period);
      return 0;
    }
    long usual = graph.mode() == Mode.DWARF ? UNWINDING_FREQUENCY : PLAIN_FREQUENCY;
    usual = spec.branchType != 0 && sampling.branches().areStepped() ? TICK_FREQUENCY : usual;
    long limit = Proc.sysctl("perf_event_max_sample_rate", Integer.MAX_VALUE);
    if (frequency > limit && frequency != Sampling.HIGHEST_FREQUENCY) {
      warnings.accept(
          spec.name
              + " is sampled at "
              + limit
              + " Hz, not "
              + frequency
              + "; kernel.perf_event_max_sample_rate allows no more");
    }
    spec.hasUsualRate = frequency == 0;
    spec.set(Field.FREQ, 1);
    spec.set(Field.SAMPLE_PERIOD, Math.min(frequency == 0 ? usual : frequency, limit));
    return SampleType.PERIOD;
  }

  private static long setStacks(EventSpec spec, CallGraph graph) {
    if (graph.mode() == Mode.NONE) {
      return 0;
    }
    // Newer kernels refuse an ordinary user any chain without this, even of user code alone.
    spec.set(Field.EXCLUDE_CALLCHAIN_KERNEL, spec.attr.get(Field.EXCLUDE_KERNEL));
    if (graph.mode() != Mode.DWARF) {
      spec.set(Field.SAMPLE_MAX_STACK, graph.depth());
      return SampleType.CALLCHAIN;
    }
    spec.set(Field.SAMPLE_MAX_STACK, graph.depth() <= kernelDepth() ? graph.depth() : 0);
    spec.set(Field.EXCLUDE_CALLCHAIN_USER, 1);
    spec.set(Field.SAMPLE_REGS_USER, Architectures.host().sampledRegisters());
    spec.set(Field.SAMPLE_STACK_USER, (graph.dumpSize() + 7) & ~7);
    return SampleType.CALLCHAIN | SampleType.REGS_USER | SampleType.STACK_USER;
  }

  /** The deepest chain that the kernel will walk. */
  public static long kernelDepth() {
    return Proc.sysctl("perf_event_max_stack", 127);
  }

  private long setReading(EventSpec spec, EventSpec leader) {
    boolean hasMembers = false;
    for (EventSpec other : specs) {
      hasMembers |= leader.equals(other.leader);
    }
    long group = leader.readsCounters && hasMembers ? PlannedEvent.READ_GROUP : 0;
    spec.set(Field.READ_FORMAT, PlannedEvent.READ_ID | PlannedEvent.READ_LOST | group);
    return spec.readsCounters ? SampleType.READ : 0;
  }
}
