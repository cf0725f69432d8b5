package dev.unspool.record.capture;

import dev.unspool.linux.Host;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.TimeOrder;
import dev.unspool.perfdata.WaitFlags;
import dev.unspool.perfdata.Wakeups;
import dev.unspool.pipeline.BacklogLimit;
import dev.unspool.record.account.Account;
import dev.unspool.record.event.PlannedEvent;
import dev.unspool.record.event.PlannedEvent.Role;
import dev.unspool.record.step.SteppingCost;
import dev.unspool.record.stop.FollowedChildren;
import dev.unspool.record.stop.PtraceAccess;
import dev.unspool.record.stop.StackSampler;
import dev.unspool.record.stop.StopCost;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The sources of a recording, and the thread that keeps them empty however slow the pipeline may
 * be.
 */
public final class Capture implements AutoCloseable {
  /** In the misc field of a FINISHED_ROUND record: it is time to write the records before it. */
  public static final int FLUSH = 1;

  /** Short, so that the pipeline finds a process and its files still there. */
  static final int PAUSE_MILLIS = 20;

  private static final long MILLISECOND = 1_000_000;
  private static final long NEVER = Long.MAX_VALUE;

  /**
   * When to sample.
   *
   * @param delayMillis -1 to wait until {@link #enable} is called
   * @param isControlled that may be called
   * @param durationMillis counts from the end of the delay; 0 for no limit
   */
  public record Schedule(long delayMillis, long durationMillis, boolean isControlled) {
    public Schedule(long delayMillis, long durationMillis) {
      this(delayMillis, durationMillis, false);
    }

    public boolean hasNoGap() {
      return delayMillis == 0 && !isControlled;
    }
  }

  /**
   * Whose samples are wanted.
   *
   * @param inherits those of the threads and processes that the target starts too
   * @param overhead the share by which stopping threads may slow them; 0 if none may be stopped
   */
  public record Scope(Target target, boolean inherits, double overhead) {}

  private final List<PlannedEvent> planned;
  private final Scope scope;
  private final Header header;
  private final @Nullable RingSource rings;
  private final List<Integer> threads;
  private final List<Source> sources = new CopyOnWriteArrayList<>();
  private final Backlog backlog = new Backlog();
  private final Copier copier;
  private final Handover handover = new Handover();
  private final Semaphore ready = new Semaphore(0);
  private volatile @Nullable StopSource stops;
  private boolean isSampling; // guarded by this object's lock
  private @Nullable Thread drain;
  private @Nullable Throwable failure;
  private long begin;
  private long nowMillis; // since then
  private long stoppedAt;
  private volatile boolean stopping;
  private final AtomicLong rounds = new AtomicLong();

  /** The times, on the events' clock, at which waits ceased to be watched. */
  private final Queue<Long> pauses = new ConcurrentLinkedQueue<>();

  /**
   * Opens the events, not yet enabled. A command must be started by the thread that calls this.
   *
   * @param ringSize bytes for each CPU, a power of two; or 0 to suit the events
   */
  public static Capture ofEvents(
      List<PlannedEvent> planned, Scope scope, int ringSize, Consumer<String> warnings) {
    Header header = new Header(ByteOrder.nativeOrder());
    RingSource rings = new RingSource(planned, scope, ringSize, header.events(), warnings);
    try {
      return new Capture(planned, scope, header, rings);
    } catch (RuntimeException failed) {
      rings.close();
      throw failed;
    }
  }

  /**
   * Takes every sample by stopping threads. The events {@link PlannedEvent#suitStops suit} that.
   */
  public static Capture ofStops(List<PlannedEvent> planned, Scope scope) {
    Header header = new Header(ByteOrder.nativeOrder());
    for (PlannedEvent event : planned) {
      header
          .events()
          .add(event.ringAttr(), new long[] {header.events().all().size() + 1})
          .rename(event.name());
    }
    return new Capture(planned, scope, header, null);
  }

  private Capture(
      List<PlannedEvent> planned, Scope scope, Header header, @Nullable RingSource rings) {
    this.planned = planned;
    this.scope = scope;
    this.header = header;
    this.rings = rings;
    threads =
        rings != null && scope.target() instanceof Target.Tasks
            ? rings.threads()
            : scope.target().runningThreads();
    copier = new Copier(header.events(), backlog, BacklogLimit.bytes());
    if (rings != null) {
      add(rings);
    }
    if (rings == null || StopSource.isNeeded(planned, scope.target())) {
      var _ = addStops();
    }
  }

  /** The drain waits for the first of them, and empties all. */
  void add(Source source) {
    sources.add(source);
  }

