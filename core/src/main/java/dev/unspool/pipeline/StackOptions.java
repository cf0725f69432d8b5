package dev.unspool.pipeline;

import dev.unspool.stack.SampledStack;
import java.util.HashSet;
import java.util.Set;

/**
 * How stacks are made.
 *
 * @param maxDepth the most physical frames in a stack, whatever its event allows; 0 for no stacks
 * @param cores how many may be kept busy with them
 */
public record StackOptions(int maxDepth, Set<Flag> flags, int cores) {

  public static final int UNLIMITED = SampledStack.MAX_DEPTH;

  public static final StackOptions WHOLE = new StackOptions(UNLIMITED, Set.of());
  public static final StackOptions NONE = WHOLE.withoutCallers();

  public enum Flag {
    /** Complete a stack that outran its dump from an earlier one of its thread. */
    JOIN,
    /** End each stack before its first inferred frame. */
    STRICT,
    /** Complete a stack that outran the processor's record of calls from an earlier one. */
    STITCH,
    /** Keep no more of a branch stack than its event asked for. */
    CUT_BRANCHES
  }

  public StackOptions(int maxDepth, Set<Flag> flags) {
    this(maxDepth, flags, Runtime.getRuntime().availableProcessors());
  }

  /** For a program that reads several recordings at once, and shares out the cores itself. */
  public StackOptions onCores(int most) {
    return new StackOptions(maxDepth, flags, Math.clamp(most, 1, cores));
  }

  public StackOptions with(Flag flag, boolean isOn) {
    Set<Flag> changed = new HashSet<>(flags);
    var _ = isOn ? changed.add(flag) : changed.remove(flag);
    return new StackOptions(maxDepth, changed, cores);
  }

  public StackOptions joining(boolean isOn) {
    return with(Flag.JOIN, isOn);
  }

  public boolean join() {
    return flags.contains(Flag.JOIN);
  }

  public boolean strict() {
    return flags.contains(Flag.STRICT);
  }

  public boolean stitch() {
    return flags.contains(Flag.STITCH);
  }

  public boolean cutsBranches() {
    return flags.contains(Flag.CUT_BRANCHES);
  }

  /** For a reader that needs at most the sampled instruction and the branches. */
  public StackOptions withoutCallers() {
    return new StackOptions(0, cutsBranches() ? Set.of(Flag.CUT_BRANCHES) : Set.of(), cores);
  }
}
