package dev.unspool.perfdata;

import dev.unspool.base.Cursor;
import java.util.ArrayList;
import java.util.List;

/**
 * The arguments with which a process began a program. This is a stored format, described in
 * docs/file-format.md.
 *
 * @param execTime that of the COMM record of the exec
 */
public record CommandLineRecord(int pid, long execTime, List<String> words) {
  /** "US", 1 for a command line, and the version: the kind of an EVENT_UPDATE record. */
  private static final long KIND = 0x5553_0101;

  public static boolean is(RawRecord record) {
    return record.type() == RecordType.EVENT_UPDATE
        && record.size() >= RawRecord.HEADER_SIZE + Long.BYTES
        && record.body().u64() == KIND;
  }

  public static CommandLineRecord of(RawRecord record) {
    Cursor in = record.body().skip(2L * Long.BYTES);
    long time = in.u64();
    int pid = in.s32();
    List<String> words = new ArrayList<>();
    for (long count = in.u32(); count > 0; count--) {
      words.add(in.string());
    }
    return new CommandLineRecord(pid, time, words);
  }

  /** perf requires the id of some event, and passes over the rest. */
  public byte[] toBytes(long eventId) {
    Payload body = new Payload().u64(KIND).u64(eventId).u64(execTime).u32(pid).u32(words.size());
    words.forEach(word -> body.padded(word, 1));
    return new Payload().record(RecordType.EVENT_UPDATE, 0, body).toBytes();
  }
}
