package dev.unspool.record.capture;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Failure;
import dev.unspool.linux.Descriptor;
import dev.unspool.linux.Host;
import dev.unspool.linux.PerfEvent;
import dev.unspool.linux.Proc;
import dev.unspool.linux.SystemError;
import dev.unspool.record.event.PlannedEvent;
import dev.unspool.record.event.PlannedEvent.Role;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The instances of a recording's events: one for each event, CPU and thread of the target. */
final class OpenEvents implements AutoCloseable {
  private final List<PlannedEvent> events;
  private final Target target;
  private final List<List<PerfEvent>> byEvent = new ArrayList<>();
  private final List<LongArrayList> ids = new ArrayList<>();
  private final Map<Integer, List<PerfEvent>> byCpu = new TreeMap<>();
  private final List<Integer> threads;

  /** A command's events are opened on the calling thread, which must then start it. */
  static OpenEvents open(List<PlannedEvent> events, Target target, Consumer<String> warnings) {
    if (target instanceof Target.Tasks tasks) {
      return tasks.attach(
          threads -> new OpenEvents(events, target, threads), OpenEvents::close, warnings);
    }
    int subject = target instanceof Target.Command command ? command.tid() : PerfEvent.EVERY_THREAD;
    return new OpenEvents(events, target, List.of(subject));
  }

  private OpenEvents(List<PlannedEvent> events, Target target, List<Integer> threads) {
    this.events = events;
    this.target = target;
    this.threads = threads;
    for (int i = 0; i < events.size(); i++) {
      byEvent.add(new ArrayList<>());
      ids.add(new LongArrayList());
    }
    BitSet online = Proc.onlineCpus();
    long files = (long) threads.size() * online.cardinality() * events.size();
    if (!Host.hasRoomForFiles(files)) {
      throw new Failure(
          "`ulimit -n` allows "
              + Host.fileLimit()
              + " open files. Beside unspool's own, the events need "
              + files
              + ": one for each event, thread and CPU.\nRaise it, or record fewer threads with -t.");
    }
    try {
      for (int thread : threads) {
        for (int cpu = online.nextSetBit(0); cpu >= 0; cpu = online.nextSetBit(cpu + 1)) {
          openAll(thread, cpu);
        }
      }
      for (int i = 0; i < events.size(); i++) {
        if (byEvent.get(i).isEmpty() && !FollowedEvents.isFollowed(events.get(i), target)) {
          throw new Failure(
              "the event "
                  + events.get(i).name()
                  + " finds no thread or CPU of the target to run on");
        }
      }
    } catch (Failure failure) {
      close();
      throw failure;
    }
  }

  private void openAll(int thread, int cpu) {
    @Nullable PerfEvent[] opened = new PerfEvent[events.size()];
    for (int i = 0; i < opened.length; i++) {
      PlannedEvent event = events.get(i);
      boolean isWanted =
          !(target instanceof Target.Cpus chosen)
              || chosen.cpus().get(cpu)
              || event.role() == Role.TRACKING;
      if (!isWanted || !event.runsOn(cpu) || FollowedEvents.isFollowed(event, target)) {
        continue;
      }
      try {
        for (PerfEvent instance : openOne(i, thread, cpu, opened[event.leader()])) {
          opened[i] = instance;
          byEvent.get(i).add(instance);
          byCpu.computeIfAbsent(cpu, _ -> new ArrayList<>()).add(instance);
          ids.get(i).add(instance.id());
        }
      } catch (SystemError error) {
        if (isNoLoss(error)) {
          return;
        }
        throw Refusals.ofEvent(event, target, error);
      }
    }
  }

  /** A thread may end at any time, and a user may have processes that forbid tracing. */
  private boolean isNoLoss(SystemError error) {
    return target instanceof Target.Tasks tasks
        && (error.errno() == SystemError.ESRCH
            || (error.errno() == SystemError.EACCES
                && tasks.user() != Target.Tasks.NO_USER
                && !byCpu.isEmpty()));
  }

  private List<PerfEvent> openOne(int index, int thread, int cpu, @Nullable PerfEvent leader)
      throws SystemError {
    try (Descriptor cgroup = cgroupOf(index)) {
      int subject = cgroup == null ? thread : cgroup.number();
      return events.get(index).open(subject, cgroup != null, cpu, leader);
    }
  }

  private @Nullable Descriptor cgroupOf(int index) {
    String name = target instanceof Target.Cpus chosen ? chosen.cgroupOf(index) : "";
    return name.isEmpty() || events.get(index).role() == Role.TRACKING ? null : Cgroups.open(name);
  }

  List<Integer> threads() {
    return threads;
  }

  long[] ids(int event) {
    return ids.get(event).toArray();
  }

  /** The instances that share a ring. */
  Collection<List<PerfEvent>> byCpu() {
    return byCpu.values();
  }

  /** Switches either the tracking event, if there is one, or all others. */
  void setEnabled(boolean tracking, boolean enabled) {
    for (int i = 0; i < events.size(); i++) {
      PlannedEvent event = events.get(i);
      if ((event.role() == Role.TRACKING) == tracking && event.leader() == i) {
        for (PerfEvent instance : byEvent.get(i)) {
          instance.setEnabled(enabled);
        }
      }
    }
  }

  /** False if it has no instances. */
  boolean setEnabled(int event, boolean enabled) {
    byEvent.get(event).forEach(instance -> instance.setEnabled(enabled));
    return !byEvent.get(event).isEmpty();
  }

  /** The instance that owns each CPU's ring. */
  Map<Integer, PerfEvent> ringOwners() {
    Map<Integer, PerfEvent> owners = new TreeMap<>();
    byCpu.forEach((cpu, instances) -> owners.put(cpu, instances.getFirst()));
    return owners;
  }

  /** The records that found no room in a ring, as far as the kernel counts them: from Linux 6.0. */
  long lost() {
    long lost = 0;
    for (int i = 0; i < events.size(); i++) {
      for (PerfEvent instance : byEvent.get(i)) {
        lost += events.get(i).lostBy(instance);
      }
    }
    return lost;
  }

  @Override
  public void close() {
    for (List<PerfEvent> instances : byEvent) {
      for (PerfEvent instance : instances) {
        instance.close();
      }
    }
  }
}
