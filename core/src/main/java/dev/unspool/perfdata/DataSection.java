package dev.unspool.perfdata;

import dev.unspool.base.Malformed;
import org.jspecify.annotations.Nullable;

/**
 * The records of one file or pipe, in the order written. Compressed ones are unpacked, and those
 * that describe the recording are shown to its header on their way.
 */
final class DataSection implements RecordSource {
  private final RecordScanner scanner;
  private final Header header;
  private final Damage damage;
  private final boolean endIsKnown;
  private @Nullable Decompressor decompressor;
  private @Nullable RecordScanner unpacked;
  private boolean ended;

  /** {@code endIsKnown} is false where the user is told already that the input stops short. */
  DataSection(ByteInput input, boolean endIsKnown, Header header, Damage damage) {
    this.scanner = new RecordScanner(input, damage);
    this.endIsKnown = endIsKnown;
    this.header = header;
    this.damage = damage;
  }

  @Override
  public @Nullable RawRecord next() {
    while (!ended) {
      RawRecord record = unpacked == null ? null : unpacked.next();
      if (record != null) {
        return noted(record);
      }
      record = scanner.next();
      if (record == null) {
        end();
      } else if (record.type() == RecordType.COMPRESSED
          || record.type() == RecordType.COMPRESSED2) {
        unpack(record);
      } else {
        return noted(record);
      }
    }
    return null;
  }

  private RawRecord noted(RawRecord record) {
    if (!RecordType.isKernels(record.type())) {
      try {
        header.absorb(record);
      } catch (Malformed problem) {
        damage.skipped(record.position(), record.size(), problem.message());
      }
    }
    return record;
  }

  private void unpack(RawRecord record) {
    if (decompressor == null) {
      decompressor = new Decompressor(damage);
      unpacked = new RecordScanner(new StreamInput(decompressor, 0, header.order()), damage);
    }
    decompressor.feed(record);
  }

  private void end() {
    ended = true;
    if (decompressor != null) {
      decompressor.close();
    }
    if (endIsKnown && scanner.cutAt() >= 0) {
      damage.warn("truncated: the record at offset " + scanner.cutAt() + " is incomplete");
    } else if (endIsKnown && unpacked != null && unpacked.cutAt() >= 0) {
      damage.warn("truncated: the last compressed record is incomplete");
    }
  }
}
