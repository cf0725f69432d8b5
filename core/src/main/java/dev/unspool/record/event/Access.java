package dev.unspool.record.event;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.isa.Architectures;
import dev.unspool.linux.Proc;
import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.SampleType;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What this process may record. Every event that is tried is opened on the calling thread, and is
 * never enabled.
 *
 * @param tracepointFault why tracepoints cannot be listed, with the way out, or null
 * @param stopFault why the threads of a command cannot be stopped, or null
 */
public record Access(
    String machine,
    Trials trials,
    Settings settings,
    boolean showsKernelAddresses,
    @Nullable String tracepointFault,
    @Nullable String stopFault) {
  public static final int ALLOWED = 0;
  public static final long UNLIMITED = Long.MAX_VALUE;

  private static final long CAP_IPC_LOCK = 1 << 14;
  private static final long PERIOD = 1_000_000;
  private static final int SOME_SYMBOLS = 1 << 16;

  /**
   * Each is {@link #ALLOWED} or the kernel's error number.
   *
   * @param privilege for an event that needs CAP_PERFMON at any paranoid level. The capabilities in
   *     /proc would mislead, since those of a user namespace do not count.
   */
  public record Trials(int userCode, int kernelCode, int privilege, int counters, int branches) {}

  /** {@code lockedBytes} and {@code openFiles} are this process's limits; the rest are sysctls. */
  public record Settings(
      long paranoid,
      long kptrRestrict,
      long sampleRate,
      long kernelDepth,
      long ringKilobytes,
      long lockedBytes,
      long openFiles,
      boolean hasSeccompFilter) {}

  public static Access ofThisProcess(@Nullable String stopFault) {
    EventSources sources = EventSources.ofThisMachine();
    Trials trials =
        new Trials(
            attempt(sources, "cpu-clock:u", Access::sampling),
            attempt(sources, "cpu-clock:k", Access::sampling),
            attempt(sources, "cpu-clock:u", attr -> attr.with(Field.NAMESPACES, 1)),
            attempt(sources, "cycles:u", Access::sampling),
            attempt(sources, "cycles:u", Access::withBranches));
    Settings settings =
        new Settings(
            Proc.sysctl("perf_event_paranoid", 2),
            Proc.sysctl("kptr_restrict", 0),
            Proc.sysctl("perf_event_max_sample_rate", 0),
            Planner.kernelDepth(),
            Proc.sysctl("perf_event_mlock_kb", 0),
            limit("Max locked memory", 0),
            limit("Max open files", 1), // the recorder raises it to the hard limit
            Proc.hasSeccompFilter());
    String machine =
        "Linux %s on %s, CPUs: %d"
            .formatted(
                System.getProperty("os.version"),
                Architectures.host().machineName(),
                Proc.onlineCpus().cardinality());
    return new Access(
        machine, trials, settings, readsKernelAddresses(), faultOf(sources), stopFault);
  }

  public boolean canRecord() {
    return trials.userCode() == ALLOWED || stopFault == null;
  }

  /** Whether the kernel refuses even the least that can be asked: a clock in our own user code. */
  public static boolean isDenied() {
    int errno = attempt(EventSources.ofThisMachine(), "cpu-clock:u", Access::sampling);
    return errno != ALLOWED && errno != SystemError.EMFILE;
  }

  /** How much memory the kernel would let this process lock for each CPU's ring. */
  static long lockableBytesPerCpu() {
    long own = limit("Max locked memory", 0);
    boolean isExempt = (Proc.mask(Proc.text("/proc/self/status"), "CapEff") & CAP_IPC_LOCK) != 0;
    return isExempt || own == UNLIMITED || Proc.sysctl("perf_event_paranoid", 2) < 0
        ? UNLIMITED
        : (Proc.sysctl("perf_event_mlock_kb", 0) << 10) + own / Proc.onlineCpus().cardinality();
  }

  /** What lifts a paranoid level. Above 2, Debian's kernels refuse even CAP_PERFMON. */
  public static String capabilityFor(long level) {
    return level > 2 ? "CAP_SYS_ADMIN" : "CAP_PERFMON";
  }

  /** Only the attempt tells what a processor has. Of a hybrid one, any kind of core will do. */
  static int attempt(EventSources sources, String event, UnaryOperator<Attr> change) {
    int errno = SystemError.ENOENT;
    for (EventSpec spec : new EventParser(sources).parse(event)) {
      errno = sources.errnoOf(change.apply(spec.attr));
      if (errno == ALLOWED) {
        break;
      }
    }
    return errno;
  }

  private static Attr sampling(Attr attr) {
    return attr.with(Field.SAMPLE_PERIOD, PERIOD);
  }

  private static Attr withBranches(Attr attr) {
    return sampling(attr)
        .with(Field.SAMPLE_TYPE, SampleType.BRANCH_STACK)
        .with(Field.BRANCH_SAMPLE_TYPE, BranchFilter.ANY);
  }

  /** {@code column} is 0 for the soft limit and 1 for the hard one. */
  private static long limit(String name, int column) {
    for (String line : Proc.lines("/proc/self/limits")) {
      if (line.startsWith(name)) {
        String value = line.substring(name.length()).strip().split(" +", -1)[column];
        return value.equals("unlimited") ? UNLIMITED : Long.parseUnsignedLong(value);
      }
    }
    return UNLIMITED;
  }

  /** Hidden addresses read as zeros, as do those of the first few symbols on some kernels. */
  private static boolean readsKernelAddresses() {
    String symbols = Text.decode(Proc.bytes("/proc/kallsyms", SOME_SYMBOLS));
    return symbols.lines().anyMatch(line -> line.matches("0*[1-9a-f][0-9a-f]* .*"));
  }

  private static @Nullable String faultOf(EventSources sources) {
    try {
      String folder = sources.tracepointFolder();
      return sources.tracepointId("sched:sched_switch") >= 0
          ? null
          : "the files in " + folder + " cannot be read; run as root";
    } catch (Failure failure) {
      return failure.message();
    }
  }
}
