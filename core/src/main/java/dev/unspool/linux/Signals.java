package dev.unspool.linux;

import dev.unspool.base.Failure;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/** Changes what signals do to this process, until it is closed. */
public final class Signals implements AutoCloseable {
  private static final int INTERRUPT = 2;
  public static final int QUIT = 3;
  static final int KILL = 9;
  public static final int TERMINATE = 15;

  private static final int CHILD = 17;
  private static final int STOP = 19;

  private static final Libc SIGACTION = new Libc("sigaction");
  private static final Libc SEND = new Libc("kill");
  private static final Libc RAISE = new Libc("raise");
  private static final int ACTION_SIZE = 152;
  private static final long DEFAULT = 0;
  private static final long IGNORE = 1;

  private final List<Runnable> undoing = new ArrayList<>();

  /** A signal's bit in a mask. */
  public static long bit(int signal) {
    return 1L << (signal - 1);
  }

  public static void send(int pid, int signal) {
    SEND.call(pid, signal, 0, 0);
  }

  /** Stops this process until it is continued, as Ctrl-Z would have without a handler. */
  public static void suspend() {
    RAISE.call(STOP, 0, 0, 0);
  }

  /**
   * Runs {@code action} at each request to stop. As with perf, that holds even where a shell has
   * made its background job ignore SIGINT; but {@code nohup} keeps its effect.
   */
  public void onStop(Runnable action) {
    setDefault(INTERRUPT);
    setDefault(TERMINATE);
    ignore(QUIT); // the JVM would print its threads among the workload's output
    for (String name : List.of("INT", "TERM", "HUP")) {
      on(name, action);
    }
  }

  /** Runs {@code action}, on a thread of its own, at each signal of a name such as {@code USR1}. */
  public void on(String name, Runnable action) {
    Object handler =
        Proxy.newProxyInstance(
            null,
            new Class<?>[] {type("SignalHandler")},
            (_, _, _) -> {
              action.run();
              return null;
            });
    Object before = handle(name, handler);
    undoing.add(() -> handle(name, before));
  }

  /** Gives the handler that the signal had. */
  private static Object handle(String name, Object handler) {
    try {
      Class<?> signal = type("Signal");
      Method handle = signal.getMethod("handle", signal, type("SignalHandler"));
      return handle.invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
    } catch (ReflectiveOperationException refused) {
      throw new Failure("this JVM keeps SIG" + name + " to itself, as with -Xrs");
    }
  }

  /** These classes are Java's one way to handle a signal, but naming them is a warning in javac. */
  private static Class<?> type(String name) {
    try {
      return Class.forName("sun.misc." + name);
    } catch (ClassNotFoundException absent) {
      throw new Failure("this Java runtime lacks the module jdk.unsupported");
    }
  }

  void ignore(int signal) {
    set(signal, IGNORE);
  }

  private void setDefault(int signal) {
    set(signal, DEFAULT);
  }

  /** Where SIGCHLD is ignored, the kernel throws a child's exit status away. */
  public void keepChildren() {
    setDefault(CHILD);
  }

  private void set(int signal, long handler) {
    Libc.Block actions = Libc.Block.of(2 * ACTION_SIZE);
    actions.bytes().putLong(0, handler);
    if (SIGACTION.call(signal, actions.address(), actions.address() + ACTION_SIZE, 0) == 0) {
      undoing.add(() -> SIGACTION.call(signal, actions.address() + ACTION_SIZE, 0, 0));
    }
  }

  @Override
  public void close() {
    for (Runnable step : undoing.reversed()) {
      step.run();
    }
    undoing.clear();
  }
}
