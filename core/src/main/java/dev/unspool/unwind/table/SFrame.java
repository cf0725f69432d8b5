package dev.unspool.unwind.table;

import dev.unspool.base.Cursor;
import dev.unspool.base.Extent;
import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Section;
import dev.unspool.elf.Segment;
import dev.unspool.isa.Architecture;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The {@code .sframe} section, in versions 1 to 3. */
final class SFrame implements UnwindTable {
  private static final int MAGIC = 0xdee2;

  // the header's flags
  private static final int SORTED = 1;
  private static final int STARTS_COUNT_FROM_FIELD = 4;

  // a function's info
  private static final int START_WIDTH = 0x0f;
  private static final int REPEATS = 0x10;
  private static final int SIGNAL_FRAME = 0x80;
  private static final int TYPE = 0x1f;
  private static final int FLEXIBLE = 1;

  // a row's info
  private static final int FROM_SP = 1;

  // a flexible rule's control word
  private static final int FROM_REGISTER = 1;
  private static final int IN_MEMORY = 2;
  private static final int REGISTER_SHIFT = 3;

  /** Version 1 has no field for it, and only PLTs repeat. */
  private static final int PLT_ENTRY_SIZE = 16;

  private final ByteBuffer bytes;
  private final long address;
  private final Architecture architecture;
  private final int version;
  private final int flags;
  private final int fixedFp;
  private final int fixedReturn;
  private final int count;
  private final int entrySize;
  private final long functions;
  private final long rows;

  static @Nullable UnwindTable of(ElfFile file, Architecture architecture) {
    Section section = file.section(".sframe");
    if (section != null && section.size() > 0) {
      return new SFrame(file.bytes(section), section.address(), architecture);
    }
    Segment segment = file.segment(Segment.SFRAME);
    return segment == null || segment.size() == 0
        ? null
        : new SFrame(file.bytes(segment), segment.address(), architecture);
  }

  SFrame(ByteBuffer bytes, long address, Architecture architecture) {
    this.bytes = bytes;
    this.address = address;
    this.architecture = architecture;
    Cursor in = new Cursor(bytes);
    int magic = in.u16();
    version = in.u8();
    if (magic != MAGIC || version < 1 || version > 3) {
      throw new Malformed("an SFrame section of an unknown kind");
    }
    flags = in.u8();
    fixedFp = in.skip(1).s8();
    fixedReturn = in.s8();
    int auxiliary = in.u8();
    count = in.s32();
    long functionsOffset = in.skip(8).u32();
    long rowsOffset = in.u32();
    functions = in.position() + auxiliary + functionsOffset;
    rows = in.position() + auxiliary + rowsOffset;
    entrySize = version == 1 ? 17 : version == 2 ? 20 : 16;
    Cursor.at(bytes, functions).skip((long) count * entrySize);
  }

  @Override
  public @Nullable Row rowAt(long wanted) {
    int index = indexFrom(wanted);
    return index < 0 || !extent(index).contains(wanted)
        ? null
        : rowIn(function(index).skip(version == 3 ? 12 : 8), wanted - extent(index).start());
  }

  @Override
  public @Nullable Extent extentFrom(long wanted) {
    int index = indexFrom(wanted);
    return index < 0 ? null : extent(index);
  }

  /** The function that holds an address, or else the first after it, or -1. */
  private int indexFrom(long wanted) {
    int low = 0;
    int high = count - 1;
    while ((flags & SORTED) != 0 && low < high) {
      int middle = (low + high + 1) >>> 1;
      if (start(function(middle)) <= wanted) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    int next = -1;
    for (int index = low; index <= Math.min(high + 1, count - 1); index++) {
      Extent code = extent(index);
      if (code.contains(wanted)) {
        return index;
      }
      next =
          code.start() > wanted && (next < 0 || code.start() < extent(next).start()) ? index : next;
    }
    return next;
  }

  private Extent extent(int index) {
    Cursor in = function(index);
    long start = start(in);
    return new Extent(start, start + in.u32());
  }

  private Cursor function(int index) {
    return Cursor.at(bytes, functions + (long) index * entrySize);
  }

  private long start(Cursor function) {
    long base = address + ((flags & STARTS_COUNT_FROM_FIELD) != 0 ? function.position() : 0);
    return base + (version == 3 ? function.u64() : function.s32());
  }

  private @Nullable Row rowIn(Cursor function, long offset) {
    Cursor in = Cursor.at(bytes, rows + function.u32());
    Cursor attributes = version == 3 ? in : function;
    long rowCount = version == 3 ? attributes.u16() : attributes.u32();
    int info = attributes.u8();
    int type = version == 3 ? attributes.u8() & TYPE : 0;
    if (type > FLEXIBLE) {
      throw new Malformed("an SFrame function of type " + type);
    }
    int period = version == 1 ? PLT_ENTRY_SIZE : attributes.u8();
    long wanted = (info & REPEATS) != 0 && period != 0 ? offset % period : offset;
    int rowInfo = 0;
    Cursor words = null;
    for (long i = 0; i < rowCount && in.unsigned(1 << (info & START_WIDTH)) <= wanted; i++) {
      rowInfo = in.u8();
      words = in.take((long) (rowInfo >> 1 & 0xf) * wordSize(rowInfo));
    }
    if (words == null) {
      return null;
    }
    if (!words.hasRemaining()) {
      return Row.OUTERMOST;
    }
    return row(words, rowInfo, type == FLEXIBLE, version == 3 && (info & SIGNAL_FRAME) != 0);
  }

  private Row row(Cursor words, int info, boolean isFlexible, boolean isSignalFrame) {
    int size = wordSize(info);
    int base = (info & FROM_SP) != 0 ? architecture.sp() : architecture.fp();
    RegisterRule cfa =
        isFlexible ? rule(words, size, true) : RegisterRule.registerPlus(base, signed(words, size));
    RegisterRule returnAddress =
        isFlexible || fixedReturn == 0 ? rule(words, size, isFlexible) : null;
    RegisterRule fp = rule(words, size, isFlexible);
    if (returnAddress == null) {
      returnAddress =
          fixedReturn != 0
              ? RegisterRule.atCfa(fixedReturn)
              : RegisterRule.registerPlus(architecture.lr(), 0);
    }
    if (cfa == null) {
      throw new Malformed("an SFrame row without a frame address");
    }
    return new Row.Builder()
        .cfa(cfa)
        .rule(architecture.fp(), fp == null && fixedFp != 0 ? RegisterRule.atCfa(fixedFp) : fp)
        .build(returnAddress, isSignalFrame);
  }

  private static @Nullable RegisterRule rule(Cursor words, int size, boolean isFlexible) {
    if (!words.hasRemaining()) {
      return null;
    }
    if (!isFlexible) {
      return RegisterRule.atCfa(signed(words, size));
    }
    int control = (int) words.unsigned(size);
    if (control == 0) {
      return null;
    }
    RegisterRule.Base base =
        (control & FROM_REGISTER) != 0 ? RegisterRule.Base.REGISTER : RegisterRule.Base.CFA;
    return new RegisterRule(
        base, control >>> REGISTER_SHIFT, signed(words, size), (control & IN_MEMORY) != 0, null);
  }

  private static int wordSize(int rowInfo) {
    return 1 << (rowInfo >> 5 & 3);
  }

  private static long signed(Cursor in, int size) {
    int unused = Long.SIZE - Byte.SIZE * size;
    return in.unsigned(size) << unused >> unused;
  }
}
