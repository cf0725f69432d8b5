package dev.unspool.record.event;

import dev.unspool.base.Failure;
import dev.unspool.isa.HostArchitecture;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.SampleType;
import dev.unspool.perfdata.Wakeups;
import dev.unspool.record.event.CallGraph.Mode;
import dev.unspool.record.event.PlannedEvent.Role;
import dev.unspool.record.event.Planner.Opening.Way;
import dev.unspool.record.event.Sampling.Flag;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Fills in each event's attribute: its rate, the fields of its samples, and who tracks tasks. */
public final class Planner {

  private static final long PLAIN_FREQUENCY = 4000;
  private static final long UNWINDING_FREQUENCY = 999;
  private static final long STEPPING_FREQUENCY = 499;

  /** It holds 32 of the largest samples. */
  private static final long ROOMY_RING = 2 << 20;

  /** How the events are opened, and on which CPUs they sample. */
  public record Opening(Set<Way> ways, BitSet cpus) {
    public enum Way {
      INHERITED,
      /** They start when the workload does, not when we enable them. */
      AT_EXEC,
      /** Sampling starts later than tracking. */
      DELAYED,
      /** Sampling covers only some CPUs or cgroups, which tasks may enter at any time. */
      PARTIAL,
      /** The kernel puts build ids into its mmap records. */
      WITH_BUILD_IDS,
      /** Waits may come with the wake-ups that end them. */
      WITH_WAKERS
    }

