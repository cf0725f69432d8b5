package dev.unspool.input;

import dev.unspool.base.Failure;
import dev.unspool.pipeline.LostSamples;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.MissingFiles;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackHealth;
import dev.unspool.profile.StackTruncation;
import java.util.ArrayList;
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
    this.warnings = new ArrayList<>(warnings);
    if (all.lostSamples() > 0) {
      this.warnings.add(LostSamples.warning(all.lostSamples(), all.health().total().samples()));
    }
  }

  @Override
  public String title() {
    return all.title();
  }

  @Override
  public String format() {
    return format;
  }

  @Override
  public Recorded recording() {
    throw new Failure(title() + " holds " + format + ", and this needs a perf.data");
  }

  @Override
  public Aggregate read(AggregateOptions request, LongConsumer progress) {
    Profile selected = request.selection().of(all.metrics(), all.profile());
    Profile chosen =
        StackTruncation.of(selected, request.stacks().maxDepth(), request.stacks().strict());
    BranchCounts branches =
        request.has(AggregateOptions.Extra.BRANCHES)
            ? request.selection().of(all.metrics(), all.branches())
            : new BranchCounts();
    StackHealth health = chosen == all.profile() ? all.health() : all.health().of(chosen);
    return request.finish(
        new Aggregate(
            title(), all.metrics(), chosen, branches, all.symbolizer(), health, all.lostSamples()));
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
