package dev.unspool.linux;

import dev.unspool.base.Text;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A process of our own. It inherits the events of the thread that starts it. */
public final class Child {
  /** Room for a {@code posix_spawnattr_t} or a {@code posix_spawn_file_actions_t}. */
  private static final int STRUCTURE_SIZE = 512;

  private static final int SIGNAL_SET_SIZE = 128;
  private static final int SET_DEFAULTS_AND_MASK = 4 | 8;
  private static final String CLOSE_FROM = "posix_spawn_file_actions_addclosefrom_np";

  /** ILL, BUS, FPE and SEGV: the JVM cannot do without them even for a moment. */
  private static final long FAULTS =
      Signals.bit(4) | Signals.bit(7) | Signals.bit(8) | Signals.bit(11);

  // Looked up beforehand, since a short command's time runs until we wait for it.
  private static final Libc DESTROY_ACTIONS = new Libc("posix_spawn_file_actions_destroy");
  private static final Libc LOOK = new Libc("waitid");

  private static final int WRITE_ONLY = 1;
  private static final int USAGE_AT = 8;
  private static final long TRACED_PAUSE_NANOS = 10_000_000;

  /**
   * {@code signal} is 0 unless one ended it. The CPU times include the children it waited for.
   *
   * @param endedAt the {@link System#nanoTime} at which its end was seen
   */
  public record Exit(int code, int signal, long userNanos, long systemNanos, long endedAt) {
    public long cpuNanos() {
      return userNanos + systemNanos;
    }

    /** As a shell reports it. */
    public int status() {
      return signal == 0 ? code : 128 + signal;
    }
  }

  private final int pid;
  private final long startedAt;

  private Child(int pid, long startedAt) {
    this.pid = pid;
    this.startedAt = startedAt;
  }

  /** With {@code outputToError} its standard output is our standard error. */
  public static Child start(Launch launch, boolean outputToError) throws SystemError {
    try (Signals _ = signalsFor(launch)) {
      return start(launch, launch.words(), outputToError, "");
    } catch (SystemError error) {
      if (error.errno() != SystemError.ENOEXEC) {
        throw error;
      }
      // A script without "#!", which execvp too would hand to the shell.
      List<String> words = new ArrayList<>(List.of("/bin/sh", "-c", "exec \"$@\"", "sh"));
      words.addAll(launch.words());
      try (Signals _ = signalsFor(launch)) {
        return start(launch, words, outputToError, "");
      }
    }
  }

  /** A child can only inherit that a signal is ignored, so we ignore those until it is made. */
  static Signals signalsFor(Launch launch) {
    Signals signals = new Signals();
    for (int signal = 1; signal <= Long.SIZE; signal++) {
      if ((launch.ignoredSignals() & ~FAULTS & Signals.bit(signal)) != 0) {
        signals.ignore(signal);
      }
    }
    return signals;
  }

  /** Unless {@code gate} is "", the child opens that file for writing before its exec. */
  static Child start(Launch launch, List<String> words, boolean outputToError, String gate)
      throws SystemError {
    Libc.Block actions = fileActions(launch.descriptors(), outputToError, gate);
    Libc.Block attributes = attributes(launch);
    try {
      return spawn(words, launch.variables(), actions, attributes);
    } finally {
      DESTROY_ACTIONS.call(actions.address(), 0, 0, 0);
      Reference.reachabilityFence(actions);
      Reference.reachabilityFence(attributes);
    }
  }

  private static Child spawn(
      List<String> words, List<String> variables, Libc.Block actions, Libc.Block attributes)
      throws SystemError {
    Libc.Block argv = strings(words);
    Libc.Block envp = strings(variables);
    Libc.Block pid = Libc.scratch();
    long program = argv.bytes().getLong(0);
    try {
      Libc spawn = new Libc("posix_spawnp");
      long now = System.nanoTime();
      long error =
          spawn.call(
              pid.address(),
              program,
              actions.address(),
              attributes.address(),
              argv.address(),
              envp.address());

      if ((int) error != 0) {
        throw new SystemError((int) error);
      }
      return new Child(pid.bytes().getInt(0), now);
    } finally {
      Reference.reachabilityFence(argv);
      Reference.reachabilityFence(envp);
    }
  }

