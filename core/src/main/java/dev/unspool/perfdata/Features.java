package dev.unspool.perfdata;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The {@link Feature} sections of a recording that is being written. */
public final class Features {
  private static final int MAX_RECORD_PAYLOAD = 0xfff8 - RawRecord.HEADER_SIZE - 8;

  private static final int NO_GUEST = -1;

  final SortedMap<Integer, byte[]> sections = new TreeMap<>();

  public Features copy() {
    Features copy = new Features();
    copy.sections.putAll(sections);
    return copy;
  }

  public void put(int id, Payload payload) {
    sections.put(id, payload.toBytes());
  }

  public void putText(int id, String text) {
    put(id, new Payload().string(text));
  }

  /** Appends an entry of the {@link Feature#BUILD_ID} section. */
  public static void addBuildId(Payload section, String path, byte[] id, boolean isKernel) {
    int size = Math.min(id.length, Header.BUILD_ID_BYTES);
    Payload body = new Payload().u32(NO_GUEST).bytes(Arrays.copyOf(id, Header.BUILD_ID_BYTES));
    body.u8(size).bytes(new byte[3]).padded(path, 8);
    int mode = isKernel ? RawRecord.KERNEL_MODE : RawRecord.USER_MODE;
    section.record(0, mode | Header.HAS_BUILD_ID_SIZE, body);
  }

  /** Whether a section of this size can be brought by a pipe's records. */
  public static boolean fitsPipe(int id, int size) {
    return id == Feature.TRACING_DATA || size <= MAX_RECORD_PAYLOAD;
  }

  void describe(List<Event> events) {
    Attr first = events.getFirst().attr();
    Payload out = new Payload(first.order()).u32(events.size()).u32(first.toBytes().length);
    for (Event event : events) {
      long[] ids = event.ids();
      out.bytes(event.attr().toBytes()).u32(ids.length).string(event.name()).words(ids);
    }
    put(Feature.EVENT_DESCRIPTIONS, out);
  }

  /**
   * Appends the records in which a pipe brings its features, as far as they fit into one each. No
   * end is marked, since perf's versions disagree on how.
   */
  void addRecords(Payload out) {
    for (Map.Entry<Integer, byte[]> section : sections.entrySet()) {
      byte[] payload = section.getValue();
      if (section.getKey() == Feature.CPU_TOPOLOGY && payload.length <= MAX_RECORD_PAYLOAD) {
        // perf would take padding for the optional lists at its end.
        out.u32(RecordType.HEADER_FEATURE).u16(0).u16(RawRecord.HEADER_SIZE + 8 + payload.length);
        out.u64(Feature.CPU_TOPOLOGY).bytes(payload);
      } else if (section.getKey() != Feature.TRACING_DATA && payload.length <= MAX_RECORD_PAYLOAD) {
        out.record(
            RecordType.HEADER_FEATURE,
            0,
            new Payload(out.order()).u64(section.getKey()).bytes(payload));
      }
    }

    byte[] tracing = sections.get(Feature.TRACING_DATA);
    if (tracing != null) {
      byte[] padded = Arrays.copyOf(tracing, (tracing.length + 7) & ~7);
      out.record(RecordType.TRACING_DATA, 0, new Payload(out.order()).u32(padded.length))
          .bytes(padded);
    }
  }
}
