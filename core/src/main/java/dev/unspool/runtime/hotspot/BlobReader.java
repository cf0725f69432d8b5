package dev.unspool.runtime.hotspot;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Cursor;
import dev.unspool.base.Extent;
import dev.unspool.base.Malformed;
import dev.unspool.isa.Code;
import dev.unspool.runtime.ProcessMemory;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Copies a {@link CodeBlob} out of a JVM. Up to JDK 22 a compiled method has all its tables after
 * its code. JDK 23 moved the scopes to the C heap, and JDK 25 the metadata too.
 */
final class BlobReader {
  private static final int MAX_SIZE = 32 << 20;
  private static final int MAX_FRAME_WORDS = 1 << 20;
  private static final int HEADER_SIZE = 512;

  private final ProcessMemory memory;
  private final VmStructs structs;
  private final int release;
  private final boolean hasTablesInside;
  private final int nameAt;
  private final int sizeAt;
  private final int compileIdAt;
  private final LongObjectHashMap<String> names = new LongObjectHashMap<>();

  BlobReader(ProcessMemory memory, VmStructs structs, int release) {
    this.memory = memory;
    this.structs = structs;
    this.release = release;
    hasTablesInside = !structs.has("nmethod::_immutable_data");
    nameAt = structs.offset("CodeBlob::_name");
    sizeAt = structs.offset("CodeBlob::_size");
    compileIdAt = structs.offset("nmethod::_compile_id");
  }

  /** A number that differs between the blobs that lie at an address one after another. */
  long identity(long address, CodeBlob.Kind kind) {
    int length = Math.max(nameAt, kind == CodeBlob.Kind.COMPILED ? compileIdAt : sizeAt);
    return identity(new Cursor(memory.view(address, Math.max(length, sizeAt) + Long.BYTES)), kind);
  }

  private long identity(Cursor header, CodeBlob.Kind kind) {
    long id = kind == CodeBlob.Kind.COMPILED ? header.seek(compileIdAt).u32() : 0;
    return header.seek(nameAt).u64() ^ (header.seek(sizeAt).u32() << Integer.SIZE | id);
  }

  CodeBlob read(long address) {
    Cursor header = new Cursor(memory.copy(address, HEADER_SIZE, HEADER_SIZE));
    String name = nameOf(header.seek(nameAt).u64());
    CodeBlob.Kind kind = CodeBlob.Kind.named(name);
    long identity = identity(header, kind);
    int size = header.seek(sizeAt).s32();
    long start =
        structs.has("CodeBlob::_code_begin")
            ? field(header, "CodeBlob::_code_begin").u64()
            : address + field(header, "CodeBlob::_code_offset").s32();
    Extent extent = new Extent(start, address + field(header, "CodeBlob::_data_offset").s32());
    int frameWords = field(header, "CodeBlob::_frame_size").s32();
    if (start < address || extent.end() < start || extent.end() > address + size) {
      throw new Malformed("not a blob of code");
    }
    // A copy is of use even when the code has been freed, or the JVM has ended.
    boolean isFinished = kind == CodeBlob.Kind.COMPILED || kind == CodeBlob.Kind.INTERPRETER;
    ByteBuffer copy = isFinished ? memory.copy(address, size, MAX_SIZE) : null;
    CodeBlob blob =
        new CodeBlob(
            address,
            name,
            extent,
            copy == null ? new StubCode(memory, extent) : Code.of(address, copy),
            Long.BYTES * Math.clamp(frameWords, 0, MAX_FRAME_WORDS),
            safepoints(field(header, "CodeBlob::_oop_maps").u64()),
            copy == null || kind != CodeBlob.Kind.COMPILED
                ? null
                : scopes(address, new Cursor(copy)));
    blob.identity = identity;
    if (identity(address, kind) != identity) {
      throw new Malformed("a blob was replaced while it was read");
    }
    return blob;
  }

  private String nameOf(long pointer) {
    String name = names.get(pointer);
    if (name == null) {
      name = memory.string(pointer, 100);
      if (CodeBlob.Kind.named(name) == CodeBlob.Kind.COMPILED && names.size() < 10) {
        names.put(pointer, name); // the names of stubs can lie in memory that is reused
      }
    }
    return name;
  }

  private Cursor field(Cursor blob, String name) {
    return blob.seek(structs.offset(name));
  }

