package dev.unspool.input;

import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Selection;
import java.util.Set;

/** What an aggregate is to hold. */
public record AggregateOptions(StackOptions stacks, Selection selection, Set<Extra> extras) {
  /** What costs time and memory, and so is gathered only for those who ask. */
  public enum Extra {
    TIMELINE,
    BRANCHES
  }
}
