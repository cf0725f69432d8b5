package dev.unspool.record.capture;

import dev.unspool.linux.Proc;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Events;
import dev.unspool.record.account.Account;
import dev.unspool.record.event.PlannedEvent;
import dev.unspool.record.event.PlannedEvent.Role;
import dev.unspool.record.step.SoftwareBranches;
import dev.unspool.record.step.SteppingCost;
import dev.unspool.record.stop.FollowedChildren;
import dev.unspool.record.stop.Outbox;
import dev.unspool.record.stop.PtraceAccess;
import dev.unspool.record.stop.Sampler;
import dev.unspool.record.stop.StackSampler;
import dev.unspool.record.stop.StackSampler.Hook;
import dev.unspool.record.stop.StopCost;
import dev.unspool.record.stop.StopHandler;
import dev.unspool.record.stop.Waits;
import dev.unspool.record.stop.Waits.Beside;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * All that is learnt by looking at threads from outside: every sample where there are no events,
 * and beside events the branch records in software, the stacks of waits, and the processes that
 * have been taken over.
 */
final class StopSource implements Source {
  /** How often threads are looked at if only their waits are wanted. */
  private static final long WAITS_INTERVAL_NANOS = 2_000_000;

  private final Target target;
  private final FollowedChildren heirs;
  private final List<Event> clocks = new ArrayList<>();
  private final Outbox outbox;
  private final Sampler sampler;
  private final @Nullable SoftwareBranches stepping;
  private final @Nullable StopHandler usualHandler;
  private final Map<Integer, StopHandler> handlers = new ConcurrentHashMap<>();
  private final boolean watchesAll;
  private final boolean isAlone;
  private final CountDownLatch bell = new CountDownLatch(1);
  private final Takeovers takeovers;
  private @Nullable Waits waits;
  private volatile boolean hasTarget;
  private volatile List<Integer> attached = List.of();
  private volatile int command;

  /** {@code isAlone} if no events are open. */
  StopSource(
      List<PlannedEvent> planned,
      Events events,
      Target target,
      FollowedChildren heirs,
      boolean isAlone,
      double overhead) {
    this.target = target;
    this.heirs = heirs;
    this.isAlone = isAlone;
    outbox = new Outbox(events.all().getFirst());
    boolean needsWaits = false;
    double steppingOverhead = 0;
    double rate = 0;
    for (Event event : events.all()) {
      PlannedEvent plan = planned.get(event.index());
      if (plan.role() == Role.OFF_CPU) {
        needsWaits = needsWaits(plan, target, isAlone);
        waits =
            new Waits(
                event,
                isAlone ? Beside.NOTHING : plan.lostKernel() ? Beside.SWITCHES : Beside.SAMPLES,
                outbox);
      } else if (plan.isStepped()) {
        steppingOverhead += plan.overhead();
        rate += 1e9 / (double) plan.clockPeriod();
      } else if (plan.measuresTime() && (isAlone || clocks.isEmpty())) {
        clocks.add(event);
      }
    }
    stepping = steppingOverhead > 0 ? new SoftwareBranches(planned, events, outbox) : null;
    usualHandler = isAlone ? new StackSampler(clocks, outbox, Hook.NONE, nanos -> nanos) : stepping;
    watchesAll = usualHandler != null || needsWaits;
    long interval =
        stepping != null
            ? (long) (1e9 / rate)
            : clocks.isEmpty()
                ? WAITS_INTERVAL_NANOS
                : planned.get(clocks.getFirst().index()).clockPeriod();
    sampler =
        new Sampler(
            isAlone ? outbox : null,
            this::handlerOf,
            needsWaits ? waits : null,
            stepping != null ? steppingOverhead : overhead,
            interval);
    takeovers = new Takeovers(clocks.isEmpty() ? null : clocks.getFirst());
  }

  /** Whether the planned events need it from the start. */
  static boolean isNeeded(List<PlannedEvent> planned, Target target) {
    for (PlannedEvent plan : planned) {
      if (plan.isStepped() || (plan.role() == Role.OFF_CPU && needsWaits(plan, target, false))) {
        return true;
      }
    }
    return false;
  }

