package dev.unspool.record.step;

import dev.unspool.base.Failure;
import dev.unspool.isa.Architectures;
import dev.unspool.linux.Host;
import dev.unspool.linux.SystemError;
import dev.unspool.linux.Tracee;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.SampleType;
import dev.unspool.perfdata.SyntheticSample;
import dev.unspool.record.event.PlannedEvent;
import dev.unspool.record.step.BranchRates.Estimate;
import dev.unspool.record.step.Confidence.Level;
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

  /** What a sample can have only if its thread has come to the newest branch. */
  private static final long STATE =
      SampleType.CALLCHAIN | SampleType.REGS_USER | SampleType.STACK_USER;

  /** One event's part. All of it is guarded by the lock of the whole. */
  private static final class Share {
    final Event event;
    final int depth;
    final long shortestPeriod;
    final Subsampling subsampling = new Subsampling();
    final BranchRates rates = new BranchRates();

    /** The running in user code that none of its samples stands for yet. */
    long due;

    long spentNanos;

    Share(Event event, PlannedEvent plan) {
      this.event = event;
      depth = plan.branchDepth();
      shortestPeriod = plan.clockPeriod();
    }
  }

  /** What a sample stands for. */
  private record Worth(long nanos, long branches) {}

  private final Outbox outbox;
  private final List<Share> shares = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom();
  private final Confidence confidence = new Confidence();
  private long samples;
  private long empty;
  private long steps;
  private long retraced;
  private long leaning;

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
    Level level = levelFor(share.event);
    long begin = System.nanoTime();
    BranchTrace trace =
        Stepper.follow(stop, share.event.attr().get(Field.BRANCH_SAMPLE_TYPE), share.depth, level);
    charge(share, System.nanoTime() - begin);
    if (trace == null) {
      return false;
    }
    Worth worth = settle(share, stop, trace, level);
    if (worth != null) {
      SyntheticSample sample = stop.sample(share.event).withBranches(trace.entries());
      if (trace.isAhead()) {
        sample.at(trace.stop());
      }
      outbox.add(sample.weighing(worth.branches), worth.nanos);
    }
    return true;
  }

  private synchronized Level levelFor(Event event) {
    Level level = confidence.next(random);
    return level == Level.TRUSTING && event.has(STATE) ? Level.CHECKING : level;
  }

  private synchronized void charge(Share share, long nanos) {
    share.spentNanos += nanos;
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

  /** Null if the sample is not to be kept. */
  private synchronized @Nullable Worth settle(
      Share taker, Stop stop, BranchTrace trace, Level level) {
    shares.forEach(share -> share.due += stop.period());
    long period = taker.due;
    taker.due = 0;
    samples++;
    empty += trace.isEmpty() ? 1 : 0;
    steps += trace.steps();
    retraced += trace.wasRetraced() && level != Level.CAREFUL ? 1 : 0;
    confidence.note(level, trace.wasRetraced());
    long ran = Math.max(1, stop.period());
    Estimate estimate =
        taker.rates.estimate(stop.pid(), stop.thread().tid(), ran, trace.usualRate(), trace.loop());
    leaning += !estimate.isMeasured() && trace.isScattered() ? 1 : 0;
    double chance = taker.subsampling.chanceOf(estimate.rate());
    double nanos = (double) period / chance;
    return period > 0 && random.nextDouble() < chance
        ? new Worth((long) nanos, (long) Math.ceil(estimate.branches() * nanos / (double) ran))
        : null;
  }

  public synchronized SteppingCost cost() {
    return new SteppingCost(samples, empty, steps, retraced, leaning);
  }
}
