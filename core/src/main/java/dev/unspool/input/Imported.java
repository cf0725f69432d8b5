package dev.unspool.input;

import dev.unspool.base.Failure;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.MissingFiles;
import dev.unspool.profile.Profile;
import dev.unspool.profile.Shortening;
import dev.unspool.profile.StackHealth;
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
  public Aggregate read(Request request, LongConsumer progress) {
    Profile chosen =
        Shortening.of(request.selection().of(all.header(), all.profile()), request.stacks());
    return chosen == all.profile()
        ? all
        : new Aggregate(
            all.title(), all.header(), chosen, all.symbolizer(), StackHealth.of(chosen), 0);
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
