package dev.unspool.record.capture;

import dev.unspool.base.Failure;
import dev.unspool.linux.Descriptor;
import dev.unspool.linux.Proc;
import dev.unspool.linux.SystemError;
import java.util.List;

/** Finds a cgroup by its path within the hierarchy that has the perf_event controller. */
public final class Cgroups {
  private Cgroups() {}

  public static Descriptor open(String name) {
    String folder = root(Proc.lines("/proc/self/mounts")) + "/" + name;
    try {
      return Descriptor.open(folder);
    } catch (SystemError error) {
      throw new Failure("cannot open the cgroup " + folder + ": " + error.getMessage());
    }
  }

  /** A version 1 hierarchy that names the controller takes it away from version 2. */
  static String root(List<String> mounts) {
    String unified = null;
    for (String mount : mounts) {
      String[] fields = mount.split(" ", -1);
      if (fields[2].equals("cgroup") && List.of(fields[3].split(",", -1)).contains("perf_event")) {
        return fields[1];
      } else if (fields[2].equals("cgroup2") && unified == null) {
        unified = fields[1];
      }
    }
    if (unified == null) {
      throw new Failure("no cgroup file system with the perf_event controller is mounted");
    }
    return unified;
  }
}
