package dev.unspool.record.step;

import com.carrotsearch.hppc.IntHashSet;
import dev.unspool.isa.Stepping;
import dev.unspool.linux.Alarm;
import dev.unspool.linux.Host;
import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.record.event.PlannedEvent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.SynchronousQueue;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Branch records without the hardware. The kernel's samples of a clock are mere ticks that tell who
 * is running. As often as the budget allows, a {@link Stepper} takes a sample of that thread.
 */
public final class SoftwareBranches implements Stepper.Listener {
  private static final long GUESSED_NANOS = 500_000;
  private static final long ALARM_NANOS = 2_000_000;
  private static final int MOST_THREADS = 256;
  private static final long FAREWELL_MILLIS = 200;

  private final Stepping isa;
  private final List<SteppedEvent> sources = new ArrayList<>();
  private final int clock;
  private final SampleRecord tick = new SampleRecord();
  private final SynchronousQueue<SampleRequest> requests = new SynchronousQueue<>();

  // Guarded by this object's lock, and so are the sources.
  private final List<Thread> steppers = new ArrayList<>();
  private final IntHashSet held = new IntHashSet();
  private final ArrayDeque<byte[]> made = new ArrayDeque<>();
  private final Map<String, Long> failures = new HashMap<>();
  private final Contention contention = new Contention();
  private final SplittableRandom random = new SplittableRandom();
  private IntPredicate isWanted = _ -> true;
  private long samples;
  private long empty;
  private long steps;
  private long retraced;
  private long ticks;
  private long exits;
  private long heldNanos;

  /**
   * Null if no event is stepped. It fails if stepping is not possible here.
   *
   * @param events describes the samples of the {@code planned}
   * @param threads those that are running already
   */
  public static @Nullable SoftwareBranches of(
      List<PlannedEvent> planned, Events events, List<Integer> threads) {
    for (PlannedEvent event : planned) {
      if (event.isStepped()) {
        return new SoftwareBranches(Requirements.check(threads), planned, events);
      }
    }
    return null;
  }

  private SoftwareBranches(Stepping isa, List<PlannedEvent> planned, Events events) {
    this.isa = isa;
    Events clocks = new Events();
    for (Event event : events.all()) {
      PlannedEvent plan = planned.get(event.index());
      if (plan.isStepped()) {
        RateLimiter limiter = new RateLimiter(plan.overhead(), GUESSED_NANOS, random);
        Event ticking = clocks.add(plan.kernelAttr(), event.ids());
        sources.add(
            new SteppedEvent(event, ticking, plan.branchDepth(), limiter, new Subsampling()));
      }
    }
    clock = (int) events.all().getFirst().attr().get(Field.CLOCKID);
  }

  /** Leaves alone the threads whose samples would be discarded. */
  public synchronized void followOnly(IntPredicate threads) {
    isWanted = threads;
  }

  /** Takes a sample from the rings if it is a tick, and tells whether it was. */
  public synchronized boolean takeTick(Event event, RawRecord sample) {
    for (int i = 0; i < sources.size(); i++) {
      SteppedEvent source = sources.get(i);
      if (source.event().index() == event.index()) {
        tick.parse(sample, source.ticks());
        if (isWanted.test(tick.tid())) {
          source.limiter().ran(tick.period());
          ticks++;
          offer();
        }
        return true;
      }
    }
    return false;
  }

  public synchronized void exited(int tid) {
    exits += isWanted.test(tid) ? 1 : 0;
  }

  /** Clocks tick together, so the thread goes to whichever event has waited longest. */
  private void offer() {
    SteppedEvent neediest = sources.getFirst();
    for (SteppedEvent source : sources) {
      neediest = source.limiter().due() > neediest.limiter().due() ? source : neediest;
    }
    long period = neediest.limiter().due();
    if (period > 0 && held.size() < MOST_THREADS && held.add(tick.tid())) {
      neediest.limiter().pay();
      SampleRequest request =
          new SampleRequest(neediest, tick.pid(), tick.tid(), tick.cpu(), period);
      if (!requests.offer(request)) {
        steppers.removeIf(thread -> !thread.isAlive());
        steppers.add(Thread.ofPlatform().name("stepper").daemon().start(() -> serve(request)));
      }
    }
  }

  private void serve(SampleRequest first) {
    Stepper stepper = new Stepper(isa, this);
    try (Alarm alarm = new Alarm()) {
      for (SampleRequest request = first; ; request = requests.take()) {
        Contention.Times before = Contention.Times.of(request.tid());
        alarm.ringEvery(ALARM_NANOS);
        boolean isTaken = stepper.take(request);
        alarm.ringEvery(0);
        observe(request.tid(), before, Contention.Times.of(request.tid()));
        settle(request, stepper.heldNanos(), isTaken);
        if (!stepper.isFree()) {
          return;
        }
      }
    } catch (SystemError error) {
      failed("no timer: " + error.getMessage());
      settle(first, 0, false);
    } catch (InterruptedException finished) {
      // The recording is over.
    }
  }

  private synchronized void observe(int tid, Contention.Times before, Contention.Times after) {
    contention.observe(tid, before, after);
  }

  private synchronized void settle(SampleRequest request, long wallNanos, boolean isTaken) {
    long nanos = contention.missed(wallNanos);
    request.source().limiter().settle(nanos, isTaken ? 0 : request.period());
    heldNanos += nanos;
    held.remove(request.tid());
  }

  /** The time is read under the lock, so that no sample is older than a round that has ended. */
  @Override
  public synchronized void sampled(SampleRequest request, SampleMaker sample, BranchTrace trace) {
    double chance = request.source().subsampling().chanceOf(trace.density());
    if (random.nextDouble() < chance) {
      made.add(sample.finish(Host.now(clock), (long) ((double) request.period() / chance)));
    }
    samples++;
    empty += trace.density() == 0 ? 1 : 0;
    steps += trace.steps();
    retraced += trace.wasRetraced() ? 1 : 0;
  }

  @Override
  public synchronized void failed(String reason) {
    failures.merge(reason, 1L, Long::sum);
  }

  /** The next sample that is ready. */
  public synchronized byte @Nullable [] poll() {
    return made.poll();
  }

  /** Lets every thread go. No tick may follow. */
  public void finish() {
    List<Thread> all;
    synchronized (this) {
      all = List.copyOf(steppers);
    }
    all.forEach(Thread::interrupt);
    try {
      for (Thread stepper : all) {
        stepper.join(FAREWELL_MILLIS);
      }
    } catch (InterruptedException problem) {
      throw new IllegalStateException(problem);
    }
  }

  public synchronized SteppingCost cost() {
    long failed = 0;
    String commonest = "";
    for (Map.Entry<String, Long> entry : failures.entrySet()) {
      failed += entry.getValue();
      if (entry.getValue() > failures.getOrDefault(commonest, 0L)) {
        commonest = entry.getKey();
      }
    }
    long ranNanos = 0; // each clock misses what follows its last tick
    for (SteppedEvent source : sources) {
      ranNanos = Math.max(ranNanos, source.limiter().ranNanos());
    }
    return new SteppingCost(
        samples, empty, steps, retraced, ticks, exits, ranNanos, heldNanos, failed, commonest);
  }
}
