package dev.unspool.profile;

import java.util.List;

/**
 * A profile in which old samples fade, as in {@code perf top}: at each step an eighth of them goes.
 *
 * <p>Whole samples go, with their share of a row's period. The fraction that a row loses by
 * rounding is carried to the next, so rare stacks together keep their true weight. Each step makes
 * a new profile of what is left, so memory is bounded by eight steps' samples however long it runs.
 */
public final class FadingProfile {
  private static final int EIGHTHS_KEPT = 7;

  private Profile profile;
  private long carried;

  public FadingProfile(FrameTable frames) {
    profile = new Profile(frames);
  }

  /** Forgets all samples. */
  public void clear() {
    profile = new Profile(profile.frames());
  }

  /**
   * Lets the samples fade, adds others, and gives the result, which is never changed again.
   *
   * @param frames those of the last step, or a new table that then gets only the frames in use
   * @param metrics each at its index
   */
  public Profile step(Profile fresh, FrameTable frames, List<Metric> metrics) {
    Profile old = profile;
    profile = new Profile(frames);
    add(old, EIGHTHS_KEPT, metrics);
    add(fresh, 8, metrics);
    return profile;
  }

  private void add(Profile source, int eighths, List<Metric> metrics) {
    FrameTable frames = profile.frames();
    Paths paths =
        new Paths(
            source,
            (caller, frame) -> profile.stacks().push(caller, frames.copy(source.frames(), frame)));
    for (int row = 0; row < source.rowCount(); row++) {
      long samples = source.samples(row);
      carried += samples * eighths;
      long kept = carried / 8;
      carried %= 8;
      if (kept > 0) {
        Profile.Labels labels = source.labels(row);
        profile.add(
            labels.of(metrics.get(labels.metric().index())),
            frames.copy(source.frames(), source.leaf(row)),
            paths.ofStack(StackTree.EMPTY, source.stack(row)),
            kept,
            Math.round((double) source.period(row) * (double) kept / (double) samples));
      }
    }
  }
}
