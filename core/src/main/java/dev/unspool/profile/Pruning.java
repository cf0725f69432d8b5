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
 * @param foldsInterpreter see {@link InterpreterFrames}
 */
public record Pruning(
    Set<String> binaries,
    @Nullable Pattern focus,
    @Nullable Pattern ignore,
    @Nullable Pattern hide,
    @Nullable Pattern ignoreCallees,
    Recursion recursion,
    boolean foldsInterpreter) {
  public static final Pruning NONE = hiding(null);

  public enum Recursion {
    KEPT,
    /** A function that calls itself stands once. */
    DIRECT,
    /** So does one that is called again through others, which go with it. */
    ALL
  }

  public static Pruning hiding(@Nullable Pattern hide) {
    return new Pruning(Set.of(), null, null, hide, null, Recursion.KEPT, false);
  }

  public Pruning inAnyBinary() {
    return new Pruning(Set.of(), focus, ignore, hide, ignoreCallees, recursion, foldsInterpreter);
  }

  public boolean needsStacks() {
    return looksAtLevels() || foldsInterpreter;
  }

  boolean looksAtLevels() {
    return focus != null || ignore != null || rewritesStacks();
  }

  boolean rewritesStacks() {
    return hide != null || ignoreCallees != null || recursion != Recursion.KEPT;
  }

  /** {@code names} are the ones that the patterns are meant for. */
  public Profile of(Profile profile, Names names) {
    Profile pruned =
        looksAtLevels() || !binaries.isEmpty() ? new Pruner(this, profile, names).run() : profile;
    return foldsInterpreter ? InterpreterFrames.folded(pruned) : pruned;
  }
}