  private static boolean needsWaits(PlannedEvent offCpu, Target target, boolean isAlone) {
    return isAlone
        || target instanceof Target.Tasks
        || (target instanceof Target.Command && offCpu.lostKernel());
  }

  private @Nullable StopHandler handlerOf(int pid) {
    return handlers.isEmpty() ? usualHandler : handlers.getOrDefault(pid, usualHandler);
  }

  /** Begins to watch threads that were running already. */
  void attach(List<Integer> threads) {
    attached = threads;
    watch(watchesAll ? threads : List.of());
    hasTarget = !threads.isEmpty();
  }

  private void watch(Collection<Integer> threads) {
    for (int tid : threads) {
      String pid = Proc.status(tid, "Tgid");
      if (!pid.isEmpty()) {
        sampler.watch(Integer.parseInt(pid), tid, false, heirs);
      }
    }
  }

  /** Those that are known to have our events. */
  private Set<Integer> recordedThreads() {
    Set<Integer> threads = new LinkedHashSet<>(attached);
    if (target instanceof Target.Tasks tasks && heirs == FollowedChildren.ALL) {
      tasks.processes().forEach(pid -> threads.addAll(Proc.threads(pid)));
    } else if (target instanceof Target.Command && command != 0) {
      threads.addAll(heirs == FollowedChildren.ALL ? Proc.family(command) : List.of(command));
    }
    return threads;
  }

  void adoptOrphans() {
    if (usualHandler != null && target instanceof Target.Command) {
      sampler.adoptOrphans();
    }
  }

  void launched(int pid) {
    command = pid;
    if (watchesAll && target instanceof Target.Command) {
      sampler.watch(pid, pid, true, heirs);
      hasTarget = true;
    }
  }

  boolean takeOver(int pid, Hook hook) {
    boolean isPossible =
        isAlone || (heirs == FollowedChildren.ALL && PtraceAccess.refusal(List.of(pid)).isEmpty());
    if (clocks.isEmpty() || stepping != null || !isPossible) {
      return false;
    }
    handlers.put(
        pid,
        new StackSampler(clocks, outbox, hook, isAlone ? nanos -> nanos : takeovers::periodOf));
    if (!isAlone) {
      sampler.takeOver(pid, FollowedChildren.THREADS);
      takeovers.add(pid);
    }
    if (waits != null) {
      sampler.readWaits(pid, waits);
    }
    return true;
  }

  void giveBack(int pid) {
    handlers.remove(pid);
    takeovers.remove(pid);
  }

  Takeovers takeovers() {
    return takeovers;
  }

  /** That of the first clock, where there are no events. */
  Account account(List<PlannedEvent> planned) {
    return new Account(
        clocks.getFirst(), sampler, planned.get(clocks.getFirst().index()).isPartial());
  }

  void readMoreOf(int tid) {
    sampler.readMoreOf(tid);
  }

  /** Null if no thread was to be stopped. */
  @Nullable StopCost cost() {
    StopCost cost = sampler.cost();
    return usualHandler == null && cost.stops() + cost.failures() == 0 ? null : cost;
  }

  @Nullable SteppingCost steppingCost() {
    return stepping == null ? null : stepping.cost();
  }

  @Override
  public void setSampling(boolean isOn) {
    if (isOn && waits != null && waits.needsOneLook()) {
      Set<Integer> threads = recordedThreads();
      if (!threads.isEmpty()) {
        watch(threads);
        sampler.readWaitsOnce(waits);
      }
    }
    sampler.setSampling(isOn);
  }

  @Override
  public boolean await(int millis) {
    try {
      var _ = bell.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException problem) {
      throw new IllegalStateException(problem);
    }
    return !hasTarget || sampler.isWatching();
  }

  @Override
  public void wake() {
    bell.countDown();
  }

  @Override
  public void moveTo(Copier copier) {
    for (byte[] record; (record = outbox.poll()) != null; ) {
      copier.add(record);
    }
  }

  @Override
  public void finish() {
    sampler.finish();
  }

  @Override
  public void close() {
    sampler.close();
  }
}