  private static Libc.Block fileActions(List<Integer> kept, boolean outputToError, String gate) {
    Libc.Block actions = Libc.Block.of(STRUCTURE_SIZE);
    new Libc("posix_spawn_file_actions_init").call(actions.address(), 0, 0, 0);
    if (outputToError) {
      new Libc("posix_spawn_file_actions_adddup2").call(actions.address(), 2, 1, 0);
    }
    int end = 0;
    for (int descriptor : kept) {
      end = Math.max(end, descriptor + 1);
    }
    if (Libc.has(CLOSE_FROM)) {
      new Libc(CLOSE_FROM).call(actions.address(), end, 0, 0);
    } else {
      end = Proc.numbersIn("/proc/self/fd").getLast() + 1;
    }
    Libc close = new Libc("posix_spawn_file_actions_addclose");
    for (int descriptor = 0; descriptor < end; descriptor++) {
      if (!kept.contains(descriptor)) {
        close.call(actions.address(), descriptor, 0, 0);
      }
    }
    if (!gate.isEmpty()) {
      try (NativeString path = new NativeString(gate)) { // which the C library copies
        new Libc("posix_spawn_file_actions_addopen")
            .call(actions.address(), end, path.address(), WRITE_ONLY, 0, 0);
        close.call(actions.address(), end, 0, 0);
      }
    }
    return actions;
  }

  private static Libc.Block attributes(Launch launch) {
    Libc.Block attributes = Libc.Block.of(STRUCTURE_SIZE);
    long address = attributes.address();
    new Libc("posix_spawnattr_init").call(address, 0, 0, 0);
    new Libc("posix_spawnattr_setflags").call(address, SET_DEFAULTS_AND_MASK, 0, 0);
    // The sets are made by hand, since sigaddset refuses the two signals that glibc uses itself.
    Libc.Block set = Libc.scratch();
    set.bytes().put(0, new byte[SIGNAL_SET_SIZE]).putLong(0, ~launch.ignoredSignals());
    new Libc("posix_spawnattr_setsigdefault").call(address, set.address(), 0, 0);
    set.bytes().putLong(0, launch.blockedSignals());
    new Libc("posix_spawnattr_setsigmask").call(address, set.address(), 0, 0);
    return attributes;
  }

  /** An array of pointers that ends in null, followed by the strings that they point at. */
  private static Libc.Block strings(List<String> strings) {
    List<byte[]> encoded = new ArrayList<>();
    int at = 8 * (strings.size() + 1);
    int size = at;
    for (String string : strings) {
      encoded.add(Text.encode(string));
      size += encoded.getLast().length + 1;
    }
    Libc.Block block = Libc.Block.of(size);
    for (byte[] string : encoded) {
      block.bytes().putLong(block.address() + at).put(at, string);
      at += string.length + 1;
    }
    return block;
  }

  public int pid() {
    return pid;
  }

  /** The {@link System#nanoTime} at which it was let loose. */
  public long startedAt() {
    return startedAt;
  }

  Child startingAt(long time) {
    return new Child(pid, time);
  }

  /** Waits for its end. */
  public Exit await() {
    Libc.Block out = Libc.scratch();
    awaitExit(out);
    long now = System.nanoTime();
    Libc wait = new Libc("wait4");
    while (wait.call(pid, out.address(), 0, out.address() + USAGE_AT) == -1
        && Libc.errno() == SystemError.EINTR) {}
    int status = out.bytes().getInt(0);
    return new Exit(
        status >> 8 & 0xff,
        status & 0x7f,
        nanosAt(out, USAGE_AT),
        nanosAt(out, USAGE_AT + 16),
        now);
  }

  private static long nanosAt(Libc.Block usage, int timeval) {
    return usage.bytes().getLong(timeval) * 1_000_000_000
        + usage.bytes().getLong(timeval + 8) * 1000;
  }

  /** The kernel tells us also of the stops that another of our threads traces. Those are left. */
  private void awaitExit(Libc.Block info) {
    while (LOOK.call(Waiting.BY_ID, pid, info.address(), Waiting.EXITED | Waiting.LEAVE) == 0
        ? info.bytes().getInt(Waiting.CODE_AT) == Waiting.TRAPPED
        : Libc.errno() == SystemError.EINTR) {
      LockSupport.parkNanos(TRACED_PAUSE_NANOS);
    }
  }
}
