package dev.unspool.runtime.python;

import dev.unspool.base.Extent;
import dev.unspool.unwind.UnwindCursor;

/**
 * Where a process has the parts of CPython.
 *
 * @param runtime the address of {@code _PyRuntime}
 * @param codeType that of {@code PyCode_Type}
 * @param evaluator {@code _PyEval_EvalFrameDefault}, without the cold parts that lie elsewhere
 * @param text all of its code
 * @param calleeSaved a bit for each register that outlives a call
 */
record Interpreter(long runtime, long codeType, Extent evaluator, Extent text, int calleeSaved) {
  /** Within so many bytes the evaluator has linked its anchor and loaded its registers. */
  private static final int PROLOGUE = 512;

  boolean isNearStart(long pc) {
    return pc >= evaluator.start() && pc < evaluator.start() + PROLOGUE;
  }

  /** False for the threads of native libraries, which need no search for their state. */
  boolean mayBeOn(UnwindCursor thread) {
    for (long at = thread.sp(); thread.holds(at); at += Long.BYTES) {
      if (text.contains(thread.word(at))) {
        return true;
      }
    }
    return false;
  }
}
