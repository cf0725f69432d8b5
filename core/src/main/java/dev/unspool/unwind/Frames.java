package dev.unspool.unwind;

import dev.unspool.elf.Binaries;
import dev.unspool.process.Mapping;
import dev.unspool.stack.Origin;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The frames of a batch of stacks, each innermost first, in columns that are used over again. */
public final class Frames {
  private static final Origin[] ORIGINS = Origin.values();
  private static final int RETURN_ADDRESS = 0x10;

  private long[] addresses = new long[1024];
  private long[] relatives = new long[1024];
  private long[] stackPointers = new long[1024];
  private int[] binaries = new int[1024];
  private byte[] marks = new byte[1024];
  private int size;

  public int size() {
    return size;
  }

  /** Drops the frames from this index on. */
  public void truncate(int newSize) {
    size = newSize;
  }

  /**
   * Adds the caller of the frames so far.
   *
   * @param address as the processor has it: a return address is not yet moved back into its call
   * @param isReturn false for an instruction that was sampled or that a signal interrupted
   * @param stackPointer its value in that frame, or 0 if unknown
   */
  @SuppressWarnings("EnumOrdinal") // the mark never leaves this object
  public void add(
      @Nullable Mapping mapping, long address, boolean isReturn, long stackPointer, Origin origin) {
    if (size == addresses.length) {
      grow();
    }
    addresses[size] = address;
    relatives[size] = mapping == null ? address : mapping.relative(address);
    binaries[size] = mapping == null ? Binaries.UNKNOWN : mapping.binary().number();
    stackPointers[size] = stackPointer;
    marks[size++] = (byte) (origin.ordinal() | (isReturn ? RETURN_ADDRESS : 0));
  }

  /** Appends a copy of some of the frames. */
  public void addCopy(int first, int count) {
    while (size + count > addresses.length) {
      grow();
    }
    copy(first, size, count);
    size += count;
  }

  /** Moves the last frame to this index, and those from there on up by one. */
  public void moveLastTo(int index) {
    if (size == addresses.length) {
      grow();
    }
    copy(index, index + 1, size - index);
    copy(size, index, 1);
  }

  public void remove(int first, int count) {
    size -= count;
    copy(first + count, first, size - first);
  }

  private void copy(int from, int to, int count) {
    System.arraycopy(addresses, from, addresses, to, count);
    System.arraycopy(relatives, from, relatives, to, count);
    System.arraycopy(stackPointers, from, stackPointers, to, count);
    System.arraycopy(binaries, from, binaries, to, count);
    System.arraycopy(marks, from, marks, to, count);
  }

  /** How many frames are alike in two stacks, counted inward from their outermost ones. */
  public int sharedCallers(int last, int otherLast, int most) {
    int count = 0;
    while (count < most
        && relatives[last - count] == relatives[otherLast - count]
        && binaries[last - count] == binaries[otherLast - count]
        && marks[last - count] == marks[otherLast - count]) {
      count++;
    }
    return count;
  }

  /** The first frame from {@code from} on that is not in this binary, or else {@code end}. */
  public int endOfBinary(int binary, int from, int end) {
    int[] column = binaries;
    int frame = from;
    while (frame < end && column[frame] == binary) {
      frame++;
    }
    return frame;
  }

  /**
   * Puts the addresses of this frame and of those after it that have its origin and, like it, are
   * return addresses or not. Gives the first frame that it has left out, at most {@code end}.
   */
  public int putAlike(int from, int end, ByteBuffer out) {
    int frame = from;
    int at = out.position();
    for (byte mark = marks[from]; frame < end && marks[frame] == mark; at += Long.BYTES) {
      out.putLong(at, addresses[frame++]);
    }
    out.position(at);
    return frame;
  }

  public long address(int frame) {
    return addresses[frame];
  }

  /** See {@link Mapping#relative}. */
  public long relative(int frame) {
    return relatives[frame];
  }

  /** The binary's number. */
  public int binary(int frame) {
    return binaries[frame];
  }

  public long stackPointer(int frame) {
    return stackPointers[frame];
  }

  public boolean isReturn(int frame) {
    return (marks[frame] & RETURN_ADDRESS) != 0;
  }

  public Origin origin(int frame) {
    return ORIGINS[marks[frame] & ~RETURN_ADDRESS];
  }

  private void grow() {
    int capacity = 2 * addresses.length;
    addresses = Arrays.copyOf(addresses, capacity);
    relatives = Arrays.copyOf(relatives, capacity);
    stackPointers = Arrays.copyOf(stackPointers, capacity);
    binaries = Arrays.copyOf(binaries, capacity);
    marks = Arrays.copyOf(marks, capacity);
  }
}
