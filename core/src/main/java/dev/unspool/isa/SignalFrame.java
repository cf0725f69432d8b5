package dev.unspool.isa;

import java.util.List;

/**
 * Where the kernel saved the interrupted registers: in a row of words.
 *
 * @param offset of the first word, from the stack pointer
 * @param registers the number of each word's register, or {@link Architecture#NO_REGISTER}
 */
public record SignalFrame(int offset, List<Integer> registers) {
  /** A frame with the registers from 0 to {@code last} in order. */
  public static SignalFrame inOrder(int offset, int last) {
    Integer[] registers = new Integer[last + 1];
    for (int i = 0; i <= last; i++) {
      registers[i] = i;
    }
    return new SignalFrame(offset, List.of(registers));
  }
}
