package dev.unspool.stat;

import dev.unspool.linux.Child;
import org.jspecify.annotations.Nullable;

/**
 * How long a run or an interval took.
 *
 * @param exit how the command ended, if it is what was counted and its times are known
 */
record Timing(long nanos, Child.@Nullable Exit exit) {}
