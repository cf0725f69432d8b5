package dev.unspool.linux;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/**
 * A child that has been made but has not yet run its program, for events that it cannot inherit.
 *
 * <p>A JVM cannot fork, and posix_spawn runs none of our code in the child. But it opens files
 * there, and to open one for writing waits while another process has a lease on it. So we lease a
 * file in memory, and give that up to let the child go on. It goes on too if we die.
 */
public final class HeldChild {
  private static final Libc FCNTL = new Libc("fcntl");
  private static final int SET_OWNER = 8;
  private static final int SET_LEASE = 1024;
  private static final int GET_LEASE = 1025;
  private static final int FOR_READING = 0;
  private static final int UNLOCKED = 2;
  private static final long PAUSE_NANOS = 100_000;

  private final Descriptor gate;
  private final FutureTask<Child> spawning;
  private final int pid;

  /** {@code parent} runs the call that starts the child, which lasts until it is released. */
  public HeldChild(Launch launch, boolean outputToError, Executor parent) throws SystemError {
    gate = leasedFile();
    String self = Proc.text("/proc/self/stat").split(" ", 2)[0]; // as that /proc knows us
    String path = "/proc/" + self + "/fd/" + gate.number;
    String name = "held-" + self + "-" + gate.number; // which a child has until its exec
    spawning =
        new FutureTask<>(
            () -> {
              Thread.currentThread().setName(name);
              return Child.start(launch, launch.words(), outputToError, path);
            });
    try (Signals _ = Child.signalsFor(launch)) {
      parent.execute(spawning);
      while (FCNTL.call(gate.number, GET_LEASE, 0, 0) != UNLOCKED && !spawning.isDone()) {
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
    pid = processNamed(name.substring(0, Math.min(name.length(), 15)));
  }

  private static Descriptor leasedFile() throws SystemError {
    try (NativeString name = new NativeString("gate");
        Descriptor memory =
            new Descriptor(
                SystemError.check(new Libc("memfd_create").call(name.address(), 0, 0, 0)))) {
      Descriptor reading = Descriptor.open("/proc/self/fd/" + memory.number);
      if (FCNTL.call(reading.number, SET_LEASE, FOR_READING, 0) == -1) {
        SystemError error = new SystemError(Libc.errno());
        reading.close();
        throw error;
      }
      FCNTL.call(reading.number, SET_OWNER, 0, 0); // or the child's arrival would send us SIGIO
      return reading;
    }
  }

  private int processNamed(String name) throws SystemError {
    for (int candidate : Proc.processes().reversed()) {
      if (Proc.text("/proc/" + candidate + "/comm").equals(name)) {
        return candidate;
      }
    }
    var _ = release(); // which tells why it could not be made
    throw new SystemError(SystemError.ESRCH);
  }

  public int pid() {
    return pid;
  }

  /** Lets it run its program. Throws if it cannot. */
  public Child release() throws SystemError {
    long now = System.nanoTime();
    FCNTL.call(gate.number, SET_LEASE, UNLOCKED, 0);
    try (gate) {
      return spawning.get().startingAt(now);
    } catch (ExecutionException failed) {
      if (failed.getCause() instanceof SystemError error) {
        throw error;
      }
      throw new IllegalStateException(failed);
    } catch (InterruptedException problem) {
      throw new IllegalStateException(problem);
    }
  }

  /** Ends it in the place of {@link #release}. */
  public void discard() {
    Signals.send(pid, Signals.KILL);
    try {
      var _ = release().await();
    } catch (SystemError _) {
      // It is gone either way.
    }
  }
}
