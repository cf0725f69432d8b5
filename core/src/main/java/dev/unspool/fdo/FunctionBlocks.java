package dev.unspool.fdo;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Malformed;
import dev.unspool.isa.Code;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.Instruction;
import dev.unspool.symbol.Symbol;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The instructions of one symbol, numbered from 0, and the basic blocks that they form. */
final class FunctionBlocks {
  /** Where code cannot be decoded, every even address stands for an instruction. */
  private static final int UNDECODED_SIZE = 2;

  final String name;
  final long start;

  private final boolean isDecoded;
  private final long[] offsets; // of each instruction, and then of the end
  private final BitSet branches = new BitSet();
  private final BitSet alwaysTaken = new BitSet();
  private final BitSet calls = new BitSet();
  private final BitSet blockStarts = new BitSet();

  FunctionBlocks(Symbol symbol, Code code, @Nullable Decoder decoder) {
    name = symbol.name();
    start = symbol.start();
    isDecoded = decoder != null;
    LongArrayList found = new LongArrayList();
    LongArrayList targets = new LongArrayList();
    long offset = 0;
    try {
      while (offset < symbol.size() && code.holds(start + offset, 1)) {
        long next = offset + UNDECODED_SIZE;
        if (decoder == null) {
          blockStarts.set(found.size());
        } else {
          Instruction instruction = decoder.decode(start + offset);
          note(found.size(), instruction, targets);
          next = instruction.next() - start;
        }
        found.add(offset);
        offset = next;
      }
    } catch (Malformed pastTheCode) {
      // The instructions before it are whole.
    }
    found.add(offset);
    offsets = found.toArray();
    blockStarts.set(0);
    for (long target : targets.toArray()) {
      int index = indexOf(target);
      if (index >= 0 && address(index) == target) {
        blockStarts.set(index);
      }
    }
  }

  private void note(int index, Instruction instruction, LongArrayList targets) {
    switch (instruction.flow()) {
      case NEXT -> {}
      case SYSTEM_CALL, TRAP -> branches.set(index);
      case CALL, COMPUTED_CALL, JUMP, COMPUTED_JUMP, TAIL_CALL, RETURN -> {
        branches.set(index);
        alwaysTaken.set(index, !instruction.isConditional());
        calls.set(index, instruction.isCall());
        blockStarts.set(index + 1, !instruction.isCall());
        if (instruction.flow() == Instruction.Flow.JUMP) {
          targets.add(instruction.target());
          if (index > 0 && alwaysTaken.get(index) && !alwaysTaken.get(index - 1)) {
            blockStarts.clear(
                index); // a block may end with a conditional jump and then a plain one
          }
        }
      }
    }
  }

  int size() {
    return offsets.length - 1;
  }

  /** The instruction that holds an address, or -1. */
  int indexOf(long address) {
    int found = Arrays.binarySearch(offsets, address - start);
    int index = found >= 0 ? found : -found - 2;
    return index < size() ? index : -1;
  }

  long offset(int index) {
    return offsets[index];
  }

  long address(int index) {
    return start + offsets[index];
  }

  int length(int index) {
    return (int) (offsets[index + 1] - offsets[index]);
  }

  boolean canBranch(int index) {
    return !isDecoded || branches.get(index);
  }

  boolean isCall(int index) {
    return calls.get(index);
  }

  /** Whether control can get from one instruction to another without taking a branch. */
  boolean runsStraight(int first, int last) {
    int obstacle = alwaysTaken.nextSetBit(first);
    return obstacle < 0 || obstacle >= last;
  }

  boolean startsBlock(int index) {
    return blockStarts.get(index);
  }

  /** The instruction after the last of this one's block. */
  int blockEnd(int index) {
    int next = blockStarts.nextSetBit(index + 1);
    return next < 0 ? size() : next;
  }

  /** Notes a place that a computed jump was seen to reach, which the code alone does not show. */
  void startBlock(int index) {
    blockStarts.set(index);
  }
}
