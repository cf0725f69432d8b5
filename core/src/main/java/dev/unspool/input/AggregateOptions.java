package dev.unspool.input;

import dev.unspool.analysis.Labeller;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.CoreTypes;
import dev.unspool.profile.Selection;
import java.util.Set;

/**
 * What an aggregate is to hold.
 *
 * @param labels gives the samples of a recording further labels
 */
public record AggregateOptions(
    StackOptions stacks, Selection selection, Set<Extra> extras, Labeller labels) {
  public AggregateOptions(StackOptions stacks, Selection selection, Set<Extra> extras) {
    this(stacks, selection, extras, Labeller.NONE);
  }

  public boolean has(Extra extra) {
    return extras.contains(extra);
  }

  /** The last step of reading, whatever the input. */
  Aggregate finish(Aggregate read) {
    return has(Extra.CORE_TYPES) ? read : CoreTypes.united(read, selection.events());
  }

  /** What is gathered only for those who ask. */
  public enum Extra {
    TIMELINE,
    BRANCHES,
    /** A metric for each type of core of a hybrid processor, as in perf's layouts. */
    CORE_TYPES
  }
}
