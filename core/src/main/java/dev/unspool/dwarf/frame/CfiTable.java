package dev.unspool.dwarf.frame;

import dev.unspool.base.Cursor;
import dev.unspool.base.Extent;
import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.FrameSection.Fde;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Section;
import dev.unspool.elf.Segment;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The call frame information of one section, by virtual address. Threads may share it. */
public final class CfiTable {
  private static final int MAX_FIRST_CIE_SIZE = 64;

  private final FrameSection section;
  private final @Nullable SearchHeader header;
  private final Map<Integer, Checkpoints> checkpoints = new ConcurrentHashMap<>();
  private @Nullable Boolean headerIsSorted;
  private @Nullable ScannedIndex scanned;

  private CfiTable(FrameSection section, @Nullable SearchHeader header) {
    this.section = section;
    this.header = header != null && header.count() > 0 ? header : null;
  }

  /** The file's {@code .eh_frame}, which is found with or without section headers. */
  public static @Nullable CfiTable ehFrame(ElfFile file) {
    SearchHeader header = SearchHeader.of(file);
    Section named = file.section(".eh_frame");
    if (named != null && (header == null || named.contains(header.frameAddress()))) {
      return new CfiTable(
          new FrameSection(file.bytes(named), named.address(), file.wordSize(), true), header);
    }
    Segment segment = header == null ? null : file.segmentAt(header.frameAddress());
    if (header != null && segment != null) {
      return within(file, segment, (int) (header.frameAddress() - segment.address()), header);
    }
    return named != null || file.sections().isEmpty() ? searchedFor(file) : null;
  }

  public static @Nullable CfiTable debugFrame(ElfFile file) {
    Section named = file.section(".debug_frame");
    return named == null
        ? null
        : new CfiTable(new FrameSection(file.bytes(named), 0, file.wordSize(), false), null);
  }

  /** The row of an instruction, if the table covers it. Throws {@link Malformed} for a bad one. */
  public @Nullable Row rowAt(long address) {
    Fde fde = find(address);
    if (fde == null) {
      return null;
    } else if (fde.programSize() < Checkpoints.LONG_PROGRAM) {
      return new FrameProgram(section, fde).rowAt(address);
    }
    Checkpoints known = checkpoints.get(fde.programStart());
    if (known == null) {
      known = new Checkpoints(section, fde);
      checkpoints.put(fde.programStart(), known);
    }
    return known.rowAt(address);
  }

  /** The code that the entry for an address describes: a function, or a part split off from one. */
  public @Nullable Extent extentAt(long address) {
    Fde fde = find(address);
    return fde == null ? null : new Extent(fde.start(), fde.start() + fde.size());
  }

  /** The extent of the entry for an address, or else of the first one after it. */
  public @Nullable Extent extentFrom(long address) {
    Extent around = extentAt(address);
    if (around != null || header == null || !isSorted(header)) {
      return around != null ? around : scanned().extentAfter(address);
    }
    int entry = header.entryFor(address);
    entry += header.functionStart(entry) <= address ? 1 : 0;
    return entry < header.count() ? extentAt(header.functionStart(entry)) : null;
  }

  /** Whether the entry for an address has no instructions, and so claims that sp never moves. */
  public boolean isBlankAt(long address) {
    Fde fde = find(address);
    Cursor program = fde == null ? null : section.between(fde.programStart(), fde.programEnd());
    while (program != null && program.hasRemaining()) {
      if (program.u8() != 0) { // DW_CFA_nop pads it
        return false;
      }
    }
    return program != null;
  }

  private @Nullable Fde find(long address) {
    if (header != null) {
      Fde fde = listed(header, header.entryFor(address));
      if (fde != null && fde.covers(address)) {
        return fde;
      }
      if (fde != null && fde.size() != 0 && isSorted(header)) {
        return null;
      }
    }
    return scanned().find(address);
  }

  /** The FDE that an entry of the header leads to, if the two agree. */
  private @Nullable Fde listed(SearchHeader list, int entry) {
    try {
      Fde fde = section.fdeAt(list.fdeAddress(entry) - section.address());
      return fde != null && fde.start() == list.functionStart(entry) ? fde : null;
    } catch (Malformed unsound) {
      return null;
    }
  }

  private synchronized boolean isSorted(SearchHeader list) {
    if (headerIsSorted == null) {
      headerIsSorted = list.isSorted();
    }
    return headerIsSorted;
  }

  private synchronized ScannedIndex scanned() {
    if (scanned == null) {
      scanned = new ScannedIndex(section);
    }
    return scanned;
  }

  /** Nothing points to the table, but it starts with a CIE whose augmentation is "zR". */
  private static @Nullable CfiTable searchedFor(ElfFile file) {
    for (Segment segment : file.segments()) {
      if (segment.type() != Segment.LOAD) {
        continue;
      }
      ByteBuffer bytes = file.bytes(segment);
      for (int at = 0; at < bytes.limit() - MAX_FIRST_CIE_SIZE; at += Integer.BYTES) {
        if (bytes.get(at + 9) == 'z'
            && bytes.get(at + 10) == 'R'
            && bytes.get(at + 11) == 0
            && bytes.getInt(at + 4) == 0
            && Integer.compareUnsigned(bytes.getInt(at), MAX_FIRST_CIE_SIZE) < 0) {
          return within(file, segment, at, null);
        }
      }
    }
    return null;
  }

  private static CfiTable within(
      ElfFile file, Segment segment, int start, @Nullable SearchHeader header) {
    ByteBuffer all = file.bytes(segment);
    ByteBuffer bytes = all.slice(start, all.limit() - start).order(file.order());
    return new CfiTable(
        new FrameSection(bytes, segment.address() + start, file.wordSize(), true), header);
  }
}
