package dev.unspool.perfdata;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A {@code perf_event_attr} of any size and byte order. A field that it is too old for is 0. */
public final class Attr {
  /** The size that perf 6.1 knows. It refuses a file with a longer attribute. */
  public static final int PORTABLE_SIZE = 128;

  private static final int FIRST_SIZE = 64;
  private static final int FLAGS_AT = 40;

  /** The fields in the order of {@code perf evlist -v}. */
  public enum Field {
    TYPE(0, 4),
    SIZE(4, 4),
    CONFIG(8, 8),
    /** The frequency instead, where {@link #FREQ} is set. */
    SAMPLE_PERIOD(16, 8),
    SAMPLE_TYPE(24, 8),
    READ_FORMAT(32, 8),
    DISABLED(0),
    INHERIT(1),
    PINNED(2),
    EXCLUSIVE(3),
    EXCLUDE_USER(4),
    EXCLUDE_KERNEL(5),
    EXCLUDE_HV(6),
    EXCLUDE_IDLE(7),
    MMAP(8),
    COMM(9),
    FREQ(10),
    INHERIT_STAT(11),
    ENABLE_ON_EXEC(12),
    TASK(13),
    WATERMARK(14),
    PRECISE_IP(FLAGS_AT, 8, 15, 2),
    MMAP_DATA(17),
    SAMPLE_ID_ALL(18),
    EXCLUDE_HOST(19),
    EXCLUDE_GUEST(20),
    EXCLUDE_CALLCHAIN_KERNEL(21),
    EXCLUDE_CALLCHAIN_USER(22),
    MMAP2(23),
    COMM_EXEC(24),
    USE_CLOCKID(25),
    CONTEXT_SWITCH(26),
    WRITE_BACKWARD(27),
    NAMESPACES(28),
    KSYMBOL(29),
    BPF_EVENT(30),
    AUX_OUTPUT(31),
    CGROUP(32),
    TEXT_POKE(33),
    BUILD_ID(34),
    INHERIT_THREAD(35),
    REMOVE_ON_EXEC(36),
    SIGTRAP(37),
    DEFER_CALLCHAIN(38),
    DEFER_OUTPUT(39),
    /** A number of bytes instead, where {@link #WATERMARK} is set. */
    WAKEUP_EVENTS(48, 4),
    BP_TYPE(52, 4),
    CONFIG1(56, 8),
    CONFIG2(64, 8),
    BRANCH_SAMPLE_TYPE(72, 8),
    SAMPLE_REGS_USER(80, 8),
    SAMPLE_STACK_USER(88, 4),
    CLOCKID(92, 4),
    SAMPLE_REGS_INTR(96, 8),
    AUX_WATERMARK(104, 4),
    SAMPLE_MAX_STACK(108, 2),
    AUX_SAMPLE_SIZE(112, 4),
    SIG_DATA(120, 8),
    CONFIG3(128, 8),
    CONFIG4(136, 8);

    private final int offset;
    private final int size;
    private final int bit;
    private final int width;

    Field(int flag) {
      this(FLAGS_AT, 8, flag, 1);
    }

    Field(int offset, int size) {
      this(offset, size, 0, 8 * size);
    }

    Field(int offset, int size, int bit, int width) {
      this.offset = offset;
      this.size = size;
      this.bit = bit;
      this.width = width;
    }

    /** Big-endian compilers fill bit-fields from the top. */
    private int shift(ByteOrder order) {
      return order == ByteOrder.LITTLE_ENDIAN ? bit : 8 * size - bit - width;
    }

    private long mask() {
      return -1L >>> (64 - width);
    }
  }

  private final ByteBuffer bytes;

  private Attr(ByteBuffer bytes) {
    this.bytes = bytes;
  }

  /** All zeros but for its size, in this machine's byte order. */
  public static Attr empty() {
    return new Attr(ByteBuffer.allocate(PORTABLE_SIZE).order(ByteOrder.nativeOrder()))
        .with(Field.SIZE, PORTABLE_SIZE);
  }

  /** Reads as many bytes as the attribute says that it has. */
  public static Attr read(Cursor in) {
    long stated = Cursor.at(in.bytes(), in.position() + 4L).u32();
    long size = stated == 0 ? FIRST_SIZE : stated;
    if (size < FIRST_SIZE || size > in.remaining()) {
      throw new Malformed("an event attribute claims a size of " + size + " bytes");
    }
    return new Attr(ByteBuffer.wrap(in.copy(size)).order(in.bytes().order()));
  }

  public long get(Field field) {
    if (field.offset + field.size > bytes.limit()) {
      return 0;
    }
    return word(field) >>> field.shift(bytes.order()) & field.mask();
  }

  ByteOrder order() {
    return bytes.order();
  }

  public boolean has(Field field) {
    return get(field) != 0;
  }

  /** A copy with one field changed. It grows if the field lies past its end. */
  public Attr with(Field field, long value) {
    Attr changed = grownTo(field.offset + field.size);
    ByteBuffer copy = changed.bytes;
    int shift = field.shift(bytes.order());
    long word = (changed.word(field) & ~(field.mask() << shift)) | (value & field.mask()) << shift;
    switch (field.size) {
      case 2 -> copy.putShort(field.offset, (short) word);
      case 4 -> copy.putInt(field.offset, (int) word);
      default -> copy.putLong(field.offset, word);
    }
    return changed;
  }

  /** A copy of at least this size. */
  public Attr grownTo(int least) {
    return resized(Math.max(bytes.limit(), least));
  }

  public Attr resized(int size) {
    ByteBuffer copy = ByteBuffer.wrap(Arrays.copyOf(toBytes(), size)).order(bytes.order());
    return new Attr(copy.putInt(Field.SIZE.offset, size));
  }

  /** Its size without the words of zeros at its end. */
  public int usedSize() {
    int size = bytes.limit();
    while (size > 0 && bytes.get(size - 1) == 0) {
      size--;
    }
    return (size + 7) & ~7;
  }

  public byte[] toBytes() {
    return new Cursor(bytes).copy(bytes.limit());
  }

  private long word(Field field) {
    return Cursor.at(bytes, field.offset).unsigned(field.size);
  }
}
