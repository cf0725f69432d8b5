/** Counts events instead of sampling them, and prints the counts as {@code perf stat} does. */
package dev.unspool.stat;
