package dev.unspool.profile;

import dev.unspool.base.PairIndex;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.process.Mapping;
import dev.unspool.unwind.Frames;
import dev.unspool.unwind.Origin;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct frames of a recording, so that each is named and formatted only once. */
public final class FrameTable {
  private static final Origin[] ORIGINS = Origin.values();
  private static final int IS_RETURN = 8;
  private static final int BINARY_SHIFT = 4;

  private final Binaries binaries;
  private final PairIndex index = new PairIndex();

  public FrameTable(Binaries binaries) {
    this.binaries = binaries;
  }

  boolean isLive() {
    return binaries.finder().live();
  }

  public int size() {
    return index.size();
  }

  public int intern(Frames frames, int frame) {
    int marks = frames.origin(frame).ordinal() | (frames.isReturn(frame) ? IS_RETURN : 0);
    return index.intern(frames.binary(frame) << BINARY_SHIFT | marks, frames.relative(frame));
  }

  /** The frame for a lone address, such as one end of a branch. */
  public int intern(@Nullable Mapping mapping, long address) {
    return mapping == null
        ? index.intern(Binaries.UNKNOWN << BINARY_SHIFT, address)
        : index.intern(mapping.binary().number() << BINARY_SHIFT, mapping.relative(address));
  }

  public Binary binary(int frame) {
    return binaries.get(index.first(frame) >>> BINARY_SHIFT);
  }

  public Origin origin(int frame) {
    return ORIGINS[index.first(frame) & (IS_RETURN - 1)];
  }

  /** An address within the frame's instruction. That of a caller lies in its call. */
  public long address(int frame) {
    return index.second(frame) - ((index.first(frame) & IS_RETURN) != 0 ? 1 : 0);
  }

  /** What perf prints: a chain's entry as it was recorded, an unwound caller as its call. */
  public long shownAddress(int frame) {
    return origin(frame) == Origin.SAMPLED ? index.second(frame) : address(frame);
  }
}
