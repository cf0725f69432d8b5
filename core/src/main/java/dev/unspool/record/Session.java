package dev.unspool.record;

import dev.unspool.base.Failure;
import dev.unspool.elf.Binaries;
import dev.unspool.linux.Child;
import dev.unspool.linux.EventClock;
import dev.unspool.linux.Host;
import dev.unspool.linux.Launch;
import dev.unspool.linux.Signals;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Damage;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.SyntheticRecords;
import dev.unspool.pipeline.InputMode;
import dev.unspool.pipeline.KernelListener;
import dev.unspool.pipeline.Pipeline;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.record.account.Account;
import dev.unspool.record.account.NotSampled;
import dev.unspool.record.capture.Capture;
import dev.unspool.record.capture.Losses;
import dev.unspool.record.capture.Synthesizer;
import dev.unspool.record.capture.Target;
import dev.unspool.record.event.PlannedEvent;
import dev.unspool.record.event.Sampling;
import dev.unspool.record.jit.JitNames;
import dev.unspool.record.language.LiveRuntimes;
import dev.unspool.record.mapping.MappingCorrector;
import dev.unspool.record.store.Store;
import dev.unspool.stack.End;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One recording, from the start of its events and its command to the end of both. */
final class Session implements Control.Listener {
  /** Ctrl-C reaches the command too. It gets this long to end in its own way. */
  private static final long GRACE_MILLIS = 100;

  /** The file is finished after this long, whether or not a terminated command has ended. */
  private static final long PATIENCE_MILLIS = 1000;

  private final Settings settings;
  private final List<PlannedEvent> events;
  private final Capture capture;
  private final Workload workload;
  private final Store.Place place;
  private final Consumer<String> warnings;
  private final Notices notices;
  private final int self = Host.processId();
  private final boolean excludesSelf;
  private volatile boolean wasInterrupted;

  Session(
      Settings settings,
      Capture capture,
      Workload workload,
      Store.Place place,
      Consumer<String> warnings) {
    this.place = place;
    this.settings = settings;
    this.events = capture.planned();
    this.capture = capture;
    this.workload = workload;
    this.warnings = warnings;
    excludesSelf = settings.sampling().has(Sampling.Flag.EXCLUDE_SELF);
    notices = new Notices(settings, events, warnings);
  }

  /** Without {@code stop}, it is signals that ask for an early end. */
  Result run(
      @Nullable Launch command,
      Control control,
      SampleSink observer,
      Monitor monitor,
      Binaries binaries,
      @Nullable CompletionStage<?> stop) {
    notices.atStart(capture.threads());
    EventClock clock = new EventClock((int) events.getFirst().kernelAttr().get(Field.CLOCKID));
    try (Signals signals = new Signals();
        JitNames jit = new JitNames(clock);
        LiveRuntimes runtimes =
            new LiveRuntimes(capture, binaries, clock, settings.namesJvmCode())) {
      if (stop == null) {
        signals.onStop(this::interrupt);
        signals.keepChildren();
        capture.adoptOrphans();
        if (settings.storage().rotation().isOn()) {
          signals.on("USR2", this::snapshot);
        }
      }

      runtimes.meet(capture.threads());
      if (settings.sampling().has(Sampling.Flag.COMMAND_LINES)) {
        capture.readCommandLines();
      }
      capture.start(settings.schedule());
      long started = System.nanoTime();
      SyntheticRecords synthesizer =
          synthesizer(); // at once, before the tasks that are sampled can end
      long begin = command == null ? started : System.nanoTime();
      if (command != null && settings.target() instanceof Target.Command) {
        runtimes.launch(command, () -> start(command));
      } else if (command != null) {
        var _ = start(command);
      }
      if (stop != null) {
        var _ = stop.thenRun(this::interrupt);
      }
      try (Control.Listening _ = control.listen(this)) {
        Store store = new Store(place, settings.storage(), capture, binaries, jit, warnings);
        monitor.started(capture.header(), place.requests());
        RecordSource records =
            new MappingCorrector(
                synthesizer.before(capture.records()),
                capture.header(),
                binaries,
                clock,
                settings.storage().buildIds());
        records = jit.watching(records, capture.header().events());
        // What a thread is found to have missed in its life need not lie in the last seconds.
        for (Account account :
            settings.storage().window().isOn() ? List.<Account>of() : capture.accounts()) {
          records = new NotSampled(records, capture.header().events(), account, root());
        }
        pump(
            records,
            runtimes,
            store.and(observer).and(monitor).and(this::noteOutrun),
            monitor.kernel(),
            binaries);
        return finish(store, Math.max(0, capture.stoppedAt() - begin), stop != null);
      } catch (Failure failure) {
        capture.stop();
        boolean wasRunning = workload.terminate();
        boolean goesOn = wasRunning && workload.await(PATIENCE_MILLIS) == null;
        String fate = goesOn ? " was told to end, but is still running" : " was terminated";
        throw wasRunning ? new Failure(failure.message() + "\nThe command" + fate + ".") : failure;
      } finally {
        workload.terminate();
      }
    }
  }

