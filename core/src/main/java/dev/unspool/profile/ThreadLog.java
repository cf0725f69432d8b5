package dev.unspool.profile;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.unspool.process.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what a recording tells of its threads, in order of time, whichever samples are chosen.
 * {@link ThreadStates} is made from it. A time of 0 or less is no time.
 */
public final class ThreadLog {
  /** What a sample is taken to stand for if neither its event nor its rate tells. */
  public static final long USUAL_TICK = 1_000_000;

  static final long NEVER = -1;

  /** A program that a process began at some time. */
  private record Exec(int pid, long time) {}

  /** One thread, from its fork to its exit. */
  static final class Entry {
    final List<ThreadStates.Name> names = new ArrayList<>();

    /** What its samples stand for. */
    final Intervals ran = new Intervals();

    /** Its known times off the CPU. */
    final Intervals off = new Intervals();

    @Nullable Entry parent;
    Entry leader = this;
    long start = NEVER;
    long end = NEVER;
    long unsampled;
    long lastExec = NEVER;
    boolean hasSwitched;

    /** Since when it is off the CPU, and why, if its last switch took it off. */
    long offSince = NEVER;

    ThreadState offState = ThreadState.NOT_RUNNING;

    Task task() {
      return names.getLast().task();
    }

    /** False for a thread that was only named, as all are when a whole machine is recorded. */
    boolean isSeen() {
      return start != NEVER || end != NEVER || hasSwitched || ran.size() + off.size() > 0;
    }
  }

  final List<Entry> entries = new ArrayList<>();
  private final IntObjectHashMap<Entry> byId = new IntObjectHashMap<>();
  private final Map<Exec, String> commandLines = new HashMap<>();
  long first = Long.MAX_VALUE;
  long last;

  /** The most time that one sample has stood for; 0 without any. */
  long tick;

  boolean hasSwitches;
  boolean hasWaits;
  boolean missesWaits;
  Predicate<Task> isChosen = _ -> true;
  long chosenFrom;
  long chosenTo = Long.MAX_VALUE;

  /** The little that samples alone can tell, for an input that has no other records. */
  static ThreadLog ofSamples(Profile profile) {
    ThreadLog log = new ThreadLog();
    Timeline timeline = profile.timeline();
    for (int i = 0; i < timeline.size(); i++) {
      Profile.Labels labels = profile.labels(timeline.row(i));
      if (labels.metric().isOffCpu()) {
        log.waited(labels.task(), timeline.start(i), timeline.end(i), ThreadState.NOT_RUNNING);
      } else if (timeline.start(i) == timeline.end(i)) {
        long nanos = labels.metric().isTime() ? timeline.period(i) : USUAL_TICK;
        log.ran(labels.task(), timeline.end(i), nanos);
      }
    }
    return log;
  }

  /** Only these threads and this time are to be shown. */
  public void choose(Predicate<Task> threads, long from, long to) {
    isChosen = threads;
    chosenFrom = from;
    chosenTo = to;
  }

  public void forked(Task child, int parentTid, long time) {
    Entry parent = byId.get(parentTid);
    Entry former = byId.remove(child.tid());
    if (former != null && former.end == NEVER && time > 0) {
      former.end = time; // its exit was lost
    }
    Entry entry = entryOf(child, time);
    entry.parent = parent;
    entry.start = time > 0 ? time : NEVER;
  }

  public void named(Task task, long time) {
    var _ = entryOf(task, time);
  }

  /** The thread's process begins another program. */
  public void executed(Task task, long time) {
    boolean isNew = !byId.containsKey(task.tid());
    Entry entry = entryOf(task, time);
    if (isNew && time > 0) {
      entry.start = time; // a command is recorded from its exec on
    } else if (entry.end != NEVER) { // another of its threads did it, and takes the leader's id
      for (Entry other : entries) {
        other.end = other.leader.equals(entry) && other.end == NEVER ? time : other.end;
      }
      entry.end = NEVER;
    }
    entry.lastExec = time;
  }

  /** That of the exec at this time. It may be told before that exec is. */
  public void commandLine(int pid, long time, String text) {
    commandLines.put(new Exec(pid, time), text);
  }

  String commandLineOf(Entry entry) {
    return commandLines.isEmpty()
        ? ""
        : commandLines.getOrDefault(new Exec(entry.task().pid(), entry.lastExec), "");
  }

  public void exited(Task task, long time) {
    entryOf(task, time).end = time > 0 ? time : NEVER;
  }

  /** A sample, which stands for the {@code nanos} before it. */
  public void ran(Task task, long time, long nanos) {
    Intervals ran = entryOf(task, time).ran;
    if (time > 0) {
      long start = Math.max(0, time - nanos);
      long previous = ran.size() == 0 ? NEVER : ran.end(ran.size() - 1);
      boolean continues = previous != NEVER && start - previous < nanos / 4; // timers jitter
      ran.add(continues ? previous : start, time, ThreadState.RUNNING);
      tick = Math.max(tick, nanos);
    }
  }

  /** Time on a CPU that no sample stands for. Once the thread is gone, it may be any other's. */
  public void ranUnsampled(Task task, long time, long nanos) {
    Entry entry = entryOf(task, time);
    entry.unsampled += entry.end == NEVER ? nanos : 0;
  }

  /** A wait, or a part of one. Switches tell the same and more, where they were recorded too. */
  public void waited(Task task, long start, long end, ThreadState state) {
    Entry entry = entryOf(task, end);
    hasWaits = true;
    if (!entry.hasSwitched && start > 0) {
      first = Math.min(first, start);
      entry.off.add(start, end, state);
    }
  }

  /** Waits were only looked for now and then, so a thread need not have run between two. */
  public void missWaits() {
    missesWaits = true;
  }

  /** The thread gets a CPU if {@code state} is running, and else leaves it. */
  public void switched(Task task, long time, ThreadState state) {
    Entry entry = entryOf(task, time);
    hasSwitches = true;
    if (state != ThreadState.RUNNING) {
      entry.offSince = time;
      entry.offState = state;
    } else if (entry.offSince != NEVER) {
      entry.off.add(entry.offSince, time, entry.offState);
      entry.offSince = NEVER;
    } else if (!entry.hasSwitched) {
      boolean isNew = entry.start != NEVER;
      entry.off.add(0, time, isNew ? ThreadState.RUNNABLE : ThreadState.NOT_RUNNING);
    }
    entry.hasSwitched = true;
  }

  /** Goes with {@link #switched}: a wait tells of its own wake-up. */
  public void woken(int tid, long time) {
    Entry entry = byId.get(tid);
    if (entry != null && entry.offSince != NEVER) {
      entry.off.add(entry.offSince, time, entry.offState);
      entry.offSince = time;
      entry.offState = ThreadState.RUNNABLE;
    }
  }

  private Entry entryOf(Task task, long time) {
    if (time > 0) {
      first = Math.min(first, time);
      last = Math.max(last, time);
    }
    Entry entry = byId.get(task.tid());
    if (entry == null || entry.task().pid() != task.pid()) {
      entry = new Entry();
      Entry leader = task.tid() == task.pid() ? null : byId.get(task.pid());
      entry.leader = leader == null ? entry : leader;
      entries.add(entry);
      byId.put(task.tid(), entry);
    }
    if (entry.names.isEmpty() || entry.task().number() != task.number()) {
      entry.names.add(new ThreadStates.Name(task, time));
    }
    return entry;
  }
}
