package dev.unspool.elf;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the tables that an ELF file's header points to. */
record HeaderTables(MappedFile file, ByteOrder order, int wordSize) {
  private static final int EXTENDED_INDEX = 0xffff;

  /** Sections may share a name, so a small file could otherwise claim gigabytes of them. */
  private static final int MAX_NAMES_PER_BYTE = 16;

  List<Segment> segments(long table, int entrySize, int count) {
    List<Segment> found = new ArrayList<>();
    Cursor entries = at(table, (long) entrySize * count);
    for (int i = 0; i < count; i++) {
      Cursor in = entries.take(entrySize);
      int kind = in.s32();
      int flags = wordSize == 8 ? in.s32() : 0;
      long offset = in.unsigned(wordSize);
      long address = in.unsigned(wordSize);
      long size = in.skip(wordSize).unsigned(wordSize);
      found.add(new Segment(kind, wordSize == 8 ? flags : in.skip(4).s32(), offset, address, size));
    }
    return List.copyOf(found);
  }

  List<Section> sections(long table, int entrySize, int count, int namesIndex) {
    if (table == 0) {
      return List.of();
    }
    try {
      // Entry 0 holds the counts that do not fit the file's header.
      Section first = readSection(at(table, entrySize), null);
      long total = count == 0 ? first.size() : count;
      long names = namesIndex == EXTENDED_INDEX ? first.link() : namesIndex;
      Section nameTable = readSection(at(table + names * entrySize, entrySize), null);
      ByteBuffer nameBytes = file.window(nameTable.offset(), nameTable.size(), order);
      List<Section> found = new ArrayList<>();
      long room = MAX_NAMES_PER_BYTE * file.size();
      for (Cursor entries = at(table, total * entrySize); entries.hasRemaining(); ) {
        found.add(readSection(entries.take(entrySize), nameBytes));
        room -= found.getLast().name().length();
        if (room < 0) {
          throw new Malformed("the sections' names are far longer than their file");
        }
      }
      return List.copyOf(found);
    } catch (Malformed cutOrStripped) {
      return List.of(); // the segments alone still lead to the code and its unwind table
    }
  }

  private Section readSection(Cursor in, @Nullable ByteBuffer names) {
    long name = in.u32();
    return new Section(
        names == null || name >= names.limit() ? "" : Cursor.at(names, name).string(),
        in.s32(),
        in.unsigned(wordSize),
        in.unsigned(wordSize),
        in.unsigned(wordSize),
        in.unsigned(wordSize),
        in.s32(),
        in.s32(),
        in.unsigned(wordSize));
  }

  @Nullable BuildId buildId(List<Section> sections, List<Segment> segments) {
    BuildId found = null;
    for (Section section : sections) {
      if (found == null && section.type() == Section.NOTE) {
        found = buildIdIn(section.offset(), section.size());
      }
    }
    for (Segment segment : segments) {
      if (found == null && segment.type() == Segment.NOTE) {
        found = buildIdIn(segment.offset(), segment.size());
      }
    }
    return found;
  }

  private @Nullable BuildId buildIdIn(long offset, long size) {
    return file.holds(offset, size) ? Notes.buildId(file.window(offset, size, order)) : null;
  }

  private Cursor at(long offset, long length) {
    return new Cursor(file.window(offset, length, order));
  }
}
