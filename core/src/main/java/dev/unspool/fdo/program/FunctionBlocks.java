package dev.unspool.fdo.program;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.cursors.IntLongCursor;
import dev.unspool.base.Malformed;
import dev.unspool.elf.ElfFile;
import dev.unspool.isa.Code;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.Instruction;
import dev.unspool.symbol.Symbol;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The instructions of one symbol, numbered from 0, and the basic blocks that they form. */
public final class FunctionBlocks {
  /** Where code cannot be decoded, every even address stands for an instruction. */
  private static final int UNDECODED_SIZE = 2;

  public final String name;
  public final long start;

  private final boolean isDecoded;
  private final long[] offsets; // of each instruction, and then of the end
  private final BitSet branches = new BitSet();
  private final BitSet alwaysTaken = new BitSet();
  private final BitSet calls = new BitSet();
  private final IntLongHashMap directTargets = new IntLongHashMap();
  private final BitSet blockStarts = new BitSet();

  FunctionBlocks(Symbol symbol, Code code, @Nullable Decoder decoder) {
    name = symbol.name();
    start = symbol.start();
    isDecoded = decoder != null;
    LongArrayList found = new LongArrayList();
    long offset = 0;
    try {
      while (offset < symbol.size() && code.holds(start + offset, 1)) {
        long next = offset + UNDECODED_SIZE;
        if (decoder == null) {
          blockStarts.set(found.size());
        } else {
          Instruction instruction = decoder.decode(start + offset);
          note(found.size(), instruction);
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
    for (IntLongCursor branch : directTargets) {
      int index = indexOf(branch.value);
      if (!isCall(branch.key) && index >= 0 && address(index) == branch.value) {
        blockStarts.set(index);
      }
    }
  }

  private void note(int index, Instruction instruction) {
    switch (instruction.flow()) {
      case NEXT -> {}
      case SYSTEM_CALL, TRAP -> branches.set(index);
      case CALL, COMPUTED_CALL, JUMP, COMPUTED_JUMP, TAIL_CALL, RETURN -> {
        branches.set(index);
        alwaysTaken.set(index, !instruction.isConditional());
        calls.set(index, instruction.isCall());
        blockStarts.set(index + 1, !instruction.isCall());
        boolean isJump = instruction.flow() == Instruction.Flow.JUMP;
        if (isJump || instruction.flow() == Instruction.Flow.CALL) {
          directTargets.put(index, instruction.target());
        }
        // A block may end with a conditional jump and then a plain one.
        if (isJump && index > 0 && alwaysTaken.get(index) && !alwaysTaken.get(index - 1)) {
          blockStarts.clear(index);
        }
      }
    }
  }

  public int size() {
    return offsets.length - 1;
  }

  /** The instruction that holds an address, or -1. */
  public int indexOf(long address) {
    int found = Arrays.binarySearch(offsets, address - start);
    int index = found >= 0 ? found : -found - 2;
    return index < size() ? index : -1;
  }

  public long offset(int index) {
    return offsets[index];
  }

  public long address(int index) {
    return start + offsets[index];
  }

  public int length(int index) {
    return (int) (offsets[index + 1] - offsets[index]);
  }

  public boolean canBranch(int index) {
    return !isDecoded || branches.get(index);
  }

  public boolean isCall(int index) {
    return calls.get(index);
  }

  /** Where a direct call or jump leads; else {@link ElfFile#NO_ADDRESS}. */
  public long target(int index) {
    return directTargets.getOrDefault(index, ElfFile.NO_ADDRESS);
  }

  public boolean isStub() {
    return name.endsWith("@plt") || name.startsWith(".plt");
  }

  /** Whether it is code that a compiler has placed apart from the start of its function. */
  public boolean isFragment() {
    return name.contains(".cold") || name.contains(".__part.") || name.endsWith(".eh");
  }

  /** Whether control can get from one instruction to another without taking a branch. */
  public boolean runsStraight(int first, int last) {
    int obstacle = alwaysTaken.nextSetBit(first);
    return obstacle < 0 || obstacle >= last;
  }

  public boolean startsBlock(int index) {
    return blockStarts.get(index);
  }

  /** The first instruction of this one's block. */
  public int blockStart(int index) {
    return blockStarts.previousSetBit(index);
  }

  /** The instruction after the last of this one's block. */
  public int blockEnd(int index) {
    int next = blockStarts.nextSetBit(index + 1);
    return next < 0 ? size() : next;
  }

  /** Notes a place that a computed jump was seen to reach, which the code alone does not show. */
  public void startBlock(int index) {
    blockStarts.set(index);
  }
}
