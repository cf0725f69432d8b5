package dev.unspool.record.capture;

import dev.unspool.linux.Host;
import dev.unspool.linux.Ring;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Chunk;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.PerfDataWriter;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.TimeOrder;
import dev.unspool.record.account.Account;
import dev.unspool.record.event.PlannedEvent;
import dev.unspool.record.step.SoftwareBranches;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Open events, and the thread that keeps their rings empty however slow the pipeline may be. */
public final class Capture implements AutoCloseable {
  /** Short, so that the pipeline finds a process and its files still there. */
  private static final int PAUSE_MILLIS = 20;

  /** Even without records the pipeline hears of so many pauses, and can write what it holds. */
  private static final int IDLE_PAUSES = 8;

  private static final long LEAST_BACKLOG = 256 << 20;
  private static final long BACKLOG_PER_CPU = 32 << 20;

  /** With less room than this, a ring may have refused the record of a mapping. */
  private static final int LEAST_ROOM = 8 << 10;

  private static final long MILLISECOND = 1_000_000;
  private static final long NEVER = Long.MAX_VALUE;

  /**
   * When to sample.
   *
   * @param durationMillis counts from the end of the delay; 0 for no limit
   */
  public record Schedule(long delayMillis, long durationMillis) {}

  private final Target target;
  private final OpenEvents events;
  private final FollowedEvents probes;
  private final Rings rings;
  private final Header header = new Header(ByteOrder.nativeOrder());
  private final Backlog backlog = new Backlog();
  private final Copier copier;
  private final @Nullable SoftwareBranches stepping;
  private final Chunk[] chunks;
  private final List<ThreadCounters> counters = new ArrayList<>();
  private final List<Account> accounts = new ArrayList<>();
  private final Queue<Overflow> overflows = new ConcurrentLinkedQueue<>();
  private final Semaphore ready = new Semaphore(0);
  private @Nullable FastClock fastClock;
  private boolean wasFull;
  private @Nullable Thread drain;
  private @Nullable Throwable failure;
  private long stoppedAt;
  private volatile boolean stopping;

  /**
   * Opens the events, not yet enabled. A command must be started by the thread that calls this.
   *
   * @param inherits give probes to the threads and processes that the target starts
   * @param ringSize bytes for each CPU, a power of two; or 0 to suit the events
   */
  public Capture(
      List<PlannedEvent> planned,
      Target target,
      boolean inherits,
      int ringSize,
      Consumer<String> warnings) {
    this.target = target;
    events = OpenEvents.open(planned, target, warnings);
    probes = new FollowedEvents(planned, target, ringSize, warnings);
    try {
      probes.attach(events.threads(), inherits);
      for (int i = 0; i < planned.size(); i++) {
        PlannedEvent event = planned.get(i);
        long[] ids =
            FollowedEvents.isFollowed(event, target)
                ? new long[] {probes.idOf(event)}
                : events.ids(i);
        header.events().add(event.ringAttr(), ids).rename(event.name());
      }
      stepping = SoftwareBranches.of(planned, header.events(), threads());
      rings = new Rings(events.byCpu(), planned, ringSize);
    } catch (RuntimeException failed) {
      probes.close();
      events.close();
      throw failed;
    }
    long wanted = Math.max(LEAST_BACKLOG, BACKLOG_PER_CPU * rings.all().size());
    long limit = Math.min(wanted, Runtime.getRuntime().maxMemory() / 2);
    copier = new Copier(header.events(), backlog, limit, stepping);
    chunks = new Chunk[rings.all().size()];
    for (int i = 0; i < chunks.length; i++) {
      chunks[i] = new Chunk(rings.all().get(i).data(), null);
    }
    for (Event event : header.events().all()) {
      account(event, planned.get(event.index()));
    }
  }

  private void account(Event event, PlannedEvent plan) {
    if (!plan.measuresTime()) {
      return;
    } else if (target instanceof Target.Cpus) {
      if (event.isTime()) {
        accounts.add(new Account(event, null, false));
      }
      return;
    }
    boolean isLone = header.events().all().size() == 1 && target instanceof Target.Command;
    FastClock fast =
        isLone && event.isTime() && plan.hasUsualRate()
            ? new FastClock(plan.kernelAttr(), events.ringOwners(), ringSize())
            : null;
    fastClock = fast;
    counters.add(
        new ThreadCounters(
            event, plan::runsOn, events.threads(), fast == null ? () -> {} : fast::takeOver));
    accounts.add(new Account(event, counters.getLast(), event.isTime() && plan.isPartial()));
  }

  /** The events whose time can be set against their samples. */
  public List<Account> accounts() {
    return accounts;
  }

  /** The CPU time of the recorded threads while they were sampled, or -1 if no clock counted it. */
  public long ranNanos() {
    for (Account account : accounts) {
      if (account.counts() != null && account.event().isTime()) {
        return account.counts().total();
      }
    }
    return -1;
  }

