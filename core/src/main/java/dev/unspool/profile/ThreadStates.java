package dev.unspool.profile;

import static dev.unspool.profile.ThreadLog.NEVER;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.unspool.process.Task;
import dev.unspool.profile.ThreadLog.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The life of each thread, and when it was in which {@link ThreadState}.
 *
 * <p>The states are exact where the recording has waits ({@code --off-cpu}) or switches ({@code
 * --latency}). Otherwise they are {@linkplain #isEstimated estimated}: a sample stands for one
 * period of running before it, and the rest of a life is {@link ThreadState#NOT_RUNNING}.
 *
 * <p>A choice of threads leaves only their lives, and a choice of time cuts all to {@link #start}
 * and {@link #end}. A choice of events or stacks changes nothing here. The samples themselves are
 * in the profile's {@link Timeline}, and {@link #lifeOf} takes the task of a row to its thread.
 */
public final class ThreadStates {
  /** No thread runs for so long, or for so many periods, without a sample. */
  private static final long LONGEST_SILENCE = 50_000_000;

  private static final int MOST_SILENT_TICKS = 10;

  /** The longest wait for a CPU that is inferred from samples. */
  private static final long LONGEST_PREEMPTION = 100_000_000;

  /** A thread that has rivals for its CPU keeps it no longer than this. */
  private static final long LONGEST_SLICE = 12_000_000;

  // With less than this share of a CPU around a gap, a thread is taken to have slept in it. The
  // lower one holds where all threads together got little, as on a loaded machine.
  private static final double USUAL_SHARE = 1.0 / 8;
  private static final double LOWEST_SHARE = 1.0 / 32;

  /** A thread goes by the name of {@code task} from a time on, which is 0 if it always did. */
  public record Name(Task task, long since) {}

  /** One thread. An id that the kernel has used twice has two lives. */
  public final class Life {
    private final Entry entry;
    private final long start;
    private final long end;
    private final Intervals intervals = new Intervals();
    private Life process = this;
    private @Nullable Life parent;
    private @Nullable Intervals busy;

    private Life(Entry entry, long start, long end) {
      this.entry = entry;
      this.start = start;
      this.end = end;
    }

    /** Under its last name. */
    public Task task() {
      return entry.task();
    }

    /** In order of time. The first of a forked thread is its parent's. */
    public List<Name> names() {
      return List.copyOf(entry.names);
    }

    /** The main thread of its process, which may be itself; or else the first that is shown. */
    public Life process() {
      return process;
    }

    /** The thread that started it, if that is shown. */
    public @Nullable Life parent() {
      return parent;
    }

    /** Of the last program that it began. Empty unless command lines were recorded. */
    public String commandLine() {
      return log.commandLineOf(entry);
    }

    /** Its fork, or the start of what is shown. */
    public long start() {
      return start;
    }

    /** Its exit, or the end of what is shown. */
    public long end() {
      return end;
    }

    /** They cover its life without a gap, and neighbours differ in their states. */
    public Intervals intervals() {
      return intervals;
    }

    /**
     * When it had work: it ran, or waited for a CPU. All these intervals count as running. Samples
     * show no such wait, so where states are estimated, a gap between short turns on a CPU is taken
     * for one. Otherwise every thread would look idle on a loaded machine.
     */
    public Intervals busy() {
      if (busy == null) {
        busy = new Intervals();
        for (int i = 0; i < intervals.size(); i++) {
          ThreadState state = intervals.state(i);
          if (state == ThreadState.RUNNING || state == ThreadState.RUNNABLE || isPreemption(i)) {
            busy.add(intervals.start(i), intervals.end(i), ThreadState.RUNNING);
          }
        }
      }
      return busy;
    }

    private boolean isPreemption(int gap) {
      if (!isEstimated()
          || intervals.state(gap) != ThreadState.NOT_RUNNING
          || lengthOf(gap) > LONGEST_PREEMPTION
          || Math.min(lengthOf(gap), Math.max(lengthOf(gap - 1), lengthOf(gap + 1)))
              > LONGEST_SLICE) {
        return false;
      }
      long from = Math.max(start, intervals.start(gap) - LONGEST_PREEMPTION);
      long to = Math.min(end, intervals.end(gap) + LONGEST_PREEMPTION);
      return (double) intervals.timeIn(ThreadState.RUNNING, from, to)
          > leastShare * (double) (to - from);
    }

    private long lengthOf(int interval) {
      boolean exists = interval >= 0 && interval < intervals.size();
      return exists ? intervals.end(interval) - intervals.start(interval) : 0;
    }

    /** Time on a CPU that estimated intervals lack, since no sample tells when it was. */
    public long unsampledNanos() {
      return isEstimated() ? Math.min(entry.unsampled, end - start) : 0;
    }
  }

  private final ThreadLog log;
  private final long start;
  private final long end;
  private final double leastShare;
  private final List<Life> lives = new ArrayList<>();
  private final IntObjectHashMap<Life> byTask = new IntObjectHashMap<>();

  ThreadStates(ThreadLog log) {
    this.log = log;
    end = Math.min(log.last, log.chosenTo);
    start = Math.min(end, Math.max(log.first, log.chosenFrom));
    Map<Entry, Life> shown = new HashMap<>();
    Map<Object, Life> processes = new HashMap<>();
    for (Entry entry : log.entries) {
      long from = Math.max(start, entry.start);
      long to = entry.end == NEVER ? end : Math.min(end, entry.end);
      if (entry.isSeen() && entry.task().tid() != 0 && from <= to && isChosen(entry)) {
        Life life = new Life(entry, from, to);
        boolean knowsLeader = entry.leader.task().tid() == entry.task().pid();
        life.process =
            processes.computeIfAbsent(knowsLeader ? entry.leader : entry.task().pid(), _ -> life);
        life.parent = shown.get(entry.parent);
        fill(life);
        lives.add(life);
        shown.put(entry, life);
        entry.names.forEach(name -> byTask.put(name.task().number(), life));
      }
    }
    double cpus = 0;
    for (Life life : lives) {
      cpus += (double) life.intervals.timeIn(ThreadState.RUNNING, start, end);
    }
    cpus /= (double) Math.max(1, end - start);
    leastShare = Math.clamp(cpus * USUAL_SHARE, LOWEST_SHARE, USUAL_SHARE);
  }

  /** It has no threads unless the aggregate was read with its timeline, and has times. */
  public static ThreadStates of(Aggregate aggregate) {
    ThreadLog log = aggregate.profile().timeline().threads();
    return new ThreadStates(log != null ? log : ThreadLog.ofSamples(aggregate.profile()));
  }

  /** In nanoseconds, on the clock of the {@link Timeline}. */
  public long start() {
    return start;
  }

  public long end() {
    return end;
  }

  /** Whether running is only inferred from samples. */
  public boolean isEstimated() {
    return !log.hasSwitches && (!log.hasWaits || log.missesWaits);
  }

  /** In the order in which they were met, so each comes after its parent and its process. */
  public List<Life> threads() {
    return List.copyOf(lives);
  }

  /** Null for the idle task, and for a thread that is not shown. */
  public @Nullable Life lifeOf(Task task) {
    return byTask.get(task.number());
  }

  private boolean isChosen(Entry entry) {
    for (Name name : entry.names) {
      if (log.isChosen.test(name.task())) {
        return true;
      }
    }
    return false;
  }

  private void fill(Life life) {
    Entry entry = life.entry;
    Intervals off = entry.off;
    long at = life.start;
    for (int i = off.firstAfter(at); i < off.size() && off.start(i) < life.end; i++) {
      fillBetweenWaits(life, at, off.start(i));
      at = Math.min(life.end, off.end(i));
      life.intervals.add(Math.max(life.start, off.start(i)), at, off.state(i));
    }
    long lastSwitch = entry.offSince == NEVER ? life.end : Math.clamp(entry.offSince, at, life.end);
    fillBetweenWaits(life, at, lastSwitch);
    life.intervals.add(lastSwitch, life.end, entry.offState);
  }

  /**
   * Between two waits a thread runs. But a wait can be missing: it was lost, recording was paused,
   * or it ends in the next file. So a long time without samples is not taken for running.
   */
  private void fillBetweenWaits(Life life, long from, long to) {
    Entry entry = life.entry;
    boolean isCertain = entry.hasSwitched || (!isEstimated() && entry.unsampled > 0);
    long longest = Math.max(LONGEST_SILENCE, MOST_SILENT_TICKS * log.tick);
    Intervals ran = entry.ran;
    long at = from;
    for (int i = ran.firstAfter(from); at < to; i++) {
      long next = i < ran.size() ? Math.clamp(ran.start(i), at, to) : to;
      ThreadState silent =
          isEstimated()
              ? ThreadState.NOT_RUNNING
              : isCertain || next - at < longest ? ThreadState.RUNNING : ThreadState.UNKNOWN;
      life.intervals.add(at, next, silent);
      at = next < to ? Math.min(to, ran.end(i)) : to;
      life.intervals.add(next, at, ThreadState.RUNNING);
    }
  }
}
