package dev.unspool.perfdata;

import dev.unspool.base.Cursor;
import dev.unspool.base.FileStat;
import dev.unspool.base.Malformed;
import dev.unspool.perfdata.trace.Tracepoint;
import dev.unspool.perfdata.trace.TracingData;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a recording says about itself. A file has it in sections; a pipe brings it in records. */
public final class Header {
  static final int BUILD_ID_BYTES = 20;
  static final int HAS_BUILD_ID_SIZE = 0x8000;
  static final int UPDATE_NAME = 2;

  private final ByteOrder order;
  private final Events events = new Events();
  private final Map<Integer, ByteBuffer> features = new HashMap<>();
  private final Map<String, byte[]> buildIds = new LinkedHashMap<>();
  private final Map<Integer, String> describedNames = new HashMap<>();
  private @Nullable TracingData tracing;

  private @Nullable FileStat file;

  // Where the records lie in a file. A pipe has zeros.
  long recordsAt;
  long recordsSize;

  public Header(ByteOrder order) {
    this.order = order;
  }

  public ByteOrder order() {
    return order;
  }

  public Events events() {
    return events;
  }

  /** The recording's own file, whose times tell when it was made. A pipe or an archive has none. */
  public @Nullable FileStat file() {
    return file;
  }

  public void liesIn(@Nullable FileStat stat) {
    file = stat;
  }

  public long recordsAt() {
    return recordsAt;
  }

  public long recordsSize() {
    return recordsSize;
  }

  /** The format of an event's raw bytes, if it is a tracepoint and the recording has that. */
  public @Nullable Tracepoint tracepointOf(Event event) {
    ByteBuffer payload = features.get(Feature.TRACING_DATA);
    if (payload == null || event.attr().get(Attr.Field.TYPE) != Event.TRACEPOINT) {
      return null;
    } else if (tracing == null) {
      tracing = new TracingData(payload);
    }
    return tracing.tracepoint(event.attr().get(Attr.Field.CONFIG));
  }

  /** The build ids that the recorder found, by path. */
  public Map<String, byte[]> buildIds() {
    return Collections.unmodifiableMap(buildIds);
  }

  /** The payload of a {@link Feature}. */
  public @Nullable Cursor feature(int id) {
    ByteBuffer payload = features.get(id);
    return payload == null ? null : new Cursor(payload);
  }

  /** A {@link Feature} that is one string, unless it is absent or damaged. */
  public @Nullable String text(int id) {
    Cursor in = feature(id);
    try {
      return in == null ? null : string(in);
    } catch (Malformed damaged) {
      return null;
    }
  }

  /** A string as features hold them: its padded length, then its bytes. */
  public static String string(Cursor in) {
    return in.padded(in.u32());
  }

  public static List<String> strings(Cursor in) {
    List<String> strings = new ArrayList<>();
    for (long left = in.u32(); left > 0; left--) {
      strings.add(string(in));
    }
    return strings;
  }

  void addEvent(Attr attr, Cursor ids) {
    long[] values = new long[ids.remaining() / 8];
    for (int i = 0; i < values.length; i++) {
      values[i] = ids.u64();
    }
    Event event = events.add(attr, values);
    String name = describedNames.get(event.index()); // in a pipe, features may come first
    if (name != null) {
      event.rename(name);
    }
  }

  void addFeature(int id, ByteBuffer payload) {
    features.put(id, payload);
    Cursor in = new Cursor(payload);
    switch (id) {
      case Feature.TRACING_DATA -> nameTracepoints();
      case Feature.BUILD_ID -> readBuildIds(in);
      case Feature.EVENT_DESCRIPTIONS -> readDescriptions(in);
      case Feature.SIMPLEPERF_META -> readSimpleperfNames(in);
      default -> {}
    }
  }

  /** Learns what a record that is not the kernel's has to tell. */
  void absorb(RawRecord record) {
    switch (record.type()) {
      case RecordType.HEADER_ATTR -> {
        Cursor in = record.body();
        addEvent(Attr.read(in), in);
      }
      case RecordType.HEADER_FEATURE -> {
        Cursor in = record.body();
        int id = (int) in.u64();
        if (in.hasRemaining() || id == Feature.BRANCH_STACK) { // an empty one ends the list
          addFeature(id, copy(in));
        }
      }
      case RecordType.TRACING_DATA -> {
        Cursor in = record.body();
        long size = in.u32();
        addFeature(Feature.TRACING_DATA, copy(in.skip(in.remaining() - size)));
      }
      case RecordType.BUILD_ID -> readBuildId(record.misc(), record.body());
      case RecordType.EVENT_TYPE -> readLegacyName(record.body());
      case RecordType.EVENT_UPDATE -> readUpdate(record.body());
      case RecordType.SIMPLEPERF_EVENT_ID -> readLateIds(record.body());
      default -> {}
    }
  }

  private ByteBuffer copy(Cursor in) {
    return ByteBuffer.wrap(in.copy(in.remaining())).order(order);
  }

  private void nameTracepoints() {
    tracing = null;
    for (Event event : events.all()) {
      Tracepoint format = event.isNamed() ? null : tracepointOf(event);
      if (format != null) {
        event.rename(format.name());
      }
    }
  }

  private void readBuildIds(Cursor in) {
    while (in.hasRemaining()) {
      int misc = in.skip(4).u16();
      readBuildId(misc, in.take(in.u16() - RawRecord.HEADER_SIZE));
    }
  }

  private void readBuildId(int misc, Cursor in) {
    Cursor id = in.skip(4).take(BUILD_ID_BYTES);
    int stated = in.u8();
    int size = (misc & HAS_BUILD_ID_SIZE) != 0 ? stated : BUILD_ID_BYTES;
    buildIds.put(in.skip(3).padded(in.remaining()), id.copy(size));
  }

  private void readDescriptions(Cursor in) {
    long count = in.u32();
    long attrSize = in.u32();
    for (int index = 0; index < count; index++) {
      long idCount = in.skip(attrSize).u32();
      String name = string(in);
      Cursor ids = in.take(8 * idCount);
      Event event = ids.hasRemaining() ? events.withId(ids.u64()) : null;
      describe(event == null ? index : event.index(), name);
    }
  }

  private void readSimpleperfNames(Cursor in) {
    while (in.hasRemaining()) {
      String key = in.string();
      String value = in.string();
      if (key.equals("event_type_info")) {
        int index = 0;
        for (String line : value.split("\n", -1)) {
          describe(index++, line.split(",", -1)[0]);
        }
      }
    }
  }

  private void describe(int index, String name) {
    describedNames.put(index, name);
    if (index < events.all().size()) {
      events.all().get(index).rename(name);
    }
  }

  /** Before perf 3.12 a tracepoint was named by its config. */
  private void readLegacyName(Cursor in) {
    long config = in.u64();
    String name = in.padded(in.remaining());
    for (Event event : events.all()) {
      Attr attr = event.attr();
      if (attr.get(Attr.Field.TYPE) == Event.TRACEPOINT && attr.get(Attr.Field.CONFIG) == config) {
        event.rename(name);
      }
    }
  }

  private void readUpdate(Cursor in) {
    long kind = in.u64();
    Event event = events.withId(in.u64());
    if (kind == UPDATE_NAME && event != null) {
      event.rename(in.padded(in.remaining()));
    }
  }

  private void readLateIds(Cursor in) {
    for (long left = in.u64(); left > 0; left--) {
      long index = in.u64();
      long id = in.u64();
      if (index >= 0 && index < events.all().size()) {
        events.addId(events.all().get((int) index), id);
      }
    }
  }
}
