package dev.unspool.view.diff;

import dev.unspool.elf.Binary;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Location;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Leaves out the samples that fell in an interrupt. The kernel charges those to whatever thread was
 * running, so they tell of the machine's other work. A fault is the program's own, and so is a soft
 * interrupt that runs within its system call.
 */
final class Interrupts {
  /** Where kernels enter an interrupt, and where they run soft interrupts on leaving one. */
  private static final Set<String> ENTRIES =
      Set.of(
          "asm_common_interrupt",
          "common_interrupt",
          "apic_timer_interrupt",
          "reschedule_interrupt",
          "call_function_interrupt",
          "call_function_single_interrupt",
          "ret_from_intr",
          "do_IRQ",
          "el0t_64_irq",
          "el1h_64_irq",
          "el0_interrupt",
          "el1_interrupt",
          "el0_irq",
          "el1_irq",
          "do_irq",
          "irq_exit",
          "irq_exit_rcu",
          "__irq_exit_rcu");

  /** Without a call chain nothing tells who started these, and it is mostly an interrupt. */
  private static final Set<String> SOFT = Set.of("handle_softirqs", "__do_softirq");

  private static final Set<String> SCHEDULER_EVENTS =
      Set.of("context-switches", "cs", "cpu-migrations", "migrations");

  private Interrupts() {}

  static RunSet leftOut(RunSet runs) {
    Profile profile = runs.profile();
    Functions functions = runs.names().functions();
    BitSet entries = new BitSet();
    BitSet soft = new BitSet();
    for (int frame = 0; frame < profile.frames().size(); frame++) {
      Binary binary = profile.frames().binary(frame);
      if (binary.kind().isKernel() || binary.shortName().equals(Location.UNKNOWN)) {
        String name = LastingName.of(functions.plainName(functions.physical(frame)));
        entries.set(
            frame,
            ENTRIES.contains(name) || name.startsWith("asm_sysvec_") || name.startsWith("sysvec_"));
        soft.set(frame, SOFT.contains(name));
      }
    }
    StackTree stacks = profile.stacks();
    BitSet inside = new BitSet();
    for (int stack = 0; stack < stacks.size(); stack++) {
      int caller = stacks.caller(stack);
      inside.set(
          stack,
          entries.get(stacks.frame(stack)) || (caller != StackTree.EMPTY && inside.get(caller)));
    }
    BitSet dropped = new BitSet();
    Map<String, Long> periods = new HashMap<>();
    for (int row = 0; row < profile.rowCount(); row++) {
      int stack = profile.stack(row);
      int leaf = profile.leaf(row);
      Metric metric = profile.labels(row).metric();
      if ((entries.get(leaf) || (stack == StackTree.EMPTY ? soft.get(leaf) : inside.get(stack)))
          && measuresWork(metric)) {
        dropped.set(row);
        periods.merge(metric.name(), profile.period(row), Long::sum);
      }
    }
    return dropped.isEmpty()
        ? runs
        : new RunSet(
            runs.aggregate().with(profile.only(row -> !dropped.get(row))),
            runs.names(),
            runs.count(),
            periods);
  }

  /** Waits and tracepoints may start in an interrupt, and are what the user asked for. */
  private static boolean measuresWork(Metric metric) {
    String event = Pairing.withoutModifiers(metric.name());
    return !metric.isOffCpu() && !event.contains(":") && !SCHEDULER_EVENTS.contains(event);
  }
}
