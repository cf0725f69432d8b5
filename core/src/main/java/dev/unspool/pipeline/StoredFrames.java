package dev.unspool.pipeline;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.perfdata.Payload;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.stack.Language;
import dev.unspool.stack.LanguageFrames;
import dev.unspool.stack.LanguageFrames.Level;
import dev.unspool.stack.LanguageFrames.Routine;
import java.util.BitSet;
import java.util.function.Consumer;

/**
 * Defines each language frame in a recording, just before the first sample that has it. So a pipe
 * and the file of a killed recorder have all their names. This is a stored format, described in
 * docs/file-format.md.
 */
public final class StoredFrames {
  /** "US" and the version. It is the kind of an EVENT_UPDATE record, which perf passes over. */
  private static final long KIND = 0x5553_0001;

  /** Where such a record has the id of an event, which perf requires and we ignore. */
  public static final int EVENT_ID_AT = RawRecord.HEADER_SIZE + Long.BYTES;

  private static final int END = 0;
  private static final int ROUTINE = 1;
  private static final int FRAME = 2;

  /** Names are short enough that one more routine always fits. */
  private static final int FULL = 16 << 10;

  private final LanguageFrames frames;
  private final long eventId;
  private final Consumer<byte[]> records;
  private final BitSet definedRoutines = new BitSet();
  private final BitSet definedFrames = new BitSet();
  private Payload body = new Payload();

  /** For one file, whose {@code records} it adds to. */
  public StoredFrames(LanguageFrames frames, long eventId, Consumer<byte[]> records) {
    this.frames = frames;
    this.eventId = eventId;
    this.records = records;
  }

  /** Writes what the file does not know yet of a sample's frames. */
  public void defineFor(Sample sample) {
    define(sample.frames().address(sample.leaf));
    for (int frame = sample.first; frame <= sample.last(); frame++) {
      define(sample.frames().address(frame));
    }
    SampleRecord fields = sample.fields();
    for (int i = 0; i < fields.branchCount(); i++) {
      define(fields.branchFrom(i));
      define(fields.branchTo(i));
    }
    flush();
  }

  private void define(long address) {
    int frame = Language.isFrame(address) ? Language.frameAt(address) : LanguageFrames.NONE;
    for (Level level;
        frame >= 0 && !definedFrames.get(frame) && (level = frames.level(frame)) != null;
        frame = level.host()) {
      Routine routine = frames.routine(level.routine());
      if (routine != null && !definedRoutines.get(level.routine())) {
        definedRoutines.set(level.routine());
        entry(ROUTINE).u32(level.routine()).u32(routine.line());
        body.padded(routine.name(), 1).padded(routine.file(), 1);
      }
      definedFrames.set(frame);
      entry(FRAME).u32(frame).u32(level.routine()).u32(level.line()).u32(level.host());
    }
  }

  private Payload entry(int tag) {
    if (body.size() >= FULL) {
      flush();
    }
    return (body.size() == 0 ? body.u64(KIND).u64(eventId) : body).u8(tag);
  }

  private void flush() {
    if (body.size() > 0) {
      records.accept(new Payload().record(RecordType.EVENT_UPDATE, 0, body).toBytes());
      body = new Payload();
    }
  }

  public static boolean isDefinition(RawRecord record) {
    return record.type() == RecordType.EVENT_UPDATE
        && record.size() >= EVENT_ID_AT + Long.BYTES
        && record.body().u64() == KIND;
  }

  static void read(RawRecord record, LanguageFrames frames) {
    Cursor in = record.body().skip(2L * Long.BYTES);
    for (int tag; in.hasRemaining() && (tag = in.u8()) != END; ) {
      int number = in.s32();
      switch (tag) {
        case ROUTINE -> {
          int line = Math.max(0, in.s32());
          frames.define(number, new Routine(in.string(), in.string(), line));
        }
        case FRAME -> frames.define(number, new Level(in.s32(), Math.max(0, in.s32()), in.s32()));
        default -> throw new Malformed("a definition of language frames is damaged");
      }
    }
  }
}
