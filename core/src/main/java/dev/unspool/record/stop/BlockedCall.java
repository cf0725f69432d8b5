package dev.unspool.record.stop;

import dev.unspool.linux.Proc;
import org.jspecify.annotations.Nullable;

/** Where a thread that is not running stands, as /proc/TID/syscall tells without disturbing it. */
record BlockedCall(long sp, long pc) {
  /** Null if it is running or gone. */
  static @Nullable BlockedCall of(int tid) {
    // The call's number, its six arguments unless the number is -1, then sp and pc.
    String[] words = Proc.text("/proc/" + tid + "/syscall").split(" ", -1);
    return words.length < 3
        ? null
        : new BlockedCall(hex(words[words.length - 2]), hex(words[words.length - 1]));
  }

  private static long hex(String word) {
    return Long.parseUnsignedLong(word.substring("0x".length()), 16);
  }
}
