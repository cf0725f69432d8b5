package dev.unspool.perfdata;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Completes samples whose user frames the kernel took later, on its way back to user space. Such a
 * sample is held until they come, and then passed on as if it had always had them.
 */
final class DeferredChains implements RecordSource {
  private static final int CHUNK_SIZE = 1 << 20;

  private final RecordSource source;
  private final Events events;
  private final SampleRecord sample = new SampleRecord();
  private final Map<Integer, List<RawRecord>> heldByThread = new LinkedHashMap<>();
  private final ArrayDeque<RawRecord> ready = new ArrayDeque<>();
  private final RawRecord.Pool records = new RawRecord.Pool();
  private final ArrayDeque<Chunk> chunks = new ArrayDeque<>();
  private Chunk chunk = new Chunk(ByteBuffer.allocateDirect(0), null).retain();
  private int used;

  DeferredChains(RecordSource source, Events events) {
    this.source = source;
    this.events = events;
  }

  @Override
  public @Nullable RawRecord next() {
    while (ready.isEmpty()) {
      RawRecord record = source.next();
      if (record == null) {
        heldByThread.values().forEach(held -> complete(held, 0, null));
        heldByThread.clear();
        break;
      }
      try {
        if (!hold(record)) {
          ready.add(record);
        }
      } catch (Malformed reportedWhenParsedAgain) {
        ready.add(record);
      }
    }
    return ready.poll();
  }

  private boolean hold(RawRecord record) {
    if (record.type() == RecordType.SAMPLE) {
      sample.parse(record, events.of(record));
      int length = sample.chainLength();
      if (length >= 2 && sample.chain(length - 2) == Context.USER_DEFERRED) {
        return heldByThread.computeIfAbsent(sample.tid(), _ -> new ArrayList<>()).add(record);
      }
    } else if (record.type() == RecordType.CALLCHAIN_DEFERRED) {
      Cursor in = record.body();
      long cookie = in.u64();
      ByteBuffer frames = in.slice(8 * Math.min(in.u64(), Integer.MAX_VALUE));
      List<RawRecord> held = heldByThread.remove(Trailer.of(record, events).tid());
      complete(held == null ? List.of() : held, cookie, frames);
    }
    return false;
  }

  private void complete(List<RawRecord> held, long cookie, @Nullable ByteBuffer frames) {
    for (RawRecord record : held) {
      sample.parse(record, events.of(record));
      boolean matches = frames != null && sample.chain(sample.chainLength() - 1) == cookie;
      ready.add(rewrite(record, matches ? frames : null));
      record.release();
    }
  }

  /** A copy of the parsed sample with these user frames in the place of the cookie. */
  private RawRecord rewrite(RawRecord record, @Nullable ByteBuffer frames) {
    int added = frames == null ? 0 : frames.limit();
    int cookieAt = sample.chainAt() + 8 * (sample.chainLength() - 1) - record.at();
    int size = record.size() - 8 + added;
    ByteBuffer out = space(size).order(record.bytes().order());
    int at = used;
    out.put(at, record.bytes(), record.at(), cookieAt);
    out.putLong(at + sample.chainAt() - 8 - record.at(), sample.chainLength() - 1 + added / 8);
    out.putLong(at + cookieAt - 8, Context.USER);
    if (frames != null) {
      out.put(at + cookieAt, frames, 0, added);
    }
    int rest = cookieAt + 8;
    out.put(at + cookieAt + added, record.bytes(), record.at() + rest, record.size() - rest);
    used += size;
    return records.take(chunk, at, size, record.position());
  }

  private ByteBuffer space(int size) {
    if (used + size > chunk.bytes().limit()) {
      chunk.release();
      Chunk free = chunks.poll();
      chunk = free != null ? free : new Chunk(ByteBuffer.allocateDirect(CHUNK_SIZE), chunks);
      chunk.retain();
      used = 0;
    }
    return chunk.bytes();
  }
}
