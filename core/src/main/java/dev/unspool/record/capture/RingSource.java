package dev.unspool.record.capture;

import dev.unspool.linux.Ring;
import dev.unspool.perfdata.Chunk;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.PerfDataWriter;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.record.account.Account;
import dev.unspool.record.event.PlannedEvent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The kernel's events, with their rings and the counters that account for their time. */
final class RingSource implements Source {
  /** With less room than this, a ring may have refused the record of a mapping. */
  private static final int LEAST_ROOM = 8 << 10;

  private final Target target;
  private final Events described;
  private final OpenEvents events;
  private final FollowedEvents probes;
  private final Rings rings;
  private final Chunk[] chunks;
  private final List<ThreadCounters> counters = new ArrayList<>();
  private final List<Account> accounts = new ArrayList<>();
  private final Queue<Overflow> overflows = new ConcurrentLinkedQueue<>();
  private @Nullable FastClock fastClock;
  private boolean wasFull;

  /** Opens the events, not yet enabled, and adds them to {@code described}. */
  RingSource(
      List<PlannedEvent> planned,
      Capture.Scope scope,
      int ringSize,
      Events described,
      Consumer<String> warnings) {
    target = scope.target();
    this.described = described;
    events = OpenEvents.open(planned, target, warnings);
    probes = new FollowedEvents(planned, target, ringSize, warnings);
    try {
      probes.attach(events.threads(), scope.inherits());
      for (int i = 0; i < planned.size(); i++) {
        PlannedEvent event = planned.get(i);
        long[] ids =
            FollowedEvents.isFollowed(event, target)
                ? new long[] {probes.idOf(event)}
                : events.ids(i);
        described.add(event.ringAttr(), ids).rename(event.name());
      }
      rings = new Rings(events.byCpu(), planned, ringSize);
    } catch (RuntimeException failed) {
      probes.close();
      events.close();
      throw failed;
    }
    chunks = new Chunk[rings.all().size()];
    Arrays.setAll(chunks, i -> new Chunk(rings.all().get(i).data(), null));
    for (Event event : described.all()) {
      if (planned.get(event.index()).measuresTime()) {
        account(event, planned.get(event.index()));
      }
    }
  }

  private void account(Event event, PlannedEvent plan) {
    if (target instanceof Target.Cpus) {
      if (event.isTime()) {
        accounts.add(new Account(event, null, false));
      }
      return;
    }
    Runnable hastening = () -> {};
    if (described.all().size() == 1
        && target instanceof Target.Command
        && event.isTime()
        && plan.hasUsualRate()) {
      fastClock = new FastClock(plan, events.ringOwners(), ringSize());
      hastening = fastClock::takeOver;
    }
    counters.add(new ThreadCounters(event, plan::runsOn, events.threads(), hastening));
    accounts.add(new Account(event, counters.getLast(), event.isTime() && plan.isPartial()));
  }

  List<Account> accounts() {
    return accounts;
  }

  List<Integer> threads() {
    return events.threads();
  }

  int ringSize() {
    return chunks[0].bytes().capacity();
  }

  /** Adds the stages that its records need, once they are in order of time. */
  RecordSource refine(RecordSource ordered) {
    RecordSource records = new MappingRecovery(ordered, described, overflows);
    return fastClock == null ? records : fastClock.filter(records, described);
  }

  void startTracking() {
    events.setEnabled(true, true);
  }

  @Override
  public void setSampling(boolean isOn) {
    events.setEnabled(false, isOn);
    probes.setEnabled(isOn);
    counters.forEach(counter -> counter.setEnabled(isOn));
    if (fastClock != null && !isOn) {
      fastClock.stop();
    }
  }

  /** False for an event that cannot be switched alone: a probe that follows threads. */
  boolean setSampling(Event event, boolean isOn) {
    for (Account account : accounts) {
      if (account.event().index() == event.index()
          && account.counts() instanceof ThreadCounters counts) {
        counts.setEnabled(isOn);
      }
    }
    return events.setEnabled(event.index(), isOn);
  }

  @Override
  public boolean await(int millis) {
    return rings.await(probes.isEmpty() ? millis : Math.min(millis, 1)); // their rings wake no one
  }

  /** For a target that is asleep: see {@link Rings#awaitAny}. */
  boolean awaitAny(int millis, BooleanSupplier isOver) {
    return probes.isEmpty() ? rings.awaitAny(millis, isOver) : await(millis);
  }

  @Override
  public void wake() {
    rings.wake();
  }

  @Override
  public void moveTo(Copier copier) {
    if (!probes.isEmpty()) {
      probes.copyTo(copier);
    }
    for (int i = 0; i < chunks.length; i++) {
      Ring ring = rings.all().get(i);
      long head = ring.head();
      if (head != ring.tail()) {
        move(ring, chunks[i], head, copier);
      }
    }
  }

  private void move(Ring ring, Chunk data, long head, Copier copier) {
    long tail = ring.tail();
    long room = ringSize() - (head - tail);
    boolean hasOverflowed = room < Math.min(LEAST_ROOM, ringSize() / 2);
    if (hasOverflowed) {
      copier.beginOverflow();
    }
    while (tail != head) {
      tail += copier.copy(data, tail);
      ring.release(tail);
    }
    wasFull |= room <= Math.min(PerfDataWriter.MAX_RECORD_SIZE, ringSize() / 2);
    if (hasOverflowed) {
      overflows.add(copier.endOverflow());
    }
  }

  @Override
  public void finish() {
    events.setEnabled(true, false);
  }

  Losses lossesOf(Copier copier) {
    return copier.losses(events.lost() + probes.lost(), wasFull || probes.wasFull());
  }

  @Override
  public void close() {
    counters.forEach(ThreadCounters::close);
    if (fastClock != null) {
      fastClock.close();
    }
    probes.close();
    rings.close();
    events.close();
  }
}
