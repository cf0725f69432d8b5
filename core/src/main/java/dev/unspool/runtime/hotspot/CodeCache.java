package dev.unspool.runtime.hotspot;

import dev.unspool.base.Malformed;
import dev.unspool.runtime.LiveProcess;
import dev.unspool.runtime.ProcessMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the blob at an address. Each heap of the code cache is made of segments, and has a map with
 * a byte for each: how far to step back toward the first segment of its block.
 */
final class CodeCache {
  private static final int MAX_HEAPS = 8;
  private static final int FREE_SEGMENT = 0xff;
  private static final int MAX_STEPS = 4096;
  private static final long MAX_COPIED_BYTES = 64 << 20;

  private record Heap(long start, long end, long segmentMap, int segmentShift) {}

  private final LiveProcess process;
  private final ProcessMemory memory;
  private final BlobReader reader;
  private final List<Heap> heaps = new ArrayList<>();
  private final int blockHeaderSize;
  private final int isUsedAt;
  private final TreeMap<Long, CodeBlob> blobs = new TreeMap<>();
  private long copiedBytes;

  /** Throws {@link Malformed} until the JVM has generated some code. */
  CodeCache(LiveProcess process, VmStructs structs, int release) {
    this.process = process;
    memory = process.memory();
    reader = new BlobReader(memory, structs, release);
    blockHeaderSize = structs.offset("HeapBlock");
    isUsedAt = structs.offset("HeapBlock::Header::_used");
    if (memory.word(structs.address("StubRoutines::_call_stub_return_address")) == 0) {
      throw new Malformed("it has not started");
    }
    long list = memory.word(structs.address("CodeCache::_heaps"));
    long elements = memory.word(list + structs.offset("GrowableArray<int>::_data"));
    int count = Math.min(memory.s32(list + structs.offset("GrowableArrayBase::_len")), MAX_HEAPS);
    int low = structs.offset("VirtualSpace::_low_boundary");
    for (int i = 0; i < count; i++) {
      long heap = memory.word(elements + (long) Long.BYTES * i);
      long space = heap + structs.offset("CodeHeap::_memory");
      heaps.add(
          new Heap(
              memory.word(space + low),
              memory.word(space + structs.offset("VirtualSpace::_high_boundary")),
              memory.word(heap + structs.offset("CodeHeap::_segmap") + low),
              memory.s32(heap + structs.offset("CodeHeap::_log2_segment_size"))));
    }
  }

  /** Any thread may ask this. */
  boolean contains(long address) {
    return heapOf(address) != null;
  }

  private @Nullable Heap heapOf(long address) {
    for (int i = 0; i < heaps.size(); i++) {
      if (address >= heaps.get(i).start() && address < heaps.get(i).end()) {
        return heaps.get(i);
      }
    }
    return null;
  }

  /** The blob that had an instruction at some time. Null if that cannot be told. */
  @Nullable CodeBlob blobAt(long pc, long time) {
    Map.Entry<Long, CodeBlob> below = blobs.floorEntry(pc);
    CodeBlob known = below != null && below.getValue().contains(pc) ? below.getValue() : null;
    if (known != null && isCurrent(known, time)) {
      return known;
    }
    try {
      long now = process.clock().getAsLong();
      CodeBlob blob = reader.read(startOfBlob(pc));
      blob.validity.check(now);
      if (!blob.contains(pc)) {
        return null;
      }
      add(blob, time);
      return blob;
    } catch (Malformed _) {
      return known != null && known.validity.isChecked(time)
          ? known
          : null; // nothing has taken its place
    }
  }

  /** Whether a blob was still in its place at a time. */
  boolean isCurrent(CodeBlob blob, long time) {
    if (!blob.isFreed && blob.kind != CodeBlob.Kind.INTERPRETER && !blob.validity.isChecked(time)) {
      blob.validity.check(process.clock().getAsLong());
      try {
        // The header of a freed blob stays as it is, while others may be put in the rest of its
        // room.
        blob.isFreed =
            memory.u8(blob.address - blockHeaderSize + isUsedAt) == 0
                || reader.identity(blob.address, blob.kind) != blob.identity;
      } catch (Malformed _) {
        // What was there when the JVM ended still holds.
      }
    }
    return !blob.isFreed;
  }

  private long startOfBlob(long pc) {
    Heap heap = heapOf(pc);
    long segment = heap == null ? -1 : (pc - heap.start()) >>> heap.segmentShift();
    for (int steps = 0; heap != null && segment >= 0 && steps < MAX_STEPS; steps++) {
      int back = memory.u8(heap.segmentMap() + segment);
      long block = heap.start() + (segment << heap.segmentShift());
      if (back == 0 && memory.u8(block + isUsedAt) != 0) {
        return block + blockHeaderSize;
      }
      segment = back == 0 || back == FREE_SEGMENT ? -1 : segment - back;
    }
    throw new Malformed("the code has been freed");
  }

  private void add(CodeBlob blob, long time) {
    if (copiedBytes > MAX_COPIED_BYTES) {
      blobs.values().forEach(old -> old.isFreed = true);
      blobs.clear();
      copiedBytes = 0;
    }
    for (Map.Entry<Long, CodeBlob> below;
        (below = blobs.lowerEntry(blob.extent.end())) != null
            && below.getValue().extent.end() > blob.address; ) {
      CodeBlob old = below.getValue();
      blobs.remove(old.address);
      old.isFreed = true;
      copiedBytes -= sizeOf(old);
      blob.validity.succeed(old.validity, time);
    }
    blobs.put(blob.address, blob);
    copiedBytes += sizeOf(blob);
  }

  private static long sizeOf(CodeBlob blob) {
    return 1024 + (blob.scopes == null ? 0 : blob.extent.end() - blob.address + blob.scopes.size());
  }
}
