package dev.unspool.record.step;

import dev.unspool.base.Failure;
import dev.unspool.isa.Architectures;
import dev.unspool.linux.Host;
import dev.unspool.linux.SystemError;
import dev.unspool.linux.Tracee;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Events;
import dev.unspool.record.event.PlannedEvent;
import dev.unspool.record.stop.Outbox;
import dev.unspool.record.stop.Stop;
import dev.unspool.record.stop.StopHandler;
import dev.unspool.record.stop.StopHandler.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Branch records without the hardware: at each stop in user code, a {@link Stepper} goes on from
 * there.
 */
public final class SoftwareBranches implements StopHandler {
  private static final long ANY_CODE = 0x10000;
  private static final int RACE_MEMORY = 8;

  /** One event's part. All of it is guarded by the lock of the whole. */
  private static final class Share {
    final Event event;
    final int depth;
    final long shortestPeriod;
    final Subsampling subsampling = new Subsampling();

    /** The running in user code that none of its samples stands for yet. */
    long due;

    long spentNanos;

    Share(Event event, PlannedEvent plan) {
      this.event = event;
      depth = plan.branchDepth();
      shortestPeriod = plan.clockPeriod();
    }
  }

  private final Outbox outbox;
  private final List<Share> shares = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom();
  private long samples;
  private long empty;
  private long steps;
  private long retraced;
  private double races;

  /**
   * It fails where the kernel gives no breakpoint. {@code events} describes the samples of the
   * {@code planned}.
   */
  public SoftwareBranches(List<PlannedEvent> planned, Events events, Outbox outbox) {
    this.outbox = outbox;
    int length = Architectures.host().stepping().breakpointLength();
    try (Breakpoint trial = new Breakpoint(Host.threadId(), 0)) {
      trial.at(ANY_CODE, length, 1);
      trial.at(2 * ANY_CODE, length, 1);
    } catch (SystemError error) {
      throw new Failure(
          "--software-branches needs a hardware breakpoint, and Linux 4.17 or later: "
              + error.getMessage());
    }
    for (Event event : events.all()) {
      if (planned.get(event.index()).isStepped()) {
        shares.add(new Share(event, planned.get(event.index())));
      }
    }
  }

  @Override
  public boolean take(Stop stop) throws Refusal {
    if (stop.isInSystemCall()) {
      return true; // it stands for time in the kernel, which has no branches to give
    } else if (stop.thread().tracee().state() != Tracee.State.TRAPPED) {
      return false; // it is about to run a handler
    }
    Share share = choose(stop.period());
    long begin = System.nanoTime();
    BranchTrace trace =
        Stepper.follow(
            stop, share.event.attr().get(Field.BRANCH_SAMPLE_TYPE), share.depth, expectsRaces());
    long period = settle(share, stop.period(), trace, System.nanoTime() - begin);
    if (trace != null && period > 0) {
      outbox.add(stop.sample(share.event).withBranches(trace.entries()), period);
    }
    return trace != null;
  }

  /**
   * Once most samples have had to begin again, most begin with care. The others see if that still
   * holds.
   */
  private synchronized boolean expectsRaces() {
    return races > 0.5 && random.nextInt(RACE_MEMORY) != 0;
  }

  /** Events share the budget equally, as far as their own rates let them. */
  private synchronized Share choose(long ran) {
    Share chosen = shares.getFirst();
    for (Share share : shares) {
      boolean isDue = 2 * (share.due + ran) >= share.shortestPeriod;
      boolean wasDue = 2 * (chosen.due + ran) >= chosen.shortestPeriod;
      boolean isFirst =
          (isDue || wasDue)
              ? isDue && (!wasDue || share.spentNanos < chosen.spentNanos)
              : share.shortestPeriod - share.due < chosen.shortestPeriod - chosen.due;
      chosen = isFirst ? share : chosen;
    }
    return chosen;
  }

  /** Gives the sample's period, or 0 if it is not to be kept. */
  private synchronized long settle(Share taker, long ran, @Nullable BranchTrace trace, long nanos) {
    taker.spentNanos += nanos;
    if (trace == null) {
      return 0;
    }
    shares.forEach(share -> share.due += ran);
    long period = taker.due;
    taker.due = 0;
    samples++;
    empty += trace.density() == 0 ? 1 : 0;
    steps += trace.steps();
    if (!trace.beganWithCare()) {
      retraced += trace.wasRetraced() ? 1 : 0;
      races += ((trace.wasRetraced() ? 1 : 0) - races) / 4;
    }
    double chance = taker.subsampling.chanceOf(trace.density());
    return random.nextDouble() < chance ? (long) ((double) period / chance) : 0;
  }

  public synchronized SteppingCost cost() {
    return new SteppingCost(samples, empty, steps, retraced);
  }
}
