package dev.unspool.record;

import dev.unspool.base.Failure;
import dev.unspool.linux.Launch;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.Attr;
import dev.unspool.record.Stopping.When;
import dev.unspool.record.capture.Capture;
import dev.unspool.record.capture.Target;
import dev.unspool.record.event.Access;
import dev.unspool.record.event.EventSources;
import dev.unspool.record.event.PlannedEvent;
import dev.unspool.record.event.Planner;
import dev.unspool.record.event.Planner.Opening.Way;
import dev.unspool.record.event.Sampling;
import dev.unspool.record.stop.PtraceAccess;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Opens the kernel's events, or where those are denied or not wanted, samples by stopping threads.
 */
final class SourceChoice {
  private final Settings settings;
  private final Capture.Scope scope;
  private final Consumer<String> warnings;

  SourceChoice(Settings settings, Consumer<String> warnings) {
    this.settings = settings;
    this.warnings = warnings;
    Stopping stopping = settings.stopping();
    scope =
        new Capture.Scope(
            settings.target(),
            settings.inherits(),
            stopping.when() == When.NEVER ? 0 : stopping.overhead());
  }

  Capture open(@Nullable Launch command, Workload workload) {
    boolean steps = settings.sampling().branches().areStepped();
    if (settings.stopping().when() == When.ALWAYS && !steps) {
      return stops(plan(opening(false), warnings), "cannot sample by stopping threads: ");
    }
    String refusal = steps ? PtraceAccess.refusal(settings.target().runningThreads()) : "";
    if (!refusal.isEmpty()) {
      throw new Failure("--software-branches must stop threads, but " + refusal);
    }
    boolean followsWakers =
        !settings.sampling().has(Sampling.Flag.NO_WAKERS)
            && !(settings.target() instanceof Target.Cpus);
    List<PlannedEvent> events = plan(opening(followsWakers), warnings);
    try {
      return events(events, command, workload);
    } catch (Failure failure) {
      if (steps
          || settings.stopping().when() == When.NEVER
          || settings.target() instanceof Target.Cpus
          || !Access.isDenied()) {
        throw failure;
      }
      // The refused events have given way to the kernel, which these need not.
      Capture capture =
          stops(
              plan(opening(false), _ -> {}),
              failure.message() + "\nNor can it be had by stopping threads: ");
      warnings.accept(
          "perf events are denied, so samples come from stopping threads: no kernel frames, no other events");
      return capture;
    }
  }

  /** A command inherits its events, or else waits until they have been opened on it. */
  private Capture events(List<PlannedEvent> events, @Nullable Launch command, Workload workload) {
    boolean areInherited = true;
    for (PlannedEvent event : events) {
      areInherited &= event.kernelAttr().has(Attr.Field.INHERIT);
    }
    if (command != null && settings.target() instanceof Target.Command && !areInherited) {
      Target held =
          new Target.Command(workload.hold(command, settings.storage().isStandardOutput()));
      Capture.Scope onHeld = new Capture.Scope(held, scope.inherits(), scope.overhead());
      return Capture.ofEvents(events, onHeld, settings.ringSize(), warnings);
    }
    return workload.onParent(() -> Capture.ofEvents(events, scope, settings.ringSize(), warnings));
  }

  private Capture stops(List<PlannedEvent> events, String refusal) {
    if (settings.target() instanceof Target.Cpus) {
      throw new Failure(refusal + "that follows a command, -p, -t or -u, but not -a, -C or -G");
    }
    for (PlannedEvent event : events) {
      if (!event.suitStops()) {
        throw new Failure(
            refusal + "that gives clocks and waits in user code, but not " + event.name());
      }
    }
    String reason = PtraceAccess.refusal(settings.target().runningThreads());
    if (!reason.isEmpty()) {
      throw new Failure(refusal + reason);
    }
    return Capture.ofStops(events, scope);
  }

  private List<PlannedEvent> plan(Planner.Opening opening, Consumer<String> listener) {
    return new Planner(settings.sampling(), opening, EventSources.ofThisMachine(), listener).plan();
  }

  private Planner.Opening opening(boolean followsWakers) {
    Target target = settings.target();
    boolean isCommand = target instanceof Target.Command;
    boolean isPartial =
        target instanceof Target.Cpus chosen
            && !(chosen.cgroups().isEmpty() && chosen.cpus().equals(Proc.onlineCpus()));
    Set<Way> ways = EnumSet.noneOf(Way.class);
    if (isCommand) {
      ways.addAll(List.of(Way.INHERITED, Way.AT_EXEC));
    } else if (settings.inherits() && target instanceof Target.Tasks) {
      ways.add(Way.INHERITED);
    }
    if (isPartial || settings.schedule().isControlled()) {
      ways.add(Way.PARTIAL);
    }
    if (settings.schedule().delayMillis() != 0) {
      ways.add(Way.DELAYED);
    }
    if (settings.storage().buildIds()) {
      ways.add(Way.WITH_BUILD_IDS);
    }
    if (followsWakers) {
      ways.add(Way.WITH_WAKERS);
    }
    return new Planner.Opening(ways, target.cpus());
  }
}