  /** Each has a map of the references in its frame. The set lists them by pc, after its header. */
  private int[] safepoints(long maps) {
    int count = maps == 0 ? 0 : memory.s32(maps + structs.offset("ImmutableOopMapSet::_count"));
    int size = structs.offset("ImmutableOopMapPair");
    long first = maps + structs.offset("ImmutableOopMapSet");
    Cursor pairs = new Cursor(memory.copy(first, (long) count * Math.max(size, 1), MAX_SIZE));
    int at = structs.offset("ImmutableOopMapPair::_pc_offset");
    int[] offsets = new int[count];
    for (int i = 0; i < count; i++) {
      offsets[i] = pairs.seek((long) i * size + at).s32();
    }
    Arrays.sort(offsets);
    return offsets;
  }

  private Scopes scopes(long address, Cursor blob) {
    int pcsAt = field(blob, "nmethod::_scopes_pcs_offset").s32();
    ByteBuffer pcs;
    ByteBuffer scopes;
    if (hasTablesInside) {
      long scopesAt = field(blob, "CompiledMethod::_scopes_data_begin").u64() - address;
      pcs = part(blob, pcsAt, field(blob, "nmethod::_dependencies_offset").s32());
      scopes = part(blob, scopesAt, pcsAt);
    } else {
      long tables = field(blob, "nmethod::_immutable_data").u64();
      int scopesAt = field(blob, "nmethod::_scopes_data_offset").s32();
      long size = field(blob, "nmethod::_immutable_data_size").s32();
      pcs = memory.copy(tables + pcsAt, (long) scopesAt - pcsAt, MAX_SIZE);
      scopes = memory.copy(tables + scopesAt, size - scopesAt, MAX_SIZE);
    }
    IntArrayList offsets = new IntArrayList();
    IntArrayList starts = new IntArrayList();
    int size = Math.max(1, structs.offset("PcDesc"));
    int offsetAt = structs.offset("PcDesc::_pc_offset");
    int startAt = structs.offset("PcDesc::_scope_decode_offset");
    Cursor in = new Cursor(pcs);
    for (long at = 0; at + size <= pcs.limit(); at += size) {
      int start = in.seek(at + startAt).s32();
      if (start != 0) { // the list begins and ends with entries that have no scope
        offsets.add(in.seek(at + offsetAt).s32());
        starts.add(start);
      }
    }
    return new Scopes(
        blob.seek(structs.offset("nmethod::_method", "CompiledMethod::_method")).u64(),
        handlers(address, blob),
        offsets.toArray(),
        starts.toArray(),
        scopes,
        metadata(blob),
        release);
  }

  private ByteBuffer metadata(Cursor blob) {
    if (structs.has("CodeBlob::_mutable_data")) {
      long relocations = field(blob, "CodeBlob::_relocation_size").s32();
      return memory.copy(
          field(blob, "CodeBlob::_mutable_data").u64() + relocations,
          field(blob, "CodeBlob::_mutable_data_size").s32() - relocations,
          MAX_SIZE);
    }
    long start =
        hasTablesInside
            ? field(blob, "nmethod::_metadata_offset").s32()
            : field(blob, "CodeBlob::_data_offset").u32()
                + field(blob, "nmethod::_metadata_offset").u16();
    return part(blob, start, blob.limit());
  }

  private Scopes.Handlers handlers(long address, Cursor blob) {
    int exception = field(blob, "nmethod::_exception_offset").s32();
    int stubs = field(blob, "nmethod::_stub_offset").s32();
    boolean hasHandlers = exception > 0 && exception >= stubs; // a native method has none
    return new Scopes.Handlers(
        hasHandlers ? address + stubs : Long.MAX_VALUE,
        hasHandlers ? address + exception : Long.MAX_VALUE,
        handler(address, blob, "_deopt_handler"),
        handler(address, blob, "_deopt_mh_handler"),
        field(blob, "nmethod::_orig_pc_offset").s32());
  }

  private long handler(long address, Cursor blob, String name) {
    return hasTablesInside
        ? field(blob, "CompiledMethod::" + name + "_begin").u64()
        : address + field(blob, "nmethod::" + name + "_offset").s32();
  }

  private static ByteBuffer part(Cursor blob, long from, long to) {
    return blob.seek(from).slice(to - from);
  }
}
