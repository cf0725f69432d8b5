package dev.unspool.cli.recording;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.linux.Proc;
import dev.unspool.record.capture.Target;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The options that say what to record or count in the place of the command. */
public final class TargetOptions {
  private static final Option PROCESSES =
      Option.valued('p', "pid", "LIST", "these running processes");
  private static final Option THREADS = Option.valued('t', "tid", "LIST", "these running threads");
  private static final Option USER =
      Option.valued('u', "uid", "USER", "this user's running processes");
  private static final Option ALL_CPUS = Option.flag('a', "all-cpus", "the whole machine");
  private static final Option CPUS =
      Option.valued('C', "cpu", "LIST", "all that runs on these CPUs, as in 0-3,8");
  private static final Option CGROUPS =
      Option.valued('G', "cgroup", "LIST", "one cgroup, or one for each event");
  static final Option NO_INHERIT =
      Option.flag('i', "no-inherit", "leave out new threads and child processes");

  private static final Option PER_THREAD = Option.flag(Option.LONG_ONLY, "per-thread", "the same");

  static final List<Option> ALL =
      List.of(PROCESSES, THREADS, USER, ALL_CPUS, CPUS, CGROUPS, NO_INHERIT, PER_THREAD);

  static final List<Option> FOR_STAT =
      List.of(PROCESSES, THREADS, ALL_CPUS, CPUS, CGROUPS, NO_INHERIT);

  private TargetOptions() {}

  public static Target target(Arguments arguments, String verb) {
    boolean isTasks = arguments.has(PROCESSES) || arguments.has(THREADS) || arguments.has(USER);
    boolean isCpus = arguments.has(ALL_CPUS) || arguments.has(CPUS) || arguments.has(CGROUPS);
    if (isTasks && isCpus) {
      throw new Failure("-p, -t and -u cannot be combined with -a, -C or -G");
    } else if (isTasks) {
      return new Target.Tasks(ids(arguments, PROCESSES), ids(arguments, THREADS), user(arguments));
    } else if (isCpus) {
      return new Target.Cpus(cpus(arguments), items(arguments, CGROUPS));
    } else if (arguments.operands().isEmpty()) {
      throw new Failure("nothing to " + verb + ": give a command after --, or -p PID, or -a");
    }
    return new Target.Command();
  }

  /** As with perf, -t means these threads alone unless --inherit is given. */
  static boolean inherits(Arguments arguments) {
    boolean isThreads = arguments.has(THREADS) && !arguments.has(PROCESSES);
    return !arguments.isOn(NO_INHERIT, isThreads || arguments.has(PER_THREAD));
  }

  private static BitSet cpus(Arguments arguments) {
    BitSet online = Proc.onlineCpus();
    String list = arguments.value(CPUS);
    BitSet chosen = list == null ? online : Proc.cpus(list);
    for (int cpu = chosen.nextSetBit(0); cpu >= 0; cpu = chosen.nextSetBit(cpu + 1)) {
      if (!online.get(cpu)) {
        throw new Failure("there is no CPU " + cpu + " online");
      }
    }
    return chosen;
  }

  private static List<String> items(Arguments arguments, Option option) {
    List<String> items = new ArrayList<>();
    for (String list : arguments.values(option)) {
      items.addAll(List.of(list.split(",", -1)));
    }
    return items;
  }

  private static List<Integer> ids(Arguments arguments, Option option) {
    List<Integer> ids = new ArrayList<>();
    for (String item : items(arguments, option)) {
      if (!item.matches("[1-9]\\d{0,8}")) {
        throw new Failure(option + " " + item + ": ids between commas are due");
      }
      ids.add(Integer.parseInt(item));
    }
    return ids;
  }

  private static int user(Arguments arguments) {
    String name = arguments.value(USER);
    if (name == null) {
      return Target.Tasks.NO_USER;
    }
    for (String line : Proc.lines("/etc/passwd")) {
      if (line.startsWith(name + ":")) {
        name = line.split(":", -1)[2];
        break;
      }
    }
    if (!name.matches("\\d{1,9}")) {
      throw new Failure("there is no user '" + name + "' in /etc/passwd; give the number instead");
    }
    return Integer.parseInt(name);
  }
}
