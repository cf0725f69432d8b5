package dev.unspool.stack;

/**
 * A sample's frames as a sink sees them: read-only, and good until it returns. Frames are counted
 * from 0, the innermost first, and the kernel's come before the user's.
 */
public interface SampledStack {
  /** Stands for the sampled instruction, which a sample has even where its stack is empty. */
  int LEAF = -1;

  /** Far above any real stack: 8 MB of the smallest frames are half as many. */
  int MAX_DEPTH = 1 << 20;

  /** 0 if its event has no stacks. */
  int depth();

  /** Where the user's frames start, or would. */
  int firstUser();

  /** As the processor has it: a return address is not yet moved back into its call. */
  long address(int frame);

  /** The same counted from the start of its file, if it has one. */
  long relative(int frame);

  /** The binary's number. */
  int binary(int frame);

  /** False for an instruction that was sampled or that a signal interrupted. */
  boolean isReturn(int frame);

  Origin origin(int frame);

  /** The first frame further out that lies in another binary than this one, or the depth. */
  int nextBinary(int frame);

  /** The outermost frame, which is {@link #LEAF} if there is no other. */
  default int last() {
    return depth() - 1;
  }
}
