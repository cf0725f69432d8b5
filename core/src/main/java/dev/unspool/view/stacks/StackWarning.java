package dev.unspool.view.stacks;

import dev.unspool.base.Figures;
import dev.unspool.profile.Names;
import dev.unspool.profile.StackHealth;
import dev.unspool.stack.End;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Two lines for a recording whose stacks would mislead: what is wrong, and what to do. */
public final class StackWarning {
  private static final int TOLERATED_CUT_PERCENT = 2;
  private static final int TOLERATED_BROKEN_PERCENT = 50;
  private static final int FEWEST_CHAINS = 20;
  private static final long PARTS = 1_000_000;

  private StackWarning() {}

  /** Null if the stacks are sound. */
  public static @Nullable String of(StackHealth health, Names names) {
    if (100 * health.cut() > TOLERATED_CUT_PERCENT * health.unwound()
        && 100 * health.cutWeight() > TOLERATED_CUT_PERCENT) {
      return ofCuts(health, CutSite.of(health, names));
    }
    return ofChains(health);
  }

  /** The same for the chains that the kernel made, which do not say why they end. */
  static @Nullable String ofChains(StackHealth health) {
    long chains = health.chains().all();
    if (chains < FEWEST_CHAINS) {
      return null;
    } else if (100 * health.chains().broken() > TOLERATED_BROKEN_PERCENT * chains) {
      return Figures.percent(health.chains().broken(), chains)
          + " of the frame-pointer stacks have no true caller: the code keeps no frame pointers.\n"
          + "Record with `unspool record -g`, or build with -fno-omit-frame-pointer.";
    } else if (100 * health.chains().limited() > TOLERATED_CUT_PERCENT * chains) {
      return Figures.percent(health.chains().limited(), chains)
          + " of the frame-pointer stacks stop at the usual limit of 127 frames.\n"
          + "Record with `unspool record -g`, or raise kernel.perf_event_max_stack.";
    }
    return null;
  }

  private static String ofCuts(StackHealth health, List<CutSite> places) {
    StackHealth.Tally total = health.total();
    CutSite worst = places.getFirst();
    for (CutSite place : places) {
      if (total.stacks(place.end()) > total.stacks(worst.end())) {
        worst = place;
      }
    }
    End end = worst.end();
    long stacks = Math.max(health.unwound(), health.cut());
    String cut = Figures.percent(health.cut(), stacks);
    String most = Figures.percent(total.stacks(end), stacks);
    // A sample from a stop stands for much more time than one from an event.
    double weight = health.cutWeight();
    boolean areLight = 2 * weight * (double) stacks < (double) health.cut();
    return cut
        + " of the stacks"
        + (areLight
            ? ", with " + Figures.percent((long) (weight * PARTS), PARTS) + " of the weight, "
            : " ")
        + (most.equals(cut) ? "" : "are cut; " + most + " ")
        + worst.advice().cause()
        // A stack with a gap goes on to its root, which says nothing of the gap.
        + (end == End.FRAMES_MISSING ? "" : " (most in " + worst.where() + ")")
        + ".\n"
        + worst.advice().remedy();
  }
}
