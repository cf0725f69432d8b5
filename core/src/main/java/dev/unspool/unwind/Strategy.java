package dev.unspool.unwind;

/**
 * One way to find the caller of a frame. All obey one rule: a caller that no table gave is shown
 * only when the evidence rules out the other candidates. docs/unwinding.md has the whole of it.
 */
interface Strategy {
  Step step(Walk walk, Registers frame, Site site);
}
