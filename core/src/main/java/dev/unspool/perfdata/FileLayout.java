package dev.unspool.perfdata;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import java.util.BitSet;

/** Reads the sections of a recording in file format into its header, and finds its records. */
final class FileLayout {
  static final int HEADER_SIZE = 104;
  private static final int OLD_HEADER_SIZE = 72; // without the feature bitmap
  static final int SECTION_SIZE = 16;

  private final MappedFile file;
  private final Header header;
  private final Damage damage;

  FileLayout(MappedFile file, Header header, Damage damage) {
    this.file = file;
    this.header = header;
    this.damage = damage;
  }

  DataSection read() {
    long headerSize = section("header", 8, 8).u64();
    Cursor in = section("header", 0, headerSize == OLD_HEADER_SIZE ? headerSize : HEADER_SIZE);
    long attrSize = in.skip(Magic.SIZE).u64();
    long attrsAt = in.u64();
    long attrBytes = in.u64();
    readEvents(attrsAt, attrBytes, attrSize);
    long start = in.u64();
    long size = in.u64();
    section("records", start, 0);
    header.recordsAt = start;
    header.recordsSize = size;
    boolean isWhole = size != 0 && file.holds(start, size);
    if (isWhole) {
      readFeatures(featureBits(in.skip(SECTION_SIZE)), start + size);
    } else if (size == 0) {
      damage.warn("unfinished, as if its recorder was killed; every whole record is read");
    } else {
      damage.warn(
          "truncated at offset "
              + file.size()
              + ", within its "
              + Long.toUnsignedString(size)
              + " bytes of records; every whole record is read");
    }
    if (!isWhole) {
      readEarlyFeatures(attrsAt + attrBytes, start);
    }
    long end = isWhole ? start + size : file.size();
    return new DataSection(
        new MappedInput(file, start, end, header.order()).paged(), isWhole, header, damage);
  }

  /** unspool's recorder puts them, as a pipe's records, between the attributes and the data. */
  private void readEarlyFeatures(long from, long to) {
    if (from + RawRecord.HEADER_SIZE <= to
        && section("features", from, 4).u32() == RecordType.HEADER_FEATURE) {
      ByteInput input = new MappedInput(file, from, to, header.order());
      RecordSource records = new DataSection(input, false, header, damage);
      for (RawRecord record; (record = records.next()) != null; ) {
        record.release();
      }
    }
  }

  private void readEvents(long offset, long size, long entrySize) {
    Cursor entries = section("event attributes", offset, size);
    if (size == 0 || entrySize <= SECTION_SIZE || size % entrySize != 0) {
      throw new Malformed(
          "damaged header at offset 16: "
              + size
              + " bytes of events cannot be entries of "
              + Long.toUnsignedString(entrySize));
    }
    long idBytes = 0;
    while (entries.hasRemaining()) {
      long position = offset + entries.position();
      Cursor attr = entries.take(entrySize - SECTION_SIZE);
      Cursor ids = section("event ids", entries.u64(), entries.u64());
      try {
        idBytes += ids.remaining();
        if (idBytes > file.size()) {
          throw new Malformed("the events have more ids than the file has room for");
        }
        header.addEvent(Attr.read(attr), ids);
      } catch (Malformed problem) {
        throw new Malformed("damaged at offset " + position + ": " + problem.message());
      }
    }
  }

  /**
   * The bitmap is made of the writer's longs. Every writer sets HOSTNAME, which tells their size.
   */
  private static BitSet featureBits(Cursor in) {
    long[] words = new long[in.remaining() / 8];
    long[] halves = new long[words.length];
    for (int i = 0; i < words.length; i++) {
      words[i] = in.u64();
      halves[i] = Long.rotateLeft(words[i], 32);
    }
    BitSet wide = BitSet.valueOf(words);
    BitSet narrow = BitSet.valueOf(halves);
    return !wide.get(Feature.HOSTNAME) && narrow.get(Feature.HOSTNAME) ? narrow : wide;
  }

  private void readFeatures(BitSet present, long table) {
    long entry = table;
    boolean warned = false;
    for (int id = present.nextSetBit(0); id >= 0; id = present.nextSetBit(id + 1)) {
      long offset = entry;
      try {
        Cursor place = section("feature table", entry, SECTION_SIZE);
        offset = place.u64();
        header.addFeature(id, section("feature " + id, offset, place.u64()).bytes());
      } catch (Malformed problem) {
        if (!warned) {
          damage.warn(
              "feature "
                  + id
                  + " at offset "
                  + Long.toUnsignedString(offset)
                  + " is skipped ("
                  + problem.message()
                  + "); the samples are read");
        }
        warned = true;
      }
      entry += SECTION_SIZE;
    }
  }

  private Cursor section(String what, long offset, long size) {
    if (!file.holds(offset, size)) {
      throw new Malformed(
          "truncated or damaged: the file ends at offset "
              + file.size()
              + ", but has "
              + Long.toUnsignedString(size)
              + " bytes of "
              + what
              + " at offset "
              + Long.toUnsignedString(offset));
    }
    return new Cursor(file.window(offset, size, header.order()));
  }
}
