package dev.unspool.unwind.flow;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.unspool.base.Extent;
import dev.unspool.isa.Instruction;
import org.jspecify.annotations.Nullable;

/** What a function does to the stack pointer, as far as it can be followed from its entry. */
final class StackUse extends Explorer {
  // In the place of an offset.
  private static final long LOST = Long.MIN_VALUE;
  private static final long LOADED = Long.MAX_VALUE;

  private final @Nullable Extent function;
  private final LongLongHashMap offsets = new LongLongHashMap();
  private final LongHashSet offsetsAtCalls = new LongHashSet();
  private final LongHashSet varying = new LongHashSet();

  StackUse(Analyser analyser, long entry) {
    super(analyser, Analyser.MAX_DOUBTFUL);
    function = analyser.landmarks.functionAt(entry & ~architecture.modeBit());
    explore(new Path(architecture, entry));
  }

  /** False if the stack pointer is as at the entry, or if no way was found to that address. */
  boolean hasMovedAt(long address) {
    return offsets.get(address) != 0;
  }

  /** Whether the stack pointer has been loaded from memory, as in a switch of contexts. */
  boolean isLoadedAt(long address) {
    return offsets.get(address) == LOADED;
  }

  /** How far below its value at the entry the stack pointer is, or 0 if that is not fixed. */
  long depthAt(long address) {
    // No path leads to a landing pad, but it has the frame in which the function makes its calls.
    long offset =
        offsets.getOrDefault(address, offsetsAtCalls.size() == 1 ? offsetsAtCalls.toArray()[0] : 0);
    return varying.isEmpty() && budget > 0 && offset != LOST && offset != LOADED ? -offset : 0;
  }

  /** Whether paths meet there with different stack pointers, as in a loop that pushes. */
  boolean variesAt(long address) {
    return varying.contains(address);
  }

  @Override
  boolean visit(Path path, Instruction instruction) {
    long address = path.address & ~architecture.modeBit();
    boolean isOwn = function == null || function.contains(address);
    if (isOwn && offsetOf(path) != 0) {
      offsets.put(address, offsetOf(path));
      if (instruction.isCall()) {
        offsetsAtCalls.add(offsetOf(path));
        offsets.put(Analyser.within(architecture, instruction.next(), true), offsetOf(path));
      }
    }
    return isOwn;
  }

  @Override
  void rejoin(Path path) {
    long address = path.address & ~architecture.modeBit();
    boolean isSound = !path.mayOverrun && !path.hasPassedSwitch;
    boolean isOwn = function == null || function.contains(address);
    if (isSound && isOwn && offsets.get(address) != offsetOf(path)) {
      varying.add(path.address);
    }
  }

  @Override
  void leave(Path path, Instruction last) {}

  private long offsetOf(Path path) {
    Value.Root root = path.sp().root();
    return root.register == architecture.sp()
        ? path.sp().offset()
        : root.address != null ? LOADED : LOST;
  }
}
