package dev.unspool.perfdata;

import dev.unspool.base.Cursor;

/**
 * A FORK or EXIT record.
 *
 * @param isMadeUp the recorder found the task running: it has not its parent's mappings
 */
public record TaskRecord(int pid, int parentPid, int tid, int parentTid, boolean isMadeUp) {
  private static final int IS_MADE_UP = 0x2000;

  public static TaskRecord of(RawRecord record) {
    Cursor in = record.body();
    return new TaskRecord(
        in.s32(), in.s32(), in.s32(), in.s32(), (record.misc() & IS_MADE_UP) != 0);
  }
}
