package dev.unspool.fuzz;

import com.sun.management.ThreadMXBean;
import dev.unspool.perfdata.trace.FuzzedFormat;
import dev.unspool.symbol.CachedLists;
import java.lang.management.ManagementFactory;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * The parsers that {@code checks/fuzz} tries. Each drive catches only the errors that it allows.
 * Targets with one drive differ in their seeds.
 */
public enum Target {
  PERFDATA(Inputs::recording),
  TEXT(Inputs::imported),
  PPROF(Inputs::imported),
  ARCHIVE(Inputs::archive),
  ELF(Programs::names),
  DWARF(Programs::source),
  CFI(Programs::rows),
  EXIDX(Programs::rows),
  SFRAME(Programs::rows),
  PCLNTAB(Programs::rowsAndGo),
  JIT(Programs::generated),
  CACHE(CachedLists::read),
  PROBES(SideTables::ofCompilers),
  RUNTIMES(SideTables::ofRuntimes),
  TRACEPOINT(FuzzedFormat::read),
  DEMANGLE(Words::symbol),
  EVENTS(Words::events);

  private static final long MAX_ALLOCATION = 256 << 20;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  @SuppressWarnings("ImmutableEnumChecker") // static methods
  private final Consumer<byte[]> drive;

  Target(Consumer<byte[]> drive) {
    this.drive = drive;
  }

  /** Jazzer's way in. */
  public static void fuzzerTestOneInput(byte[] input) {
    valueOf(System.getProperty("target").toUpperCase(Locale.ROOT)).read(input);
  }

  /** Throws for a finding. */
  void read(byte[] input) {
    if (allocationFor(input) > MAX_ALLOCATION) {
      long again =
          allocationFor(input); // without the loading of classes, and Jazzer's work on them
      if (again > MAX_ALLOCATION) {
        throw new AssertionError(again + " bytes were allocated for " + input.length);
      }
    }
  }

  private long allocationFor(byte[] input) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    drive.accept(input);
    return THREADS.getCurrentThreadAllocatedBytes() - before;
  }
}