  private void setSampling(boolean isOn) {
    events.setEnabled(false, isOn);
    probes.setEnabled(isOn);
    counters.forEach(counter -> counter.setEnabled(isOn));
    if (fastClock != null && !isOn) {
      fastClock.stop();
    }
  }

  /** Describes the records as {@link #records} gives them. */
  public Header header() {
    return header;
  }

  /** The threads that were attached to. */
  public List<Integer> threads() {
    return target instanceof Target.Tasks ? events.threads() : List.of();
  }

  /** Null unless some event's branches come from it. */
  public @Nullable SoftwareBranches stepping() {
    return stepping;
  }

  public int ringSize() {
    return chunks[0].bytes().capacity();
  }

  /** Starts the drain, and enables the events unless the command's exec will. */
  public void start(Schedule schedule) {
    drain = Thread.ofPlatform().name("drain").daemon().start(() -> drain(schedule));
    ready.acquireUninterruptibly();
    if (!(target instanceof Target.Command)) {
      events.setEnabled(true, true);
      if (schedule.delayMillis() == 0) {
        setSampling(true);
      }
    }
  }

  /** In order of time. They end after {@link #stop}, the schedule or the last recorded thread. */
  public RecordSource records() {
    RecordSource ordered =
        new MappingRecovery(new TimeOrder(backlog, header.events()), header.events(), overflows);
    if (fastClock != null) {
      return fastClock.filter(ordered, header.events().all().getFirst());
    }
    for (Event event : header.events().all()) {
      if (event.isOffCpu() && event.attr().has(Field.CONTEXT_SWITCH)) {
        int clock = (int) event.attr().get(Field.CLOCKID);
        return new OffCpu(
            ordered,
            header.events(),
            event,
            () -> Host.now(clock) - (System.nanoTime() - stoppedAt));
      }
    }
    return ordered;
  }

  /** Any thread may call this, at any time. */
  public void stop() {
    stopping = true;
    rings.wake();
  }

  private void drain(Schedule schedule) {
    try {
      prepare();
      drainUntilStopped(schedule);
      stoppedAt = System.nanoTime();
      setSampling(false);
      events.setEnabled(true, false);
      emptyRings();
      if (stepping != null) {
        stepping.finish();
        copier.copyStepped();
      }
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
      var _ = rings.await(0);
      copier.endRound();
      backlog.publish();
    } finally {
      ready.release();
    }
  }

  private void drainUntilStopped(Schedule schedule) {
    long begin = System.nanoTime();
    long start = schedule.delayMillis() == 0 ? NEVER : schedule.delayMillis();
    long end =
        schedule.durationMillis() == 0 ? NEVER : schedule.delayMillis() + schedule.durationMillis();
    int idle = 0;
    int pause = probes.isEmpty() ? PAUSE_MILLIS : 1; // their rings wake no one
    for (long now = 0; !stopping && now < end; now = (System.nanoTime() - begin) / MILLISECOND) {
      if (now >= start) {
        setSampling(true);
        start = NEVER;
      }
      if (!rings.await((int) Math.min(pause, Math.min(start, end) - now))) {
        return;
      }
      idle = emptyRings() ? 0 : idle + 1;
      if (idle % IDLE_PAUSES <= 1) {
        // A record is put in order one round after its own, and delivered in the round after that.
        // Two quick rounds now spare it two pauses.
        copier.endRound();
        emptyRings();
        copier.endRound();
        emptyRings();
        copier.endRound();
        backlog.publish();
      }
    }
  }

  private boolean emptyRings() {
    boolean found = !probes.isEmpty() && probes.copyTo(copier);
    for (int i = 0; i < chunks.length; i++) {
      Ring ring = rings.all().get(i);
      long tail = ring.tail();
      long head = ring.head();
      long room = ringSize() - (head - tail);
      boolean hasOverflowed = room < Math.min(LEAST_ROOM, ringSize() / 2);
      if (hasOverflowed) {
        copier.beginOverflow();
      }
      for (; tail != head; found = true) {
        tail += copier.copy(chunks[i], tail);
        ring.release(tail);
      }
      wasFull |= room <= Math.min(PerfDataWriter.MAX_RECORD_SIZE, ringSize() / 2);
      if (hasOverflowed) {
        overflows.add(copier.endOverflow());
      }
    }
    return copier.copyStepped() || found;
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
      throw new IllegalStateException("the rings could not be read", failure);
    }
    return copier.losses(events.lost() + probes.lost(), wasFull || probes.wasFull());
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
    counters.forEach(ThreadCounters::close);
    if (fastClock != null) {
      fastClock.close();
    }
    probes.close();
    rings.close();
    events.close();
  }
}
