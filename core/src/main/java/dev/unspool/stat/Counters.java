package dev.unspool.stat;

import dev.unspool.base.Failure;
import dev.unspool.linux.Descriptor;
import dev.unspool.linux.PerfEvent;
import dev.unspool.linux.SystemError;
import dev.unspool.linux.TaskFollower;
import dev.unspool.perfdata.Attr;
import dev.unspool.record.capture.Cgroups;
import dev.unspool.record.capture.Refusals;
import dev.unspool.record.capture.Target;
import dev.unspool.record.event.PlannedEvent;
import dev.unspool.stat.StatSettings.Flag;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The open counters of one run. Threads may share it. */
final class Counters implements TaskFollower.Listener, AutoCloseable {
  /** The kernel's ways of saying that this machine has no such event. */
  private static final List<Integer> UNSUPPORTED =
      List.of(
          SystemError.ENOENT,
          SystemError.ENXIO,
          SystemError.ENODEV,
          SystemError.EINVAL,
          SystemError.EOPNOTSUPP);

  private final StatSettings settings;
  private final Consumer<String> warnings;

  /** The events once for each cgroup, so a leader's index counts from the start of its list. */
  private final List<List<Counter>> lists = new ArrayList<>();

  private final List<Counter> all = new ArrayList<>();
  private final List<Integer> threads;
  private boolean isOn;

  /** {@code threads} are none for a target of CPUs. */
  Counters(
      StatSettings settings,
      List<PlannedEvent> events,
      List<Integer> threads,
      Consumer<String> warnings) {
    this.settings = settings;
    this.threads = threads;
    this.warnings = warnings;
    for (String each : settings.eachCgroup().isEmpty() ? List.of("") : settings.eachCgroup()) {
      List<Counter> list = new ArrayList<>();
      for (PlannedEvent event : events) {
        String own =
            settings.target() instanceof Target.Cpus cpus ? cpus.cgroupOf(list.size()) : "";
        list.add(new Counter(event, each.isEmpty() ? own : each));
      }
      lists.add(list);
      all.addAll(list);
    }
    try {
      openAll();
    } catch (Failure failure) {
      close();
      throw failure;
    }
  }

  private void openAll() {
    boolean isOfCpus = settings.target() instanceof Target.Cpus;
    BitSet cpus = settings.target().cpus();
    for (List<Counter> list : lists) {
      for (int tid : threads) {
        open(list, event -> !event.isUncore(), tid, PerfEvent.ANY_CPU);
      }
      for (int next = cpus.nextSetBit(0); next >= 0; next = cpus.nextSetBit(next + 1)) {
        int cpu = next;
        open(
            list,
            event -> (isOfCpus || event.isUncore()) && event.runsOn(cpu),
            PerfEvent.EVERY_THREAD,
            cpu);
      }
    }
  }

  private void open(List<Counter> list, Predicate<PlannedEvent> isWanted, int tid, int cpu) {
    boolean isPlaced =
        tid != PerfEvent.EVERY_THREAD || settings.aggregation() != Aggregation.THREAD;
    String place = isPlaced ? settings.aggregation().placeOf(tid, cpu) : "all";
    @Nullable PerfEvent[] leaders = new PerfEvent[list.size()];
    for (Counter counter : list) {
      if (!isWanted.test(counter.event)) {
        continue;
      }
      int group = counter.event.leader();
      try {
        List<PerfEvent> opened = open(counter, tid, cpu, leaders[group]);
        counter.add(opened, tid, place);
        if (leaders[group] == null && !opened.isEmpty()) {
          leaders[group] = opened.getFirst();
        }
      } catch (SystemError error) {
        refuse(counter, error);
      }
    }
  }

  private void refuse(Counter counter, SystemError error) {
    if (error.errno() != SystemError.ESRCH) { // a thread may end at any time
      throw Refusals.ofEvent(counter.event, settings.target(), error);
    }
  }

  private List<PerfEvent> open(Counter counter, int tid, int cpu, @Nullable PerfEvent leader)
      throws SystemError {
    try (Descriptor cgroup = counter.cgroup.isEmpty() ? null : Cgroups.open(counter.cgroup)) {
      return counter.event.open(
          cgroup == null ? tid : cgroup.number(), cgroup != null, cpu, leader);
    } catch (SystemError error) {
      if (!UNSUPPORTED.contains(error.errno()) || counter.event.isProbe()) {
        throw error;
      }
      List<PerfEvent> alone = leader == null ? List.of() : open(counter, tid, cpu, null);
      if (!alone.isEmpty()) {
        warnings.accept(
            counter.event.name() + " does not fit into its group, and is counted alone");
      } else if (settings.has(Flag.VERBOSE)) {
        warnings.accept(counter.event.name() + " is not supported: " + error.getMessage());
      }
      return alone;
    }
  }

  List<Integer> threads() {
    return threads;
  }

  /** Enables those that no exec will. */
  synchronized void start() {
    isOn = true;
    for (Counter counter : all.reversed()) {
      if (!counter.event.kernelAttr().has(Attr.Field.ENABLE_ON_EXEC)) {
        counter.setEnabled(true);
      }
    }
  }

  /**
   * Those of one name, or with "" all. False if there is none. A group runs while its leader does.
   */
  synchronized boolean setEnabled(String name, boolean enabled) {
    boolean isKnown = name.isEmpty();
    isOn = name.isEmpty() ? enabled : isOn;
    for (Counter counter : enabled ? all.reversed() : all) {
      if (name.isEmpty()
          || name.equals(counter.event.name())
          || name.equals(counter.event.spelling())) {
        counter.setEnabled(enabled);
        isKnown = true;
      }
    }
    return isKnown;
  }

  @Override
  public synchronized void started(int tid) {
    for (Counter counter : all) {
      try {
        if (counter.event.isProbe()) {
          List<PerfEvent> opened = counter.event.openFollowing(tid);
          counter.add(opened, tid, settings.aggregation().placeOf(tid, PerfEvent.ANY_CPU));
          opened.forEach(instance -> instance.setEnabled(isOn));
        }
      } catch (SystemError error) {
        refuse(counter, error);
      }
    }
  }

  @Override
  public synchronized void ended(int tid) {
    for (Counter counter : all) {
      if (counter.event.isProbe()) {
        counter.retire(tid);
      }
    }
  }

  /** The rows of the interval that ends now, which took so long. */
  synchronized List<CountRow> interval(Timing timing) {
    List<CountRow> rows = rows(timing, false);
    all.forEach(Counter::beginInterval);
    return rows;
  }

  synchronized List<CountRow> total(Timing timing) {
    return rows(timing, true);
  }

  private List<CountRow> rows(Timing timing, boolean isTotal) {
    for (Counter counter : all) {
      counter.read();
    }
    return new RowMaker(settings, timing, isTotal).rowsOf(all);
  }

  @Override
  public synchronized void close() {
    for (Counter counter : all) {
      counter.close();
    }
  }
}
