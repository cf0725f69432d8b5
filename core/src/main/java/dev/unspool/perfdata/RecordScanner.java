package dev.unspool.perfdata;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Cuts bytes into records. After a damaged stretch it finds the next record and goes on. */
final class RecordScanner implements RecordSource {
  /** The longest record that is held in memory: simpleperf's symbols, or tracing data. */
  private static final int MAX_RECORD = 1 << 28;

  /** So many sound headers in a row end a damaged stretch. */
  private static final int PROOF = 3;

  private static final int HEADER = RawRecord.HEADER_SIZE;

  private final ByteInput input;
  private final Damage damage;
  private final RawRecord.Pool records = new RawRecord.Pool();

  RecordScanner(ByteInput input, Damage damage) {
    this.input = input;
    this.damage = damage;
  }

  /** Null when no whole record is left. If the input grows again, reading can go on. */
  @Override
  public @Nullable RawRecord next() {
    while (input.ensure(HEADER)) {
      int type = input.bytes().getInt(input.at);
      long size = sizeAt(input.at);
      if (type == RecordType.TRACING_DATA && size >= HEADER + 4 && input.ensure(HEADER + 4)) {
        size += Integer.toUnsignedLong(input.bytes().getInt(input.at + HEADER));
      }
      if (!isPossible(type) || size < HEADER || size > MAX_RECORD) {
        skipDamage("a record of type " + Integer.toUnsignedString(type) + " and size " + size);
      } else if (input.ensure((int) size)) {
        return take(type, (int) size);
      } else {
        break;
      }
    }
    return null;
  }

  /** Where the unfinished record starts that the input ends in, or -1. */
  long cutAt() {
    return input.available() > 0 ? input.position() : -1;
  }

  private RawRecord take(int type, int size) {
    RawRecord record = records.take(input.chunk, input.at, size, input.position());
    input.at += size;
    if (type == RecordType.AUXTRACE && size >= HEADER + 8) {
      long trace = record.word(0); // it follows the record, and we have no use for it
      if (trace < 0 || !input.skip(trace)) {
        damage.warn("truncated in the hardware trace at offset " + record.position());
      }
    }
    return record;
  }

  private long sizeAt(int at) {
    ByteBuffer bytes = input.bytes();
    long size = RawRecord.sizeAt(bytes, at);
    boolean isLong = bytes.getInt(at) >= RecordType.SIMPLEPERF_FIRST;
    return isLong ? (bytes.getShort(at + 4) & 0xffffL) << 16 | size : size;
  }

  /** Leaves room for the types that newer writers will add. */
  private static boolean isPossible(int type) {
    return type > 0 && (type & ~RecordType.SIMPLEPERF_FIRST) < 1024;
  }

  private void skipDamage(String cause) {
    long start = input.position();
    do {
      input.at++;
    } while (input.ensure(HEADER) && !startsRecords());
    if (input.available() < HEADER) {
      input.at = input.end;
    }
    damage.skipped(start, input.position() - start, cause);
  }

  private boolean startsRecords() {
    int ahead = 0;
    for (int found = 0; found < PROOF; found++) {
      if (!input.ensure(ahead + HEADER)) {
        return ahead == input.available();
      }
      int type = input.bytes().getInt(input.at + ahead);
      long size = sizeAt(input.at + ahead);
      boolean kernels = type > 0 && type <= RecordType.CALLCHAIN_DEFERRED && size % 8 == 0;
      boolean tools = type >= RecordType.HEADER_ATTR && type <= RecordType.COMPRESSED2;
      if (!(kernels || tools) || size < HEADER) {
        return false;
      }
      ahead += (int) size;
    }
    return true;
  }
}
