package dev.unspool.profile;

import dev.unspool.dwarf.info.SourceFrame;
import java.util.List;

/** Forgets the addresses and lines of a profile. */
public final class Coarsening {
  private Coarsening() {}

  public static Profile of(Profile profile, Names names) {
    StackTree fine = profile.stacks();
    StackTree coarse = new StackTree();
    int[] frames = new int[profile.frames().size()];
    for (int frame = 0; frame < frames.length; frame++) {
      frames[frame] = functionOf(frame, names);
    }
    int[] stacks = new int[fine.size() + 1]; // the first is the empty one
    stacks[0] = StackTree.EMPTY;
    for (int stack = 0; stack < fine.size(); stack++) {
      stacks[stack + 1] = coarse.push(stacks[fine.caller(stack) + 1], frames[fine.frame(stack)]);
    }
    return profile.rewritten(
        row ->
            new Profile.Row(
                profile.labels(row), frames[profile.leaf(row)], stacks[profile.stack(row) + 1]),
        coarse);
  }

  private static int functionOf(int frame, Names names) {
    List<SourceFrame> levels = names.spelledLevels(frame);
    levels.replaceAll(level -> new SourceFrame(level.function(), null, 0, 0, 0));
    FrameTable table = names.frames();
    return table.named(table.binary(frame), 0, table.origin(frame), new Naming(null, levels));
  }
}
