package dev.unspool.record.event;

import dev.unspool.base.Failure;

/**
 * How stacks are taken.
 *
 * @param dumpSize the bytes of stack that a sample copies, or 0 for the usual number
 * @param depth the most frames, or 0 for no limit of ours
 */
public record CallGraph(Mode mode, int dumpSize, int depth) {
  public static final CallGraph NONE = new CallGraph(Mode.NONE, 0, 0);
  public static final CallGraph DWARF = new CallGraph(Mode.DWARF, 0, 0);

  /** A record's size has 16 bits. */
  static final int MAX_DUMP = 65528;

  static final int MAX_DEPTH = 65535;

  /** For events that fire often, and where the rings must be small. */
  public static final int MODEST_DUMP = 32 << 10;

  /** A shallow event copies room for one large buffer, and a generous frame for each level. */
  private static final int SHALLOW_BASE = 4 << 10;

  private static final int SHALLOW_FRAME = 1 << 10;

  public enum Mode {
    NONE,
    /** The kernel follows the frame pointers. */
    FP,
    /** The kernel copies registers and stack, and we unwind them. */
    DWARF,
    /** The processor keeps the calls in its branch records. */
    LBR;

    static Mode named(String name) {
      return switch (name) {
        case "no", "none" -> NONE;
        case "fp" -> FP;
        case "dwarf" -> DWARF;
        case "lbr" -> LBR;
        default ->
            throw new Failure("unknown call graph '" + name + "'; there are dwarf, fp and lbr");
      };
    }
  }

  /** Parses {@code fp[,DEPTH]}, {@code lbr[,DEPTH]} or {@code dwarf[,SIZE]}. */
  public static CallGraph parse(String text) {
    int comma = text.indexOf(',');
    Mode mode = Mode.named(comma < 0 ? text : text.substring(0, comma));
    if (comma < 0) {
      return new CallGraph(mode, 0, 0);
    }
    String number = text.substring(comma + 1);
    return mode == Mode.DWARF
        ? new CallGraph(mode, (int) Numbers.within("the stack size", number, 1, MAX_DUMP), 0)
        : new CallGraph(mode, 0, (int) Numbers.within("the depth", number, 1, MAX_DEPTH));
  }

  /** The size of dump for an event that wants so many frames, or with 0 all. */
  int dumpFor(int frames, int usual) {
    if (dumpSize > 0) {
      return dumpSize;
    }
    return frames == 0 ? usual : Math.min(usual, SHALLOW_BASE + SHALLOW_FRAME * frames);
  }
}
