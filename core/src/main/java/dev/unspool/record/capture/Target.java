package dev.unspool.record.capture;

import dev.unspool.base.Failure;
import dev.unspool.linux.Proc;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Whose events are recorded. */
public sealed interface Target {
  /** The command that the recorder starts. */
  record Command() implements Target {}

  /**
   * Everything that runs on some CPUs.
   *
   * @param cgroups none, or one for all events, or one for each; "" stands for no cgroup
   */
  record Cpus(BitSet cpus, List<String> cgroups) implements Target {}

  /**
   * Tasks that are running already.
   *
   * @param user stands for all of its processes, or is {@link #NO_USER}
   */
  record Tasks(List<Integer> processes, List<Integer> threads, int user) implements Target {
    public static final int NO_USER = -1;

    /** The threads that it stands for at this moment. */
    List<Integer> list() {
      List<Integer> all = new ArrayList<>();
      for (int pid : user == NO_USER ? processes : processesOfUser()) {
        all.addAll(Proc.threads(pid));
      }
      all.addAll(threads);
      return all.stream().distinct().toList();
    }

    void requireRunning() {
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
