package dev.unspool.runtime.hotspot;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Extent;
import dev.unspool.base.Malformed;
import dev.unspool.runtime.ProcessMemory;
import java.util.HashMap;
import java.util.Map;

/**
 * The tables in which a JVM describes its own C++ structures to debuggers: {@code
 * gHotSpotVMStructs} and {@code gHotSpotVMTypes}. Names are as in {@code CodeBlob::_size}, and one
 * that the tables lack is {@link Malformed}.
 */
final class VmStructs {
  static final String PREFIX = "gHotSpotVM";

  private static final int MAX_ENTRIES = 8192;
  private static final int MAX_STRIDE = 256;
  private static final int MAX_NAME = 200;
  private static final int MAX_OFFSET = 4096;

  /** The offset of a field, the address of a static one, or the size of a type. */
  private final Map<String, Long> values;

  VmStructs(Map<String, Long> values) {
    this.values = values;
  }

  static VmStructs read(ProcessMemory live, Map<String, Extent> exports) {
    ProcessMemory memory = live.cached();
    Map<String, Long> addresses = new HashMap<>();
    exports.forEach((name, symbol) -> addresses.put(name, symbol.start()));
    VmStructs symbols = new VmStructs(addresses);
    Map<String, Long> values = new HashMap<>();
    long typeName = symbols.exported(memory, "StructEntryTypeNameOffset");
    long fieldName = symbols.exported(memory, "StructEntryFieldNameOffset");
    long isStatic = symbols.exported(memory, "StructEntryIsStaticOffset");
    long address = symbols.exported(memory, "StructEntryAddressOffset");
    long offset = symbols.exported(memory, "StructEntryOffsetOffset");
    for (long entry : symbols.entries(memory, "Struct", typeName)) {
      values.put(
          nameAt(memory, entry + typeName) + "::" + nameAt(memory, entry + fieldName),
          memory.word(entry + (memory.s32(entry + isStatic) != 0 ? address : offset)));
    }
    typeName = symbols.exported(memory, "TypeEntryTypeNameOffset");
    long size = symbols.exported(memory, "TypeEntrySizeOffset");
    for (long entry : symbols.entries(memory, "Type", typeName)) {
      values.put(nameAt(memory, entry + typeName), memory.word(entry + size));
    }
    return new VmStructs(values);
  }

  private long exported(ProcessMemory memory, String name) {
    return memory.word(address(PREFIX + name));
  }

  /** An entry without a name ends a table. */
  private long[] entries(ProcessMemory memory, String table, long name) {
    long stride = Math.min(exported(memory, table + "EntryArrayStride"), MAX_STRIDE);
    LongArrayList entries = new LongArrayList();
    for (long entry = exported(memory, table + "s");
        entries.size() < MAX_ENTRIES && memory.word(entry + name) != 0;
        entry += stride) {
      entries.add(entry);
    }
    return entries.toArray();
  }

  static String nameAt(ProcessMemory memory, long pointer) {
    return memory.string(memory.word(pointer), MAX_NAME);
  }

  boolean has(String name) {
    return values.containsKey(name);
  }

  long address(String staticField) {
    Long value = values.get(staticField);
    if (value == null) {
      throw new Malformed("its tables lack " + staticField);
    }
    return value;
  }

  /** That of a field, or the size of a type. */
  int offset(String name) {
    long offset = address(name);
    if (offset < 0 || offset > MAX_OFFSET) {
      throw new Malformed("its tables misplace " + name);
    }
    return (int) offset;
  }

  /** For a field that some release has renamed. */
  int offset(String name, String otherName) {
    return offset(has(name) ? name : otherName);
  }
}
