package dev.unspool.elf;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One piece of generated code in a {@link JitDump}. Its offsets are places in that file. */
public final class JitLoad {
  /** The offset of a record that the runtime did not write. */
  static final int ABSENT = 0;

  /** Stands for the file of the entry before: the byte 0xff. */
  private static final String SAME_FILE = "\udcff";

  public record Line(String file, int number, int discriminator) {}

  private final JitDump dump;
  private final int nameOffset;
  private final int codeOffset;
  private final int size;
  private final int linesOffset;
  private final int unwindOffset;

  JitLoad(
      JitDump dump, int nameOffset, int codeOffset, int size, int linesOffset, int unwindOffset) {
    this.dump = dump;
    this.nameOffset = nameOffset;
    this.codeOffset = codeOffset;
    this.size = size;
    this.linesOffset = linesOffset;
    this.unwindOffset = unwindOffset;
  }

  public String name() {
    return dump.at(nameOffset).string();
  }

  /** Where the dump holds the code, so the relative address of its first instruction. */
  public int codeOffset() {
    return codeOffset;
  }

  public int size() {
    return size;
  }

  /** The source of the instruction at a relative address, if the runtime wrote lines. */
  public @Nullable Line lineAt(long relative) {
    try {
      return linesOffset == ABSENT ? null : lineAt(dump.body(linesOffset), relative - codeOffset);
    } catch (Malformed damaged) {
      return null;
    }
  }

  /** Reads to the end: node 20 may write rubbish for a file name, which derails all after it. */
  private @Nullable Line lineAt(Cursor in, long wanted) {
    long start = in.u64() + dump.lineBias();
    Line found = null;
    String file = "";
    for (long left = in.u64(); left > 0; left--) {
      long offset = in.u64() - start;
      if (offset < 0 || offset > size) {
        throw new Malformed("a line lies outside its code");
      }
      int number = in.s32();
      int discriminator = in.s32();
      String name = in.string();
      file = name.equals(SAME_FILE) ? file : name;
      found = offset <= wanted ? new Line(file, number, discriminator) : found;
    }
    return found;
  }

  /** The code and its unwind table, as a program whose addresses are the relative ones. */
  ElfFile asProgram() {
    List<Section> sections = new ArrayList<>();
    sections.add(Section.loaded(".text", true, codeOffset, codeOffset, size));
    try {
      if (unwindOffset != ABSENT) {
        // Against its specification, the data is .eh_frame and then its header.
        Cursor in = dump.body(unwindOffset);
        Cursor table = in.take(24);
        long dataSize = table.u64();
        Cursor frames = in.take(dataSize - table.u64());
        long address = codeOffset + ((size + 7L) & ~7);
        if (frames.hasRemaining()) {
          sections.add(
              Section.loaded(".eh_frame", false, address, frames.position(), frames.remaining()));
        }
      }
    } catch (Malformed cut) {
      // The code is still of use.
    }
    return dump.program(Segment.code(codeOffset, size), sections);
  }
}