  private int start(Launch command) {
    workload.start(command, settings.storage().isStandardOutput(), capture::stop);
    capture.launched(workload.pid());
    return workload.pid();
  }

  private NotSampled.Root root() {
    boolean isCommand = settings.target() instanceof Target.Command;
    int tid = capture.threads().isEmpty() ? workload.pid() : capture.threads().getFirst();
    boolean isWhole = isCommand && settings.inherits() && settings.schedule().hasNoGap();
    return new NotSampled.Root(
        tid,
        () -> {
          Child.Exit exit = isWhole ? workload.await(GRACE_MILLIS) : null;
          return exit == null ? 0 : exit.cpuNanos();
        });
  }

  @Override
  public boolean setEnabled(String event, boolean enabled) {
    return capture.enable(event, enabled);
  }

  @Override
  public void stop() {
    capture.stop();
  }

  @Override
  public boolean snapshot() {
    boolean rotates = settings.storage().rotation().isOn();
    if (rotates) {
      var _ = place.requests().add();
    }
    return rotates;
  }

  private void interrupt() {
    wasInterrupted = true;
    workload.abandon();
    workload.await(GRACE_MILLIS);
    capture.stop();
  }

  private void pump(
      RecordSource records,
      LiveRuntimes runtimes,
      SampleSink sink,
      KernelListener kernel,
      Binaries binaries) {
    StackOptions stacks = StackOptions.WHOLE.joining(settings.joins() && capture.hasEvents());
    Pipeline pipeline =
        new Pipeline(
            InputMode.LIVE, capture.header(), binaries, kernel, stacks, this::isWanted, sink);
    Damage damage = new Damage();
    pipeline.consult(runtimes);
    pipeline.run(runtimes.watching(records), damage);
    runtimes.close(); // a JVM gets its flag back before a command is waited for
    damage.warnings().forEach(warnings);
  }

  private void noteOutrun(Sample sample) {
    if (sample.end() == End.DUMP_EXHAUSTED) {
      capture.outran(sample.fields().tid());
    }
  }

  private boolean isWanted(Sample sample) {
    return isWantedThread(sample.head().tid()) && !(excludesSelf && sample.head().pid() == self);
  }

  /** A command gets its events by inheritance, so here it can be had without only by choosing. */
  private boolean isWantedThread(int tid) {
    return !(settings.target() instanceof Target.Command)
        || (settings.inherits() ? tid != workload.parentId() : tid == workload.pid());
  }

  private SyntheticRecords synthesizer() {
    Event first = capture.header().events().all().getFirst();
    Synthesizer synthesizer = new Synthesizer(first);
    boolean samplesKernel = false;
    for (PlannedEvent event : events) {
      samplesKernel |= capture.hasEvents() && !event.kernelAttr().has(Field.EXCLUDE_KERNEL);
    }
    if (samplesKernel && !synthesizer.addKernel(settings.storage().buildIds())) {
      warnings.accept(
          "the kernel's frames will have no names, because /proc/kallsyms hides its addresses;"
              + " they need kernel.kptr_restrict=0, or CAP_SYSLOG");
    }
    if (settings.target() instanceof Target.Cpus) {
      synthesizer.addEveryThread();
    }
    synthesizer.addThreads(capture.threads());
    synthesizer.records().addEnd();
    return synthesizer.records();
  }

  private Result finish(Store store, long wallNanos, boolean isGuest) {
    Losses losses = capture.losses();

    boolean wasTerminated = workload.terminate();
    workload.await(PATIENCE_MILLIS);
    store.finish(losses.samples());
    if (isGuest) {
      workload.abandon(); // no second signal would come to end the waiting
    } else if (workload.isRunning()) {
      warnings.accept("the recording is complete; waiting for the command, which was told to end");
    }
    Child.Exit exit = workload.await(Long.MAX_VALUE);
    int status = exit != null ? exit.status() : wasTerminated ? 128 + Signals.TERMINATE : 0;
    boolean endedAsPlanned = wasTerminated && !wasInterrupted;
    if (store.tally().samples() == 0 && losses.samples() == 0) {
      notices.whenEmpty(exit, capture.ranNanos(), wallNanos);
    }
    List<String> names = new ArrayList<>();
    for (PlannedEvent event : events) {
      names.add(event.name());
    }
    return new Result(
        endedAsPlanned ? 0 : status,
        store.path(),
        store.files(),
        store.size(),
        store.tally(),
        losses,
        capture.stopCost(),
        capture.steppingCost(),
        names,
        store.costs(),
        capture.ringSize(),
        events.getFirst().lostKernel(),
        wallNanos,
        exit != null && settings.target() instanceof Target.Command
            ? Math.max(exit.cpuNanos(), capture.ranNanos()) // the first leaves out orphans
            : capture.ranNanos());
  }
}