  private synchronized StopSource addStops() {
    FollowedChildren heirs = scope.inherits() ? FollowedChildren.ALL : FollowedChildren.NONE;
    StopSource added =
        new StopSource(
            planned, header.events(), scope.target(), heirs, rings == null, scope.overhead());
    added.setSampling(isSampling);
    copier.dropReplaced(added.takeovers());
    add(added);
    stops = added;
    return added;
  }

  public List<PlannedEvent> planned() {
    return planned;
  }

  /** Describes the records as {@link #records} gives them. */
  public Header header() {
    return header;
  }

  /** The threads that were attached to. */
  public List<Integer> threads() {
    return threads;
  }

  /** False if all samples come from stopping threads. */
  public boolean hasEvents() {
    return rings != null;
  }

  /** The bytes of each CPU's ring, or 0. */
  public int ringSize() {
    return rings == null ? 0 : rings.ringSize();
  }

  /** The events whose time can be set against their samples. */
  public List<Account> accounts() {
    return rings != null
        ? rings.accounts()
        : List.of(Objects.requireNonNull(stops).account(planned));
  }

  /** Has each exec followed by a record of its arguments. To be called before {@link #start}. */
  public void readCommandLines() {
    copier.readCommandLines();
  }

  /** Starts the drain, and the sampling unless a command's exec will. */
  public void start(Schedule schedule) {
    drain = Thread.ofPlatform().name("drain").daemon().start(() -> drain(schedule));
    ready.acquireUninterruptibly();
    boolean isCommand = scope.target() instanceof Target.Command;
    if (rings != null && !isCommand) {
      rings.startTracking();
    }
    boolean hasWaits = planned.stream().anyMatch(event -> event.role() == Role.OFF_CPU);
    if (stops == null && isCommand && !schedule.hasNoGap() && hasWaits) {
      var _ = addStops(); // for the threads that are asleep when sampling is switched on
    }
    if (stops != null) {
      stops.attach(threads);
    }
    if (schedule.delayMillis() == 0) {
      setSampling(true, isCommand ? rings : null);
    }
  }

  /**
   * Lets stops follow a command's orphans. That changes this process, so a library may not ask for
   * it.
   */
  public void adoptOrphans() {
    if (stops != null && scope.inherits()) {
      stops.adoptOrphans();
    }
  }

  /** Hears of the command's process, once it has started. */
  public void launched(int pid) {
    if (stops != null) {
      stops.launched(pid);
    }
  }

  /**
   * From now on takes the samples of a process by stopping its threads, and runs a hook at each
   * stop. They replace those of the first clock, or of the default event. False if that cannot be
   * had.
   */
  public synchronized boolean takeOver(int pid, StackSampler.Hook hook) {
    StopSource source = stops;
    return scope.overhead() > 0
        && !stopping
        && !(scope.target() instanceof Target.Cpus)
        && (source != null ? source : addStops()).takeOver(pid, hook);
  }

  /** Makes the first {@link #takeOver} quick. */
  public synchronized void prepareTakeOver() {
    if (stops == null && scope.overhead() > 0) {
      var _ = addStops();
      var _ = PtraceAccess.refusal(List.of());
    }
  }

  /** Ends a {@link #takeOver}, for a process that has exited or runs another program. */
  public void giveBack(int pid) {
    if (stops != null) {
      stops.giveBack(pid);
    }
  }

  /** Hears that a thread's stack was larger than its copy. */
  public void outran(int tid) {

    if (stops != null) {
      stops.readMoreOf(tid);
    }
  }

  /** Switches all events, or with a name that one. False if there is none of that name. */
  public synchronized boolean enable(String name, boolean isOn) {
    boolean isKnown = name.isEmpty();
    if (name.isEmpty() && !stopping) {
      setSampling(isOn, null);
    }
    for (Event event : header.events().all()) {
      if (event.name().equals(name)) {
        isKnown |= stopping || (rings != null && rings.setSampling(event, isOn));
      }
      // Only now, or a wait that began in between would last through the pause.
      if (!stopping
          && !isOn
          && planned.get(event.index()).role() == Role.OFF_CPU
          && (name.isEmpty() || name.equals(event.name()))) {
        pauses.add(Host.now((int) event.attr().get(Field.CLOCKID)));
      }
    }
    return isKnown;
  }

  /** From now on no sample waits for others before it goes to the pipeline. */
  public void stayPrompt() {
    handover.stayPrompt();
  }

  /** Has more FINISHED_ROUND records made soon, and gives the number of those so far. */
  public long hurry() {
    handover.hurry();
    return rounds.get();
  }

  private void endRound(int misc) {
    copier.endRound(misc);
    rounds.incrementAndGet();
  }

  private synchronized void setSampling(boolean isOn, @Nullable Source but) {
    isSampling = isOn;
    for (Source source : sources) {
      if (!source.equals(but)) {
        source.setSampling(isOn);
      }
    }
  }

