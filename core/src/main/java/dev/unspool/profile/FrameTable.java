package dev.unspool.profile;

import dev.unspool.base.PairIndex;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.process.Mapping;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SampledStack;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct frames of a recording, so that each is named and formatted only once. A
 * frame is an address in a binary, or else comes with its names, as an imported one does and as a
 * method and line of an interpreter would.
 */
public final class FrameTable {
  private static final Origin[] ORIGINS = Origin.values();
  private static final int IS_RETURN = 16;
  private static final int IS_NAMED = 32;
  private static final int BINARY_SHIFT = 6;

  /** A frame that came with its names. In the index, its place in the list is its address. */
  private record Named(int binaryAndOrigin, long address, Naming naming) {}

  private final Binaries binaries;
  private final PairIndex index = new PairIndex();
  private final List<Named> named = new ArrayList<>();
  private final Map<Named, Integer> namedFrames = new HashMap<>();

  public FrameTable(Binaries binaries) {
    this.binaries = binaries;
  }

  public int size() {
    return index.size();
  }

  public int intern(SampledStack stack, int frame) {
    return index.intern(kindOf(stack, frame), stack.relative(frame));
  }

  /** All that tells a frame from others at its address. */
  static int kindOf(SampledStack stack, int frame) {
    int marks = stack.origin(frame).ordinal() | (stack.isReturn(frame) ? IS_RETURN : 0);
    return stack.binary(frame) << BINARY_SHIFT | marks;
  }

  PairIndex.Snapshot snapshot() {
    return index.snapshot();
  }

  /** The frame for a lone address, such as one end of a branch. */
  public int intern(@Nullable Mapping mapping, long address) {
    return mapping == null
        ? index.intern(Binaries.UNKNOWN << BINARY_SHIFT, address)
        : index.intern(mapping.binary().number() << BINARY_SHIFT, mapping.relative(address));
  }

  /** {@code address} is as {@link #address} gives it. */
  public int intern(Binary binary, long address, Origin origin) {
    return index.intern(binary.number() << BINARY_SHIFT | origin.ordinal(), address);
  }

  /** The same frame as one of another table over the same binaries. */
  int copy(FrameTable other, int frame) {
    Naming naming = other.naming(frame);
    return naming != null
        ? named(other.binary(frame), other.recordedAddress(frame), other.origin(frame), naming)
        : index.intern(other.index.first(frame), other.index.second(frame));
  }

  int named(Binary binary, long address, Origin origin, Naming naming) {
    Named frame = new Named(binary.number() << BINARY_SHIFT | origin.ordinal(), address, naming);
    Integer number = namedFrames.get(frame);
    if (number == null) {
      number = index.intern(frame.binaryAndOrigin() | IS_NAMED, named.size());
      named.add(frame);
      namedFrames.put(frame, number);
    }
    return number;
  }

  /** Null for a frame that is named from its binary. */
  @Nullable Naming naming(int frame) {
    return isNamed(frame) ? named.get((int) index.second(frame)).naming() : null;
  }

  /** Whether it came with its names, so that its address need not mean anything. */
  public boolean isNamed(int frame) {
    return (index.first(frame) & IS_NAMED) != 0;
  }

  public Binaries binaries() {
    return binaries;
  }

  Binary unknownBinary() {
    return binaries.get(Binaries.UNKNOWN);
  }

  public Binary binary(int frame) {
    return binaries.get(index.first(frame) >>> BINARY_SHIFT);
  }

  public Origin origin(int frame) {
    return ORIGINS[index.first(frame) & (IS_RETURN - 1)];
  }

  /** An address within the frame's instruction. That of a caller lies in its call. */
  public long address(int frame) {
    return recordedAddress(frame) - ((index.first(frame) & IS_RETURN) != 0 ? 1 : 0);
  }

  /** What perf prints: a chain's entry as it was recorded, an unwound caller as its call. */
  public long shownAddress(int frame) {
    return origin(frame) == Origin.SAMPLED ? recordedAddress(frame) : address(frame);
  }

  private long recordedAddress(int frame) {
    return isNamed(frame) ? named.get((int) index.second(frame)).address() : index.second(frame);
  }
}
