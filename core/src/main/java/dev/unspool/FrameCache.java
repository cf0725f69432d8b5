package dev.unspool;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Names;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.List;

/** Makes the {@link Frame}s for each number of a frame table once. */
final class FrameCache {
  private final Names names;
  private final IntObjectHashMap<List<Frame>> made = new IntObjectHashMap<>();

  FrameCache(Names names) {
    this.names = names;
  }

  /** The innermost inlined function first. */
  List<Frame> of(int number) {
    List<Frame> frames = made.get(number);
    if (frames == null) {
      FrameTable table = names.frames();
      Origin origin = Origin.of(table.origin(number));
      List<SourceFrame> levels = names.levels(number);
      frames = new ArrayList<>(levels.size());
      for (SourceFrame level : levels) {
        boolean isInlined = frames.size() < levels.size() - 1;
        frames.add(
            new Frame(level, table.binary(number), table.address(number), isInlined, origin));
      }
      made.put(number, frames);
    }
    return frames;
  }
}