  /** In order of time. They end after {@link #stop}, the schedule or the last recorded thread. */
  public RecordSource records() {
    RecordSource ordered = new TimeOrder(backlog, header.events());
    RecordSource records = rings == null ? ordered : rings.refine(ordered);
    for (Event event : header.events().all()) {
      Wakeups format = planned.get(event.index()).wakeups();
      if (format != null) {
        records = new WakeupFilter(records, header.events(), event, format::woken, threads);
      }
    }
    for (Event event : header.events().all()) {
      if (planned.get(event.index()).role() == Role.OFF_CPU) {
        int clock = (int) event.attr().get(Field.CLOCKID);
        return new OffCpu(
            records,
            header.events(),
            event,
            rings == null ? WaitFlags.POLLED : 0,
            pauses,
            () -> Host.now(clock) - (System.nanoTime() - stoppedAt));
      }
    }
    return records;
  }

  /** Any thread may call this, at any time. */
  public void stop() {
    stopping = true;
    sources.getFirst().wake();
  }

  private void drain(Schedule schedule) {
    try {
      prepare();
      drainUntilStopped(schedule);
      stopping = true;
      stoppedAt = System.nanoTime();
      setSampling(false, null);
      sources.forEach(Source::finish);
      emptySources();
      backlog.publish();
    } catch (RuntimeException | Error problem) {
      failure = problem;
    } finally {
      backlog.end();
    }
  }

  /**
   * Among a hundred busy threads the drain needs priority, and must never wait for a lock that a
   * starved thread of ours holds. Loading a class can mean that, so it runs once before they start.
   */
  private void prepare() {
    try {
      Host.favourThisThread();
      var _ = sources.getFirst().await(0);
      endRound(0);
      backlog.publish();
    } finally {
      ready.release();
    }
  }

  private void drainUntilStopped(Schedule schedule) {
    begin = System.nanoTime();
    long delay = Math.max(0, schedule.delayMillis());
    long start = delay == 0 ? NEVER : delay;
    long end = schedule.durationMillis() == 0 ? NEVER : delay + schedule.durationMillis();
    while (!stopping && nowMillis < end) {
      if (nowMillis >= start) {
        setSampling(true, null);
        start = NEVER;
      }
      if (!drainOnce(Math.min(start, end) - nowMillis)) {
        return;
      }
    }
  }

  /** False once every recorded thread has ended. The JIT compiles a method sooner than a loop. */
  private boolean drainOnce(long mostMillis) {
    if (!pause(mostMillis)) {
      return false;
    }
    nowMillis = (System.nanoTime() - begin) / MILLISECOND;
    emptySources();
    if (copier.isDue(handover, nowMillis)) {
      handOver();
    }
    return true;
  }

  private boolean pause(long mostMillis) {
    if (handover.isIdle() && rings != null && stops == null) {
      return rings.awaitAny((int) Math.min(handover.interval(), mostMillis), handover::isHurried);
    }
    return sources.getFirst().await((int) Math.min(PAUSE_MILLIS, mostMillis));
  }

  /**
   * A record is put in order one round after its own, and delivered in the round after that. Two
   * quick rounds now spare it two pauses.
   */
  private void handOver() {
    endRound(0);
    emptySources();
    endRound(0);
    emptySources();
    endRound(handover.endsInterval() ? FLUSH : 0);
    backlog.publish();
  }

  private void emptySources() {
    for (Source source : sources) {
      source.moveTo(copier);
    }
  }

  /** Once the records have ended: the {@link System#nanoTime} at which sampling did. */
  public long stoppedAt() {
    return stoppedAt;
  }

  /** Once the records have ended. */
  public Losses losses() {
    if (failure instanceof Error error) {
      throw error;
    } else if (failure != null) {
      throw new IllegalStateException("the records could not be read", failure);
    }
    return rings == null ? copier.losses(0, false) : rings.lossesOf(copier);
  }

  /** Null unless threads were stopped. */
  public @Nullable StopCost stopCost() {
    return stops == null ? null : stops.cost();
  }

  /** Null unless branches were recorded in software. */
  public @Nullable SteppingCost steppingCost() {
    return stops == null ? null : stops.steppingCost();
  }

  /** The CPU time of the recorded threads while they were sampled, or -1 if no clock counted it. */
  public long ranNanos() {
    for (Account account : accounts()) {
      if (account.counts() != null && account.event().isTime()) {
        return account.counts().total();
      }
    }
    StopCost cost = stopCost();
    return cost == null ? -1 : cost.ranNanos();
  }

  /** The room that an event's samples have taken in the rings. */
  public long ringBytes(int event) {
    return copier.ringBytes(event);
  }

  @Override
  public void close() {
    stop();
    try {
      if (drain != null) {
        drain.join();
      }
    } catch (InterruptedException problem) {
      throw new IllegalStateException(problem);
    }
    sources.forEach(Source::close);
  }
}
