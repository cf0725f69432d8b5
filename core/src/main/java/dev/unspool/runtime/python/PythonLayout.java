package dev.unspool.runtime.python;

import dev.unspool.base.Cursor;
import org.jspecify.annotations.Nullable;

/**
 * The offsets in the structures of a 64-bit CPython. From 3.13 it lists them itself, in {@code
 * _Py_DebugOffsets}. A field that a release lacks is at {@link #ABSENT}.
 *
 * @param minor as in 3.12
 */
record PythonLayout(
    int minor, StateFields state, FrameFields frame, CodeFields code, ObjectFields object) {
  static final int ABSENT = -1;

  private static final int LISTED_WORDS = 96;
  private static final long COOKIE = 0x7970_6775_6265_6478L; // "xdebugpy"

  /**
   * The way from {@code _PyRuntime} to a thread's frames.
   *
   * @param frame the innermost one, in the thread state or, if it has one, in its {@code _PyCFrame}
   * @param cframe what each call of the evaluator keeps on the C stack, until 3.12
   */
  record StateFields(
      int interpreters,
      int nextInterpreter,
      int threads,
      int nextThread,
      int frame,
      int cframe,
      int outerCframe) {}

  /**
   * Those of {@code _PyInterpreterFrame}, or in 3.10 of {@code PyFrameObject}.
   *
   * @param mark a byte: {@code f_state} in 3.10, {@code is_entry} in 3.11, then {@code owner}
   * @param copy which copy of the bytecode it runs, in a free-threaded build
   */
  record FrameFields(int code, int previous, int instruction, int mark, int copy) {
    int size() {
      int lastWord = Math.max(Math.max(code, previous), Math.max(instruction, copy));
      return Math.max(lastWord + Long.BYTES, mark + 1);
    }
  }

  /** {@code bytecode} is inline, but for 3.10's pointer to a {@code bytes}. */
  record CodeFields(int firstLine, int file, int name, int lineTable, int bytecode, int copies) {}

  /**
   * Those of any object, and of a {@code str}.
   *
   * @param kindBit where the kind lies in a string's state, before the bits "compact" and "ascii"
   */
  record ObjectFields(int type, int size, int state, int kindBit, int asciiText, int wideText) {}

  /** Null for a release that is not known. */
  static @Nullable PythonLayout of(int minor, Cursor runtime) {
    return switch (minor) {
      case 10 ->
          new PythonLayout(
              minor,
              new StateFields(32, 0, 8, 8, 24, 48, 8),
              new FrameFields(32, 24, 96, 108, ABSENT),
              new CodeFields(40, 104, 112, 120, 48, ABSENT),
              new ObjectFields(8, 16, 32, 2, 48, 72));
      case 11 ->
          new PythonLayout(
              minor,
              new StateFields(40, 0, 16, 8, 8, 56, 16),
              new FrameFields(32, 48, 56, 68, ABSENT),
              new CodeFields(72, 112, 128, 136, 184, ABSENT),
              new ObjectFields(8, 16, 32, 2, 48, 72));
      case 12 ->
          new PythonLayout(
              minor,
              new StateFields(40, 0, 72, 8, 0, 56, 8),
              new FrameFields(0, 8, 56, 70, ABSENT),
              new CodeFields(68, 112, 128, 136, 192, ABSENT),
              new ObjectFields(8, 16, 32, 2, 40, 56));
      case 13, 14 -> runtime.u64() == COOKIE ? listed(minor, runtime) : null;
      default -> null;
    };
  }

  /** The list has a group of words for each structure, which start elsewhere in each release. */
  private static PythonLayout listed(int minor, Cursor list) {
    int[] words = new int[LISTED_WORDS];
    for (int i = 1; i < words.length; i++) {
      words[i] = (int) list.u64() & 0xffff;
    }
    boolean isOld = minor == 13;
    boolean hasCopies = !isOld && words[2] != 0;
    int thread = isOld ? 19 : 22;
    int frame = isOld ? 28 : 31;
    int code = isOld ? 34 : 39;
    int type = words[isOld ? 45 : 51];
    int string = isOld ? 67 : 77;
    return new PythonLayout(
        minor,
        new StateFields(
            words[5], words[8], words[9], words[thread + 2], words[thread + 4], ABSENT, ABSENT),
        new FrameFields(
            words[frame + 2],
            words[frame + 1],
            words[frame + 3],
            words[frame + 5],
            hasCopies ? words[frame + 7] : ABSENT),
        new CodeFields(
            words[code + 5],
            words[code + 1],
            words[code + 3],
            words[code + 4],
            words[code + 9],
            hasCopies ? words[code + 10] : ABSENT),
        new ObjectFields(
            type,
            type + Long.BYTES,
            words[string + 1],
            hasCopies ? 8 : 2,
            words[string + 3],
            words[string + 3] + 2 * Long.BYTES));
  }
}
