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

  private static final int USAGE_AT = 8;
  private static final long TRACED_PAUSE_NANOS = 10_000_000;

  /** {@code signal} is 0 unless one ended it. The CPU time includes the children it waited for. */
  public record Exit(int code, int signal, long cpuNanos) {
    /** As a shell reports it. */
    public int status() {
      return signal == 0 ? code : 128 + signal;
    }
  }

  private final int pid;

  private Child(int pid) {
    this.pid = pid;
  }

  /** With {@code outputToError} its standard output is our standard error. */
  public static Child start(Launch launch, boolean outputToError) throws SystemError {
    Libc.Block actions = fileActions(launch.descriptors(), outputToError);
    Libc.Block attributes = attributes(launch);
    try (Signals signals = new Signals()) {
      for (int signal = 1; signal <= Long.SIZE; signal++) {
        if ((launch.ignoredSignals() & ~FAULTS & Signals.bit(signal)) != 0) {
          signals.ignore(signal); // a child can only inherit this
        }
      }
      try {
        return spawn(launch.words(), launch.variables(), actions, attributes);
      } catch (SystemError error) {
        if (error.errno() != SystemError.ENOEXEC) {
          throw error;
        }
        // A script without "#!", which execvp too would hand to the shell.
        List<String> words = new ArrayList<>(List.of("/bin/sh", "-c", "exec \"$@\"", "sh"));
        words.addAll(launch.words());
        return spawn(words, launch.variables(), actions, attributes);
      }
    } finally {
      new Libc("posix_spawn_file_actions_destroy").call(actions.address(), 0, 0, 0);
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
      long error =
          new Libc("posix_spawnp")
              .call(
                  pid.address(),
                  program,
                  actions.address(),
                  attributes.address(),
                  argv.address(),
                  envp.address());

      if ((int) error != 0) {
        throw new SystemError((int) error);
      }
      return new Child(pid.bytes().getInt(0));
    } finally {
      Reference.reachabilityFence(argv);
      Reference.reachabilityFence(envp);
    }
  }

  private static Libc.Block fileActions(List<Integer> kept, boolean outputToError) {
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

  /** Waits for its end. */
  public Exit await() {
    Libc wait = new Libc("wait4");
    Libc.Block out = Libc.Block.of(STRUCTURE_SIZE);
    awaitExit(out);
    while (wait.call(pid, out.address(), 0, out.address() + USAGE_AT) == -1
        && Libc.errno() == SystemError.EINTR) {}
    int status = out.bytes().getInt(0);
    long cpuNanos = 0;
    for (int at = USAGE_AT; at < USAGE_AT + 32; at += 16) { // user time, then system time
      cpuNanos += out.bytes().getLong(at) * 1_000_000_000 + out.bytes().getLong(at + 8) * 1000;
    }
    return new Exit(status >> 8 & 0xff, status & 0x7f, cpuNanos);
  }

  /** The kernel tells us also of the stops that another of our threads traces. Those are left. */
  private void awaitExit(Libc.Block info) {
    Libc look = new Libc("waitid");
    while (look.call(Waiting.BY_ID, pid, info.address(), Waiting.EXITED | Waiting.LEAVE) == 0
        ? info.bytes().getInt(Waiting.CODE_AT) == Waiting.TRAPPED
        : Libc.errno() == SystemError.EINTR) {
      LockSupport.parkNanos(TRACED_PAUSE_NANOS);
    }
  }
}
