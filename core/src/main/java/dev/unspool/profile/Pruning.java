package dev.unspool.profile;

import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Chooses samples by their stacks, and takes functions out of those. As in pprof, a pattern is
 * sought in the function, source file and binary of each level of each frame.
 *
 * @param binaries where the sampled instruction must lie; empty for anywhere
 * @param focus what some level must match
 * @param ignore what none may match
 * @param hide the levels to take out
 * @param ignoreCallees the functions that are given the cost of all that they call
 */
public record Pruning(
    Set<String> binaries,
    @Nullable Pattern focus,
    @Nullable Pattern ignore,
    @Nullable Pattern hide,
    @Nullable Pattern ignoreCallees,
    Recursion recursion) {
  public static final Pruning NONE = new Pruning(Set.of(), null, null, null, null, Recursion.KEPT);

  public enum Recursion {
    KEPT,
    /** A function that calls itself stands once. */
    DIRECT,
    /** So does one that is called again through others, which go with it. */
    ALL
  }

  public Pruning inAnyBinary() {
    return new Pruning(Set.of(), focus, ignore, hide, ignoreCallees, recursion);
  }

  public boolean needsStacks() {
    return focus != null || ignore != null || rewritesStacks();
  }

  boolean rewritesStacks() {
    return hide != null || ignoreCallees != null || recursion != Recursion.KEPT;
  }

  /** {@code names} are the ones that the patterns are meant for. */
  public Profile of(Profile profile, Names names) {
    return needsStacks() || !binaries.isEmpty() ? new Pruner(this, profile, names).run() : profile;
  }
}
