package dev.unspool.perfdata;

import dev.unspool.base.Cursor;

/** A thread takes a new name, by its own wish or with a new program. */
public record CommRecord(int pid, int tid, String name, boolean isExec) {
  static final int IS_EXEC = 0x2000;

  public static CommRecord of(RawRecord record) {
    Cursor in = record.body();
    return new CommRecord(
        in.s32(), in.s32(), in.padded(in.remaining()), (record.misc() & IS_EXEC) != 0);
  }
}
