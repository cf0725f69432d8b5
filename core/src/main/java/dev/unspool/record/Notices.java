package dev.unspool.record;

import dev.unspool.base.Figures;
import dev.unspool.linux.Child;
import dev.unspool.linux.Host;
import dev.unspool.linux.Proc;
import dev.unspool.record.event.PlannedEvent;
import dev.unspool.record.event.Sampling;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells the user what a recording will lack, and why. */
final class Notices {
  private static final int LISTED_CHILDREN = 5;

  private final Settings settings;
  private final List<PlannedEvent> events;
  private final Consumer<String> warnings;

  Notices(Settings settings, List<PlannedEvent> events, Consumer<String> warnings) {
    this.settings = settings;
    this.events = events;
    this.warnings = warnings;
  }

  /** {@code threads} are those that were attached to. */
  void atStart(List<Integer> threads) {
    PlannedEvent.remarksOn(events, settings.sampling().has(Sampling.Flag.VERBOSE))
        .forEach(warnings);
    tellOfKernel();
    if (settings.inherits()) {
      tellOfChildren(threads);
    }
  }

  private void tellOfKernel() {
    for (PlannedEvent event : events) {
      if (event.lostKernel()) {
        warnings.accept(
            "the kernel's code is not sampled, because kernel.perf_event_paranoid is "
                + Proc.sysctl("perf_event_paranoid", 2)
                + "; 1 would allow it");
        return;
      }
    }
  }

  private void tellOfChildren(List<Integer> threads) {
    List<Integer> children = new ArrayList<>();
    for (int tid : threads) {
      children.addAll(Proc.children(tid));
    }
    children.removeAll(Set.copyOf(threads));
    children.remove(Integer.valueOf(Host.processId())); // a shell that started us may be the target
    if (!children.isEmpty()) {
      StringJoiner list =
          new StringJoiner(",", "", children.size() > LISTED_CHILDREN ? ",..." : "");
      children
          .subList(0, Math.min(LISTED_CHILDREN, children.size()))
          .forEach(pid -> list.add(pid.toString()));
      warnings.accept(
          "child processes that are running already are left out; to record them, add to -p: "
              + list);
    }
  }

  /** {@code exit} is null without a command, and {@code ranNanos} negative if it is unknown. */
  void whenEmpty(Child.@Nullable Exit exit, long ranNanos, long wallNanos) {
    warnings.accept("there are no samples, " + causeOfNothing(exit, ranNanos, wallNanos));
  }

  private String causeOfNothing(Child.@Nullable Exit exit, long ranNanos, long wallNanos) {
    PlannedEvent first = events.getFirst();
    if (settings.sampling().has(Sampling.Flag.NO_SAMPLES)) {
      return "as -n asks";
    } else if (wallNanos < settings.schedule().delayMillis() * 1_000_000) {
      return "because the recording ended before the delay of -D did";
    } else if (settings.schedule().delayMillis() < 0 && ranNanos <= 0) {
      return "because --control enabled no event while the program ran";
    } else if (ranNanos < 0) {
      return "because " + first.name() + " did not occur often enough for one";
    } else if (ranNanos == 0 && exit == null) {
      return "because no thread ran. --off-cpu shows where they wait";
    }
    String ran =
        "because the program ran for only "
            + Figures.count((ranNanos > 0 || exit == null ? ranNanos : exit.cpuNanos()) / 1000)
            + " microseconds"
            + " of CPU time";
    return first.isPartial() ? ran + ", or not in the code that " + first.name() + " samples" : ran;
  }
}
