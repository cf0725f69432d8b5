package dev.unspool.profile;

import dev.unspool.stack.SourceFrame;
import java.util.List;

/** Forgets the addresses and lines of a profile. */
public final class Coarsening {
  private Coarsening() {}

  public static Profile of(Profile profile, Names names) {

    StackTree coarse = new StackTree();
    int[] frames = new int[profile.frames().size()];
    for (int frame = 0; frame < frames.length; frame++) {
      frames[frame] = functionOf(frame, names);
    }
    Paths paths = new Paths(profile, (path, frame) -> coarse.push(path, frames[frame]));
    return profile.rewritten(
        row ->
            new Profile.Row(
                profile.labels(row),
                frames[profile.leaf(row)],
                paths.ofStack(StackTree.EMPTY, profile.stack(row))),
        coarse);
  }

  private static int functionOf(int frame, Names names) {
    List<SourceFrame> levels = names.spelledLevels(frame);
    levels.replaceAll(level -> level.at(null, 0));
    FrameTable table = names.frames();
    return table.named(table.binary(frame), 0, table.origin(frame), new Naming(null, levels));
  }
}
