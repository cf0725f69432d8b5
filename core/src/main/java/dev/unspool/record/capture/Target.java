package dev.unspool.record.capture;

import dev.unspool.base.Failure;
import dev.unspool.linux.PerfEvent;
import dev.unspool.linux.Proc;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;

/** Whose events are recorded. */
public sealed interface Target {
  /** Those on which it can run. */
  default BitSet cpus() {
    return Proc.onlineCpus();
  }

  /**
   * The command that the recorder starts.
   *
   * @param tid on which its events are opened: the thread that will start it, or itself
   */
  record Command(int tid) implements Target {
    public Command() {
      this(PerfEvent.THIS_THREAD);
    }
  }

  /** The threads to attach to, if it stands for some that are running already. */
  default List<Integer> runningThreads() {
    return List.of();
  }

  /**
   * Everything that runs on some CPUs.
   *
   * @param cgroups none, or one for all events, or one for each; "" stands for no cgroup
   */
  record Cpus(BitSet cpus, List<String> cgroups) implements Target {
    /** That of the event with this index, or "". */
    public String cgroupOf(int event) {
      int place = cgroups.size() == 1 ? 0 : event;
      return place < cgroups.size() ? cgroups.get(place) : "";
    }
  }

  /**
   * Tasks that are running already.
   *
   * @param user stands for all of its processes, or is {@link #NO_USER}
   */
  record Tasks(List<Integer> processes, List<Integer> threads, int user) implements Target {
    public static final int NO_USER = -1;
    private static final long LOOK_NANOS = 50_000_000;

    private static final int ATTACH_ATTEMPTS = 5;

    /**
     * Opens something on all of its threads. One that starts meanwhile may or may not inherit the
     * events. Left out it could be missed, and added it could count twice, so the only sound course
     * is to begin again.
     */
    public <T> T attach(
        Function<List<Integer>, T> open, Consumer<T> close, Consumer<String> warnings) {
      requireRunning();
      for (int attempt = 1; ; attempt++) {
        List<Integer> listed = list();
        T opened = open.apply(listed);
        if (Set.copyOf(listed).containsAll(list())) {
          return opened;
        } else if (attempt == ATTACH_ATTEMPTS) {
          warnings.accept("threads kept starting while attaching; some of those may be missing");
          return opened;
        }
        close.accept(opened);
      }
    }

    /** False once all of its threads have ended, though their parent may not have asked yet. */
    public boolean isAlive() {
      for (int tid : list()) {
        String state = Proc.status(tid, "State");
        if (!state.isEmpty() && !state.startsWith("Z") && !state.startsWith("X")) {
          return true;
        }
      }
      return false;
    }

    /** The threads that it stands for at this moment. */
    List<Integer> list() {
      List<Integer> all = new ArrayList<>();
      for (int pid : user == NO_USER ? processes : processesOfUser()) {
        all.addAll(Proc.threads(pid));
      }
      all.addAll(threads);
      return all.stream().distinct().toList();
    }

    @Override
    public List<Integer> runningThreads() {
      requireRunning();
      return list();
    }

    /** How often its threads leave a CPU in a second, by a brief look. */
    public long switchRate() {
      List<Integer> all = runningThreads();
      long begin = System.nanoTime();
      long before = switchesOf(all);
      LockSupport.parkNanos(LOOK_NANOS);
      return Math.max(0, switchesOf(all) - before) * 1_000_000_000 / (System.nanoTime() - begin);
    }

    private static long switchesOf(List<Integer> threads) {
      long sum = 0;
      for (int tid : threads) {
        String count = Proc.status(tid, "voluntary_ctxt_switches");
        sum += count.isEmpty() ? 0 : Long.parseLong(count);
      }
      return sum;
    }

    private void requireRunning() {
      for (List<Integer> ids : List.of(processes, threads)) {
        for (int id : ids) {
          if (Proc.threads(id).isEmpty()) {
            throw new Failure("there is no process or thread " + id);
          }
        }
      }
    }

    private List<Integer> processesOfUser() {
      List<Integer> found = new ArrayList<>(processes);
      long self = ProcessHandle.current().pid();
      for (int pid : Proc.processes()) {
        if (pid != self && Proc.status(pid, "Uid").startsWith(user + "\t")) {
          found.add(pid);
        }
      }
      return found;
    }
  }
}
