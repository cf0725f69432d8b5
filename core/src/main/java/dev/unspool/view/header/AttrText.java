package dev.unspool.view.header;

import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.SampleType;
import java.util.Locale;
import java.util.StringJoiner;

/** An event's attribute in perf's words. */
final class AttrText {
  private static final String SAMPLE_BITS =
      "IP TID TIME ADDR READ CALLCHAIN ID CPU PERIOD STREAM_ID RAW BRANCH_STACK REGS_USER"
          + " STACK_USER WEIGHT DATA_SRC IDENTIFIER TRANSACTION REGS_INTR PHYS_ADDR AUX CGROUP"
          + " DATA_PAGE_SIZE CODE_PAGE_SIZE WEIGHT_STRUCT";
  private static final String READ_BITS = "TOTAL_TIME_ENABLED TOTAL_TIME_RUNNING ID GROUP LOST";
  private static final String BRANCH_BITS =
      "USER KERNEL HV ANY ANY_CALL ANY_RETURN IND_CALL ABORT_TX IN_TX NO_TX COND CALL_STACK"
          + " IND_JUMP CALL NO_FLAGS NO_CYCLES TYPE_SAVE HW_INDEX PRIV_SAVE COUNTERS";

  private AttrText() {}

  /** The fields that are not 0, between commas. {@code equals} stands before each value. */
  static String of(Attr attr, String equals) {
    StringJoiner text = new StringJoiner(", ");
    for (Field field : Field.values()) {
      if (attr.has(field)) {
        text.add(label(field) + equals + value(field, attr.get(field)));
      }
    }
    return text.toString();
  }

  private static String label(Field field) {
    return switch (field) {
      case SAMPLE_PERIOD -> "{ sample_period, sample_freq }";
      case WAKEUP_EVENTS -> "{ wakeup_events, wakeup_watermark }";
      case CONFIG1 -> "{ bp_addr, config1 }";
      case CONFIG2 -> "{ bp_len, config2 }";
      default -> field.name().toLowerCase(Locale.ROOT);
    };
  }

  private static String value(Field field, long value) {
    return switch (field) {
      case SAMPLE_TYPE -> sampleBits(value);
      case READ_FORMAT -> bits(value, READ_BITS);
      case BRANCH_SAMPLE_TYPE -> bits(value, BRANCH_BITS);
      case CONFIG, CONFIG1, CONFIG2, CONFIG3, CONFIG4, SAMPLE_REGS_USER, SAMPLE_REGS_INTR ->
          "0x" + Long.toHexString(value);
      case CLOCKID -> Integer.toString((int) value);
      default -> Long.toUnsignedString(value);
    };
  }

  /** perf lists two of the bits after some higher ones. */
  private static String sampleBits(long value) {
    long early = value & ((SampleType.WEIGHT - 1) | SampleType.IDENTIFIER | SampleType.REGS_INTR);
    long source = value & SampleType.DATA_SRC;
    StringJoiner text = new StringJoiner("|");
    for (long part : new long[] {early, source, value & ~early & ~source}) {
      if (part != 0) {
        text.add(bits(part, SAMPLE_BITS));
      }
    }
    return text.toString();
  }

  private static String bits(long value, String words) {
    String[] names = words.split(" ", -1);
    StringJoiner text = new StringJoiner("|");
    for (long left = value; left != 0; left &= left - 1) {
      int bit = Long.numberOfTrailingZeros(left);
      text.add(bit < names.length ? names[bit] : "0x" + Long.toHexString(1L << bit));
    }
    return text.toString();
  }
}
