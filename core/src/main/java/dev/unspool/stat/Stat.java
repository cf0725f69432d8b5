package dev.unspool.stat;

import dev.unspool.base.Failure;
import dev.unspool.linux.Child;
import dev.unspool.linux.Host;
import dev.unspool.linux.Launch;
import dev.unspool.linux.Proc;
import dev.unspool.linux.Signals;
import dev.unspool.linux.SystemError;
import dev.unspool.record.Control;
import dev.unspool.record.capture.Target;
import dev.unspool.record.event.CountingPlanner;
import dev.unspool.record.event.EventSources;
import dev.unspool.record.event.PlannedEvent;
import dev.unspool.stat.StatSettings.Flag;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts a target in one run or several, and prints what comes out. */
public final class Stat {
  private final StatSettings settings;
  private final StatLayout layout;
  private final Consumer<String> out;
  private final Consumer<String> warnings;
  private volatile boolean wasInterrupted;
  private volatile @Nullable CountedRun current;
  private int intervals;

  public Stat(
      StatSettings settings, StatLayout layout, Consumer<String> out, Consumer<String> warnings) {
    this.settings = settings;
    this.layout = layout;
    this.out = out;
    Set<String> told = ConcurrentHashMap.newKeySet(); // each run and each CPU would say the same
    this.warnings =
        warning -> {
          if (told.add(warning)) {
            warnings.accept(warning);
          }
        };
  }

  /**
   * Gives the exit status: that of the last run in which the command failed, or 0.
   *
   * @param command may be null unless it is the target
   */
  public int run(@Nullable Launch command, Control control) {
    Target target = settings.target();
    CountingPlanner planner =
        new CountingPlanner(settings.counting(), EventSources.ofThisMachine(), warnings);
    List<PlannedEvent> events =
        planner.plan(
            target.cpus(),
            settings.inherits() && !(target instanceof Target.Cpus),
            target instanceof Target.Command && control.startsEnabled());
    int wanted = settings.repetition().runs();
    Runs runs = new Runs();
    int status = 0;
    try (Signals signals = new Signals()) {
      signals.onStop(this::interrupt);
      signals.keepChildren();
      do {
        CountedRun.Outcome outcome = runOnce(events, command, control);
        status = outcome.status() == 0 ? status : outcome.status();
        // A run that was cut short would spoil the mean of the whole ones.
        if (!wasInterrupted || runs.timings().isEmpty()) {
          runs.add(outcome.rows(), outcome.timing());
        }
        if (wanted == 0) {
          print(runs, command);
          runs = new Runs();
        }
      } while (!wasInterrupted && (wanted == 0 || runs.timings().size() < wanted));
    }
    if (wanted != 0) {
      print(runs, command);
    }
    return status;
  }

  private CountedRun.Outcome runOnce(
      List<PlannedEvent> events, @Nullable Launch command, Control control) {
    runAside("--pre", settings.repetition().before());
    if (settings.has(Flag.SYNC)) {
      Host.sync();
    }
    CountedRun.Outcome outcome;
    try (CountedRun run = new CountedRun(settings, events, command, control, warnings)) {
      current = run;
      if (wasInterrupted) {
        run.interrupt();
      }
      PlannedEvent.remarksOn(events, settings.has(Flag.VERBOSE)).forEach(warnings);
      if (settings.intervals().millis() > 0) { // or loading classes would delay the first interval
        var _ = layout.interval(run.emptyRows(), 0, 1, 1);
      }
      outcome =
          run.run((rows, nanos, end) -> out.accept(layout.interval(rows, intervals++, nanos, end)));
    }
    runAside("--post", settings.repetition().after());
    return outcome;
  }

  private void runAside(String option, @Nullable Launch launch) {
    try {
      int status = launch == null ? 0 : Child.start(launch, false).await().status();
      if (status != 0 && !wasInterrupted) {
        throw new Failure("the command of " + option + " has failed with status " + status);
      }
    } catch (SystemError error) {
      throw new Failure("cannot run the command of " + option + ": " + error.getMessage());
    }
  }

  private void interrupt() {
    wasInterrupted = true;
    CountedRun run = current;
    if (run != null) {
      run.interrupt();
    }
  }

  private void print(Runs runs, @Nullable Launch command) {
    if (settings.intervals().millis() == 0 || settings.has(Flag.SUMMARY)) {
      out.accept(layout.results(runs, subject(command)));
    }
  }

  private String subject(@Nullable Launch command) {
    if (settings.target() instanceof Target.Tasks tasks) {
      List<Integer> ids = tasks.processes().isEmpty() ? tasks.threads() : tasks.processes();
      return (tasks.processes().isEmpty() ? "thread" : "process")
          + " id '"
          + listed(ids.toString())
          + "'";
    } else if (settings.target() instanceof Target.Cpus chosen) {
      return chosen.cpus().equals(Proc.onlineCpus())
          ? "'system wide'"
          : "'CPU(s) " + listed(chosen.cpus().toString()) + "'";
    }
    return "'" + String.join(" ", Objects.requireNonNull(command).words()) + "'";
  }

  /** Turns "[1, 2]" into "1,2". */
  private static String listed(String collection) {
    return collection.substring(1, collection.length() - 1).replace(" ", "");
  }
}
