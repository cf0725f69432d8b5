package dev.unspool.input;

import dev.unspool.base.Failure;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.MissingFiles;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackHealth;
import dev.unspool.profile.StackTruncation;
import java.util.List;
import java.util.function.LongConsumer;

/** Ready-made stacks, which were read whole when they were opened. */
final class Imported implements Input {
  private final String format;
  private final Aggregate all;
  private final List<String> warnings;

  Imported(String format, Aggregate all, List<String> warnings) {
    this.format = format;
    this.all = all;
    this.warnings = warnings;
  }

  @Override
  public String title() {
    return all.title();
  }

  @Override
  public Recorded recording() {
    throw new Failure(title() + " holds " + format + ", and this needs a perf.data");
  }

  @Override
  public Aggregate read(AggregateOptions request, LongConsumer progress) {
    Profile chosen =
        StackTruncation.of(request.selection().of(all.header(), all.profile()), request.stacks());
    BranchCounts branches =
        request.extras().contains(AggregateOptions.Extra.BRANCHES)
            ? request.selection().of(all.header(), all.branches())
            : new BranchCounts(all.frames());
    StackHealth health = chosen == all.profile() ? all.health() : StackHealth.of(chosen);
    return new Aggregate(
        title(), all.header(), chosen, branches, all.symbolizer(), health, all.lostSamples());
  }

  @Override
  public long size() {
    return 0;
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public MissingFiles missingFiles() {
    return MissingFiles.of(all);
  }
}
