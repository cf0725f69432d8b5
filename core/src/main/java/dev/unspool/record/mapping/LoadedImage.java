package dev.unspool.record.mapping;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import dev.unspool.base.Text;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Section;
import dev.unspool.elf.Segment;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.Payload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes an ELF file of what a process has loaded of one, for a memfd that it has closed or a
 * library that was deleted: only root can open those. The read-only segments have the code, the
 * unwind table and the dynamic symbols. They are put back at their offsets, and given the section
 * headers by which readers find the symbols. The process's data stays where it is.
 */
public final class LoadedImage {
  /** The name of the code's section, which tells such a file from a whole one. */
  public static final String TEXT = ".text.loaded";

  private static final String NAMES = "\0.dynsym\0.dynstr\0.shstrtab\0" + TEXT + "\0";
  private static final int LARGEST = 1 << 30;
  private static final int HEADERS = 4096;
  private static final int STRING_TABLE = 3;
  private static final int LOADED = 2;
  private static final int LOADED_CODE = 6;

  private static final long DT_STRTAB = 5;
  private static final long DT_SYMTAB = 6;
  private static final long DT_STRSZ = 10;

  /** DT_HASH, DT_STRTAB, DT_GNU_HASH and DT_VERSYM. Linkers put one of them after the symbols. */
  private static final List<Long> TABLES = List.of(4L, DT_STRTAB, 0x6fff_fef5L, 0x6fff_fff0L);

  private final FileChannel memory;
  private final long bias;
  private final ElfFile headers;
  private final Payload sections = new Payload();

  private LoadedImage(FileChannel memory, long base) throws IOException {
    this.memory = memory;
    headers = ElfFile.of(MappedFile.of(read(base, HEADERS)));
    Segment first = headers.segment(Segment.LOAD);
    bias = first == null ? base : base - (first.address() - first.offset());
  }

  /** Null if the mapping is no part of a loaded ELF file, or the process cannot be read. */
  static @Nullable ElfFile of(MmapRecord mmap) {
    long base = baseOf(mmap);
    try (FileChannel memory = FileChannel.open(Path.of("/proc/" + mmap.pid() + "/mem"))) {
      return base == 0 ? null : new LoadedImage(memory, base).assemble(mmap);
    } catch (IOException | Malformed unusable) {
      return null;
    }
  }

  /** Where the file's start is mapped, or 0. With lld, several mappings have the offset 0. */
  private static long baseOf(MmapRecord mmap) {
    String deleted = mmap.name().replace(MmapRecord.DELETED, "") + MmapRecord.DELETED;
    Map<Long, Long> byInode = new HashMap<>();
    long inode = 0;
    for (String line : Proc.lines("/proc/" + mmap.pid() + "/maps")) {
      long start = line.endsWith(deleted) ? Long.parseLong(line, 0, line.indexOf('-'), 16) : -1;
      if (start >= 0 && start <= mmap.start()) {
        String[] fields = line.split(" ", 6); // range permissions offset device inode name
        inode = Long.parseUnsignedLong(fields[4]);
        byInode.putIfAbsent(inode, Long.parseUnsignedLong(fields[2], 16) == 0 ? start : 0);
      }
    }
    return byInode.getOrDefault(mmap.file().inode() != 0 ? mmap.file().inode() : inode, 0L);
  }

  private @Nullable ElfFile assemble(MmapRecord mmap) throws IOException {
    Segment code = null;
    long size = 0;
    for (Segment segment : headers.segments()) {
      if (segment.type() == Segment.LOAD && !segment.isWritable()) {
        size = Math.max(size, checked(segment.offset()) + (long) checked(segment.size()));
        boolean isMapped =
            bias + segment.address() - segment.offset() == mmap.start() - mmap.offset();
        code = segment.isCode() && isMapped ? segment : code;
      }
    }
    if (code == null) {
      return null;
    }
    ByteBuffer file = ByteBuffer.allocateDirect(checked(size + HEADERS)).order(headers.order());
    for (Segment segment : headers.segments()) {
      if (segment.type() == Segment.LOAD && !segment.isWritable()) {
        fill(file.slice((int) segment.offset(), (int) segment.size()), bias + segment.address());
      }
    }
    addSections(file.position((int) (size + 7) & -8), code);
    return ElfFile.of(MappedFile.of(file.flip()));
  }