    boolean is(Way way) {
      return ways.contains(way);
    }
  }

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
    for (EventSelector selector : sampling.events()) {
      if (!selector.isTrigger()) {
        add(selector, Role.SAMPLING);
      }
    }
    if (specs.isEmpty()) {
      add(defaultEvent(), Role.DEFAULT);
    }
    EventSpec.keepOn(opening.cpus(), specs, warnings);
    roles.subList(specs.size(), roles.size()).clear(); // they are all alike so far
    for (EventSelector selector : sampling.events()) {
      if (selector.isTrigger()) {
        add(selector, Role.TRIGGER);
      }
    }
    for (EventSpec spec : specs) {
      if (sampling.has(Flag.ALL_USER) || sampling.has(Flag.ALL_KERNEL)) {
        spec.confineTo(sampling.has(Flag.ALL_USER) ? "u" : "k");
      }
      spec.branchType = spec.namesBranchType ? spec.branchType : sampling.branches().filter();
    }
    if (sampling.offCpu()) {
      add("context-switches/period=1,name=" + Event.OFF_CPU_NAME + "/", Role.OFF_CPU);
      specs.getLast().set(Field.CONTEXT_SWITCH, 1);
      Wakeups wakeups = opening.is(Way.WITH_WAKERS) ? sources.wakeups() : null;
      if (wakeups != null) {
        add(Wakeups.TRACEPOINT + "/period=1,name=" + Event.WAKEUP_NAME + "/", Role.WAKEUPS);
        specs.getLast().wakeups = wakeups;
      }
    }
    EventSpec tracker = specs.getFirst();
    if (opening.is(Way.DELAYED)
        || opening.is(Way.PARTIAL)
        || tracker.cpus != null
        || (opening.is(Way.INHERITED) && !isInherited(tracker))
        || tracker.probe != null) {
      add("dummy/period=1,call-graph=no,name=dummy:u/u", Role.TRACKING);
      tracker = specs.getLast();
    }
    track(tracker);
    List<PlannedEvent> events = new ArrayList<>();
    for (EventSpec spec : specs) {
      events.add(plan(spec, roles.get(events.size())));
    }
    if (sampling.branches().areStepped()) {
      BranchPlanner.share(specs, sampling.branches().overhead());
    }
    BranchPlanner.deepen(specs, events);
    return events;
  }

  private String defaultEvent() {
    if (sampling.branches().areStepped()) {
      return "cpu-clock:u";
    } else if (sampling.offCpu()) {
      return "cpu-clock"; // time on and off the CPU can be added up only if both are nanoseconds
    } else if (sampling.branches().filter() != 0 && BranchSampler.isPresent(sources)) {
      return BranchSampler.EVENT;
    }
    // A precise event's registers and stack are from a later moment than its instruction.
    return sampling.callGraph().mode() == Mode.DWARF ? "cycles" : "cycles:P";
  }

  private void add(String list, Role role) {
    add(new EventSelector(list, ""), role);
  }

  private void add(EventSelector selector, Role role) {
    for (EventSpec spec : new EventParser(sources).parse(selector)) {
      if (spec.tool != null) {
        throw new Failure("event '" + spec.name + "': only `unspool stat` measures it");
      } else if (spec.probe != null && sampling.branches().areStepped()) {
        throw new Failure("--software-branches cannot go with probes, since both need ptrace");
      } else if (spec.probe != null && spec.readsCounters) {
        throw new Failure("event '" + spec.name + "': a probe cannot have the modifier S");
      }
      specs.add(spec);
      roles.add(role);
    }
  }

  private boolean isInherited(EventSpec spec) {
    EventSpec leader = spec.leader == null ? spec : spec.leader;
    return spec.probe == null
        && (!(leader.readsCounters || spec.readsCounters) || sources.inheritsReadings());
  }

  private void track(EventSpec spec) {
    for (Field field : List.of(Field.MMAP, Field.MMAP2, Field.COMM, Field.COMM_EXEC, Field.TASK)) {
      spec.set(field, 1);
    }
    spec.set(Field.KSYMBOL, 1);
    spec.set(Field.BUILD_ID, opening.is(Way.WITH_BUILD_IDS) ? 1 : 0);
    boolean hasAddresses = (sampling.fields().types() & SampleType.ADDR) != 0;
    spec.set(Field.MMAP_DATA, hasAddresses || sampling.has(Flag.DATA_MMAP) ? 1 : 0);
    spec.set(Field.CONTEXT_SWITCH, sampling.has(Flag.SWITCH_EVENTS) ? 1 : 0);
    spec.set(Field.NAMESPACES, sampling.has(Flag.NAMESPACES) ? 1 : 0);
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
    long fields = SampleType.IP | SampleType.TID | SampleType.TIME | sampling.fields().types();
    fields |= specs.size() > 1 ? SampleType.IDENTIFIER : 0;
    fields |= role == Role.OFF_CPU ? SampleType.PERIOD : 0;
    fields |= spec.tracepoint != null ? SampleType.RAW | SampleType.CPU | SampleType.PERIOD : 0;
    if (role == Role.TRIGGER && spec.period == 0 && spec.frequency == 0) {
      spec.period = 1; // -F and -c are for the other events
    }
    fields |= isOnlyRead || sampling.has(Flag.NO_SAMPLES) ? 0 : setRate(spec, graph);
    fields |= BranchPlanner.setBranches(spec, graph, sampling.branches().areStepped());
    fields |= setStacks(spec, graph) | setReading(spec, leader);
    fields |= setRegisters(spec, graph);
    spec.set(Field.SAMPLE_TYPE, isOnlyRead ? leader.attr.get(Field.SAMPLE_TYPE) : fields);
    spec.set(Field.SAMPLE_ID_ALL, 1);
    spec.set(Field.INHERIT, opening.is(Way.INHERITED) && isInherited(spec) ? 1 : 0);
    if (opening.is(Way.INHERITED)
        && spec.probe == null
        && spec.leader == null
        && !isInherited(spec)) {
      warnings.accept(
          "before Linux 6.12 an event with :S cannot follow new threads and processes; "
              + spec.name
              + " leaves them out");
    }
    spec.excludeGuestsByDefault();
    if (spec.leader == null) {
      boolean waits = opening.is(Way.DELAYED) && role != Role.TRACKING;
      spec.set(Field.DISABLED, 1);
      spec.set(Field.ENABLE_ON_EXEC, opening.is(Way.AT_EXEC) && !waits ? 1 : 0);
    }
    // The kernel's default clock cannot be read, and we relate records to the times of files.
    spec.set(Field.USE_CLOCKID, 1);
    spec.set(Field.CLOCKID, sampling.clock());
    boolean unwinds = graph.mode() == Mode.DWARF && !sampling.has(Flag.KEEP_STACKS);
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
    boolean isKernelOnly = mode != Mode.NONE && sampling.has(Flag.KERNEL_CALLCHAINS);
    return new CallGraph(isKernelOnly ? Mode.FP : mode, dump, depth);
  }

  /**
   * The kernel copies only the stack that there is, so the largest dump costs a shallow stack no
   * time. But each sample takes that much room in a ring.
   */
  private int usualDump(EventSpec spec) {
    long frequency = spec.frequency > 0 ? spec.frequency : sampling.frequency();
    long period = spec.period > 0 ? spec.period : sampling.period();
    boolean isFrequent =
        frequency > 2 * UNWINDING_FREQUENCY
            || (period > 0 && period < 1_000_000_000 / (2 * UNWINDING_FREQUENCY))
            || (frequency == 0 && spec.isDiscrete());
    return isFrequent || Access.lockableBytesPerCpu() < ROOMY_RING
        ? CallGraph.MODEST_DUMP
        : CallGraph.MAX_DUMP;
  }

  private long setRate(EventSpec spec, CallGraph graph) {
    boolean hasOwn = spec.period > 0 || spec.frequency > 0;
    long period = hasOwn ? spec.period : sampling.period();
    long frequency = hasOwn ? spec.frequency : sampling.frequency();
    if (period == 0 && frequency == 0 && spec.isDiscrete()) {
      period = 1;
    }
    if (period == 0 && spec.branchType != 0 && BranchSampler.counts(spec, sources)) {
      period = BranchSampler.periodFor(frequency);
    }
    if (period > 0) {
      spec.set(Field.SAMPLE_PERIOD, period);
      return 0;
    }
    long usual = graph.mode() == Mode.DWARF ? UNWINDING_FREQUENCY : PLAIN_FREQUENCY;
    usual = spec.branchType != 0 && sampling.branches().areStepped() ? STEPPING_FREQUENCY : usual;
    long limit = Proc.sysctl("perf_event_max_sample_rate", Integer.MAX_VALUE);
    if (frequency > limit && frequency != Sampling.HIGHEST_FREQUENCY) {
      if (sampling.has(Flag.STRICT_FREQUENCY)) {
        throw new Failure(
            "kernel.perf_event_max_sample_rate allows " + limit + " Hz, not " + frequency);
      }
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

  private long setStacks(EventSpec spec, CallGraph graph) {
    if (graph.mode() == Mode.NONE) {
      return 0;
    }
    // Newer kernels refuse an ordinary user any chain without this, even of user code alone.
    boolean isUserOnly = spec.attr.has(Field.EXCLUDE_KERNEL) || sampling.has(Flag.USER_CALLCHAINS);
    spec.set(Field.EXCLUDE_CALLCHAIN_KERNEL, isUserOnly ? 1 : 0);
    if (graph.mode() != Mode.DWARF) {
      spec.set(Field.EXCLUDE_CALLCHAIN_USER, sampling.has(Flag.KERNEL_CALLCHAINS) ? 1 : 0);
      spec.set(Field.SAMPLE_MAX_STACK, graph.depth());
      return SampleType.CALLCHAIN;
    }
    spec.set(Field.SAMPLE_MAX_STACK, graph.depth() <= kernelDepth() ? graph.depth() : 0);
    spec.set(Field.EXCLUDE_CALLCHAIN_USER, 1);
    spec.set(Field.SAMPLE_STACK_USER, (graph.dumpSize() + 7) & ~7);
    return SampleType.CALLCHAIN | SampleType.STACK_USER;
  }

  private long setRegisters(EventSpec spec, CallGraph graph) {
    HostArchitecture host = sources.architecture();
    long user = sampling.fields().userRegisters();
    long interrupt = sampling.fields().interruptRegisters();
    if (spec.branchType != 0 && sampling.branches().areStepped()) {
      if ((user | interrupt) != 0) {
        throw new Failure("--software-branches cannot record registers; use --keep-stacks");
      }
      user = graph.mode() == Mode.DWARF ? host.sampledRegisters() : 0;
    } else if (graph.mode() == Mode.DWARF) {
      spec.optionalRegisters = host.optionalRegisters();
      user |= host.sampledRegisters() | spec.optionalRegisters;
    } else if (graph.mode() == Mode.FP && !sampling.has(Flag.KERNEL_CALLCHAINS)) {
      user |= host.chainRegisters();
    }
    spec.keepsRegisters = sampling.fields().userRegisters() != 0;
    spec.set(Field.SAMPLE_REGS_USER, user);
    spec.set(Field.SAMPLE_REGS_INTR, interrupt);
    return (user == 0 ? 0 : SampleType.REGS_USER) | (interrupt == 0 ? 0 : SampleType.REGS_INTR);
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
    long times = sampling.has(Flag.RUNNING_TIME) ? PlannedEvent.READ_TIMES : 0;
    spec.set(Field.READ_FORMAT, PlannedEvent.READ_ID | PlannedEvent.READ_LOST | group | times);
    return spec.readsCounters ? SampleType.READ : 0;
  }
}
