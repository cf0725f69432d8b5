package dev.unspool.elf;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A runtime's {@code jit-PID.dump}: the code that it generated, and when it put it where. */
public final class JitDump {
  private static final int MAGIC = 0x4a695444;
  private static final int HEADER_SIZE = 40;
  private static final int RECORD_HEADER_SIZE = 16;
  private static final int CPU_COUNTER_TIMES = 1;

  private static final int LOAD = 0;
  private static final int MOVE = 1;
  private static final int DEBUG_INFO = 2;
  private static final int UNWINDING_INFO = 4;

  /** V8 and LLVM add this to their lines' addresses: perf inject puts the code after a header. */
  private static final int ELF_HEADER_SIZE = 0x40;

  /** From {@code time} on, the code lies at {@code address}. */
  public record Placement(long time, long address, JitLoad code) {}

  private final MappedFile file;
  private final ByteBuffer bytes;
  private final int machine;
  private final boolean hasClockTimes;
  private final List<Placement> placements = new ArrayList<>();
  private long earliestLine = Long.MAX_VALUE; // in any code, as a distance from its start

  /** A runtime announces its dump by mapping it. */
  public static boolean isNamed(String path) {
    return path.endsWith(".dump") && Text.baseName(path).startsWith("jit-");
  }

  /** Null if there is no such dump. One that is cut gives the records before the cut. */
  public static @Nullable JitDump of(ByteBuffer content) {
    try {
      return new JitDump(MappedFile.of(content));
    } catch (Malformed unusable) {
      return null;
    }
  }

  public static @Nullable JitDump at(TreePath place) {
    try {
      return new JitDump(place.open());
    } catch (IOException | Malformed unusable) {
      return null;
    }
  }

  public MappedFile content() {
    return file;
  }

  private JitDump(MappedFile file) {
    this.file = file;
    bytes = file.window(0, Math.min(file.size(), MappedFile.MAX_WINDOW), ByteOrder.LITTLE_ENDIAN);
    if (at(0).s32() != MAGIC && Cursor.at(bytes.order(ByteOrder.BIG_ENDIAN), 0).s32() != MAGIC) {
      throw new Malformed("not a jitdump");
    }
    Cursor header = at(8);
    long firstRecord = Math.max(HEADER_SIZE, header.u32());
    machine = header.s32();
    hasClockTimes = (header.skip(16).u64() & CPU_COUNTER_TIMES) == 0;
    try {
      readRecords(at(firstRecord));
    } catch (Malformed cut) {
      // A runtime that is killed leaves half a record.
    }
  }

  /** In the order in which they were written. */
  public List<Placement> placements() {
    return placements;
  }

  /** Whether times are those of CLOCK_MONOTONIC, and not a CPU's counter. */
  public boolean hasClockTimes() {
    return hasClockTimes;
  }

  private void readRecords(Cursor in) {
    LongObjectHashMap<JitLoad> byIndex = new LongObjectHashMap<>();
    LongIntHashMap linesByAddress = new LongIntHashMap();
    int unwinding = JitLoad.ABSENT;
    while (in.hasRemaining()) {
      int start = in.position();
      int kind = in.s32();
      long size = in.u32();
      long time = in.u64();
      Cursor body = in.take(size - RECORD_HEADER_SIZE);
      switch (kind) {
        case LOAD -> {
          long address = body.skip(16).u64();
          long codeSize = body.u64();
          long index = body.u64();
          int name = body.position();
          Cursor code = body.skipString().take(codeSize);
          int lines = linesByAddress.remove(address);
          JitLoad load =
              new JitLoad(this, name, code.position(), code.remaining(), lines, unwinding);
          byIndex.put(index, load);
          placements.add(new Placement(time, address, load));
          unwinding = JitLoad.ABSENT;
        }
        case MOVE -> {
          long address = body.skip(24).u64();
          JitLoad moved = byIndex.get(body.skip(8).u64());
          if (moved != null) {
            placements.add(new Placement(time, address, moved));
          }
        }
        case DEBUG_INFO -> {
          long address = body.u64();
          if (body.u64() > 0) {
            linesByAddress.put(address, start);
            earliestLine = Math.min(earliestLine, body.u64() - address);
          }
        }
        case UNWINDING_INFO -> unwinding = start;
        default -> {}
      }
    }
  }

  /** Nothing says whether a runtime shifts its lines, but then none of them starts any code. */
  int lineBias() {
    return earliestLine >= ELF_HEADER_SIZE ? ELF_HEADER_SIZE : 0;
  }

  Cursor at(long offset) {
    return Cursor.at(bytes, offset);
  }

  /** What follows the header of the record at this offset. */
  Cursor body(int record) {
    return at(record).take(at(record + 4L).u32()).skip(RECORD_HEADER_SIZE);
  }

  ElfFile program(Segment code, List<Section> sections) {
    return new ElfFile(file, bytes.order(), machine, code, sections);
  }
}