  private void addSections(ByteBuffer file, Segment code) throws IOException {
    Map<Long, Long> dynamic = dynamicEntries();
    long symbols = addressOf(dynamic.getOrDefault(DT_SYMTAB, 0L));
    long strings = addressOf(dynamic.getOrDefault(DT_STRTAB, 0L));
    long end = symbols;
    for (long tag : TABLES) {
      long table = addressOf(dynamic.getOrDefault(tag, 0L));
      end = table > symbols && (end == symbols || table < end) ? table : end;
    }
    addSection("", 0, 0, 0, 0, 0);
    int entrySize = sections.size();
    addSection(TEXT, Section.PROGBITS, LOADED_CODE, code.address(), code.offset(), code.size());
    addSection(
        ".dynstr",
        STRING_TABLE,
        LOADED,
        strings,
        offsetOf(strings),
        dynamic.getOrDefault(DT_STRSZ, 0L));
    addSection(".dynsym", Section.DYNSYM, LOADED, symbols, offsetOf(symbols), end - symbols);
    addSection(".shstrtab", STRING_TABLE, 0, 0, file.position() + 5L * entrySize, NAMES.length());
    if (offsetOf(symbols) + end - symbols <= file.position()) {
      rehome(
          file.slice(checked(offsetOf(symbols)), checked(end - symbols)).order(file.order()), code);
    }
    int word = headers.wordSize();
    file.put(24 + 2 * word, word(new Payload(), file.position()).toBytes()); // e_shoff
    file.put(34 + 3 * word, new Payload().u16(entrySize).u16(5).u16(4).toBytes());
    file.put(sections.toBytes()).put(Text.encode(NAMES));
  }

  /** A symbol refers to its section by number. Those in the code get ours, and the others none. */
  private void rehome(ByteBuffer symbols, Segment code) {
    boolean isWide = headers.wordSize() == 8;
    for (int at = 0, size = isWide ? 24 : 16; at + size <= symbols.limit(); at += size) {
      long value =
          isWide ? symbols.getLong(at + 8) : Integer.toUnsignedLong(symbols.getInt(at + 4));
      int home = at + (isWide ? 6 : 14);
      symbols.putShort(home, (short) (symbols.getShort(home) > 0 && code.contains(value) ? 1 : 0));
    }
  }

  private void addSection(String name, int type, int flags, long address, long offset, long size) {
    sections.u32(NAMES.indexOf(name + "\0")).u32(type);
    for (long value : new long[] {flags, address, offset, size}) {
      word(sections, value);
    }
    word(word(sections.u32(type == Section.DYNSYM ? 2 : 0).u32(0), 1), 0); // link, info, alignment
  }

  private Payload word(Payload out, long value) {
    return headers.wordSize() == 8 ? out.u64(value) : out.u32((int) value);
  }

  private Map<Long, Long> dynamicEntries() throws IOException {
    Map<Long, Long> entries = new HashMap<>();
    Segment segment = headers.segment(Segment.DYNAMIC);
    if (segment != null) {
      Cursor in = new Cursor(read(bias + segment.address(), checked(segment.size())));
      while (in.hasRemaining()) {
        entries.putIfAbsent(in.unsigned(headers.wordSize()), in.unsigned(headers.wordSize()));
      }
    }
    return entries;
  }

  /** glibc's loader adds the bias to some of these entries, and musl's to none. */
  private long addressOf(long entry) {
    return headers.segmentAt(entry - bias) != null ? entry - bias : entry;
  }

  private long offsetOf(long address) {
    Segment segment = headers.segmentAt(address);
    return segment == null ? 0 : address - segment.address() + segment.offset();
  }

  private ByteBuffer read(long address, int size) throws IOException {
    return fill(ByteBuffer.allocateDirect(size), address).order(ByteOrder.nativeOrder());
  }

  private ByteBuffer fill(ByteBuffer bytes, long address) throws IOException {
    while (bytes.hasRemaining()) {
      if (address < 0 || memory.read(bytes, address + bytes.position()) <= 0) {
        throw new IOException("the process has no memory there");
      }
    }
    return bytes.flip();
  }

  private static int checked(long size) {
    if (size < 0 || size > LARGEST) {
      throw new Malformed("a segment is out of bounds");
    }
    return (int) size;
  }
}
