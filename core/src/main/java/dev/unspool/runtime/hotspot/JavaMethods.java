package dev.unspool.runtime.hotspot;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Cursor;
import dev.unspool.base.Extent;
import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.runtime.LiveProcess;
import dev.unspool.runtime.ProcessMemory;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads the methods of one JVM. A class can be unloaded, and its memory used for another. */
final class JavaMethods {
  private static final int MAX_KNOWN = 1 << 17;
  private static final int MAX_NAME = 2048;
  private static final int MAX_LINE_TABLE = 1 << 20;
  private static final int HAS_LINE_TABLE = 1;

  /** A method, and the addresses that tell it from any successor. */
  private record Known(
      JavaMethod method,
      long constMethod,
      long nameSlot,
      long holder,
      long names,
      Validity validity) {}

  private final LiveProcess process;
  private final ProcessMemory memory;
  private final int release;
  private final LongObjectHashMap<Known> known = new LongObjectHashMap<>();

  private final int constMethodAt;
  private final int constMethodSize;
  private final int poolAt;
  private final int wordsAt;
  private final int flagsAt;
  private final int codeSizeAt;
  private final int nameIndexAt;
  private final int poolSize;
  private final int holderAt;
  private final int fileIndexAt;
  private final int classNameAt;
  private final int symbolLengthAt;
  private final int symbolBodyAt;

  JavaMethods(LiveProcess process, VmStructs structs, int release) {
    this.process = process;
    this.release = release;
    memory = process.memory();
    constMethodAt = structs.offset("Method::_constMethod");
    constMethodSize = structs.offset("ConstMethod");
    poolAt = structs.offset("ConstMethod::_constants");
    wordsAt = structs.offset("ConstMethod::_constMethod_size");
    flagsAt = structs.offset("ConstMethod::_flags", "ConstMethod::_flags._flags");
    codeSizeAt = structs.offset("ConstMethod::_code_size");
    nameIndexAt = structs.offset("ConstMethod::_name_index");
    poolSize = structs.offset("ConstantPool");
    holderAt = structs.offset("ConstantPool::_pool_holder");
    fileIndexAt = structs.offset("ConstantPool::_source_file_name_index");
    classNameAt = structs.offset("Klass::_name");
    symbolLengthAt = structs.offset("Symbol::_length");
    symbolBodyAt = structs.offset("Symbol::_body");
  }

  /** The method whose {@code Method} lay at an address at some time. Null if it cannot be read. */
  @Nullable JavaMethod at(long address, long time) {
    Known found = known.get(address);
    if (found == null || !found.validity().isChecked(time)) {
      found = lookAgain(address, found, time);
    }
    return found != null && found.validity().admits(time) ? found.method() : null;
  }

  private @Nullable Known lookAgain(long address, @Nullable Known old, long time) {
    long now = process.clock().getAsLong();
    try {
      if (old != null
          && memory.word(address + constMethodAt) == old.constMethod()
          && names(old.nameSlot(), old.holder()) == old.names()) {
        old.validity().check(now);
        return old;
      }
      Known found = read(address, now);
      if (old != null) {
        found.validity().succeed(old.validity(), time);
      } else if (known.size() == MAX_KNOWN) {
        known.clear();
      }
      known.put(address, found);
      return found;
    } catch (Malformed _) {
      return old; // the JVM has ended, or nothing has taken the method's place
    }
  }

  /** The first word of a symbol has its length and a random hash, above its count of references. */
  private long names(long nameSlot, long holder) {
    long type = memory.word(memory.word(holder + classNameAt) & ~1L) >>> Short.SIZE;
    return 31 * type + memory.word(nameSlot);
  }

  private Known read(long address, long now) {
    long constMethod = memory.word(address + constMethodAt);
    Cursor header = new Cursor(memory.copy(constMethod, constMethodSize, constMethodSize));
    long pool = header.seek(poolAt).u64();
    long code = constMethod + constMethodSize;
    long lineTable = code + header.seek(codeSizeAt).u16();
    long end = constMethod + Long.BYTES * header.seek(wordsAt).u32();
    int[] lines = new int[0];
    if ((header.seek(flagsAt).u8() & HAS_LINE_TABLE) != 0) {
      ByteBuffer table = memory.copy(lineTable, end - lineTable, MAX_LINE_TABLE);
      lines = JavaMethod.readLines(new CompressedStream(table, 0, release));
    }
    long nameSlot = pool + poolSize + (long) Long.BYTES * header.seek(nameIndexAt).u16();
    long name = memory.word(nameSlot);
    long holder = memory.word(pool + holderAt);
    long holderName = memory.word(holder + classNameAt);
    String type = symbol(holderName);
    // The pool of a method that the JVM has made up has no valid index of a file.
    int fileIndex = lines.length == 0 ? 0 : memory.u16(pool + fileIndexAt);
    String file =
        fileIndex == 0
            ? ""
            : type.substring(0, type.lastIndexOf('/') + 1)
                + symbol(memory.word(pool + poolSize + (long) Long.BYTES * fileIndex));
    JavaMethod method =
        new JavaMethod(
            process.frames(),
            className(type) + "." + symbol(name),
            file,
            new Extent(code, lineTable),
            lines);
    return new Known(
        method, constMethod, nameSlot, holder, names(nameSlot, holder), new Validity(now));
  }

  /** The name of a hidden class, such as a lambda's, ends with an address of this one run. */
  static String className(String internal) {
    int address = internal.lastIndexOf("+0x");
    return (address > 0 ? internal.substring(0, address) : internal).replace('/', '.');
  }

  private String symbol(long tagged) {
    long address = tagged & ~1L;
    int length = Math.min(memory.u16(address + symbolLengthAt), MAX_NAME);
    byte[] bytes = memory.copy(address + symbolBodyAt, length, MAX_NAME).array();
    String text = Text.decode(bytes);
    if (text.isEmpty() || text.indexOf('\0') >= 0) {
      throw new Malformed("not a name of Java's");
    }
    return text;
  }
}
