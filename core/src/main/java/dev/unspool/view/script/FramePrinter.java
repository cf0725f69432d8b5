package dev.unspool.view.script;

import dev.unspool.base.Text;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Names;
import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.Symbol;
import dev.unspool.view.Output;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Prints frames with one choice of fields. Each is formatted once; after that it is copied. */
final class FramePrinter {
  private static final byte[] INLINED = Text.encode(" (inlined)\n");
  private static final byte[] PLUS = Text.encode("+0x");

  private final Output out;
  private final Names names;
  private final FrameTable frames;
  private final Set<Field> fields;
  private final boolean fullPaths;
  private final boolean showsKernelPath;
  private final Map<String, byte[]> spelled = new HashMap<>();
  private byte[][] inChain = new byte[1024][];
  private byte[][] alone = new byte[1024][];

  FramePrinter(Output out, Names names, Set<Field> fields, Script.Style style) {
    this.out = out;
    this.names = names;
    this.frames = names.frames();
    this.fields = fields;
    fullPaths = style.has(Script.Flag.FULL_PATHS);
    showsKernelPath = style.has(Script.Flag.KERNEL_PATH);
  }

  /** The lines of a frame in a call chain: one for each inlined function, then its own. */
  void printInChain(int frame) {
    if (frame >= inChain.length) {
      inChain = Arrays.copyOf(inChain, 2 * frame);
    }
    if (inChain[frame] != null) {
      out.bytes(inChain[frame]);
    } else {
      int mark = out.mark();
      formatInChain(frame);
      inChain[frame] = out.since(mark);
    }
  }

  /** What follows the address of a sample that is shown without a chain. */
  void printAlone(int frame) {
    if (frame >= alone.length) {
      alone = Arrays.copyOf(alone, 2 * frame);
    }
    if (alone[frame] != null) {
      out.bytes(alone[frame]);
    } else {
      int mark = out.mark();
      symbolAndBinary(frame);
      sourceLine(frame, sourceOf(frame), 0);
      alone[frame] = out.since(mark);
    }
  }

  private void formatInChain(int frame) {
    List<String> inlined = fields.contains(Field.SYM) ? names.of(frame).inlined() : List.of();
    List<SourceFrame> source = sourceOf(frame);
    for (int level = 0; level < inlined.size(); level++) {
      out.put('\t').hex(frames.shownAddress(frame), 16).put(' ').bytes(spelled(inlined.get(level)));
      offset(frame, fields.contains(Field.SYMOFF));
      sourceLine(frame, source, level);
      out.bytes(INLINED);
    }
    out.put('\t').hex(frames.shownAddress(frame), 16);
    symbolAndBinary(frame);
    if (fields.contains(Field.ORIGIN)) {
      out.put(' ').text(frames.origin(frame).label());
    }
    sourceLine(frame, source, inlined.size());
    out.put('\n');
  }

  void symbolAndBinary(int frame) {
    if (fields.contains(Field.SYM)) {
      out.put(' ');
      symbol(frame, fields.contains(Field.SYMOFF));
    }
    if (fields.contains(Field.DSO)) {
      out.put(' ');
      binary(frame);
    }
  }

  void symbol(int frame, boolean withOffset) {
    out.bytes(spelled(names.of(frame).function()));
    offset(frame, withOffset);
  }

  void binary(int frame) {
    out.put('(').bytes(spelled(showsKernelPath ? names.path(frame) : frames.binary(frame).name()));
    if (fields.contains(Field.DSOFF) && frames.binary(frame).number() != Binaries.UNKNOWN) {
      out.bytes(PLUS).hex(linkedAddress(frame), 0);
    }
    out.put(')');
  }

  private byte[] spelled(String name) {
    byte[] bytes = spelled.get(name);
    if (bytes == null) {
      bytes = Text.encode(out.shown(name));
      spelled.put(name, bytes);
    }
    return bytes;
  }

  /** The address that objdump and addr2line know a frame by. */
  private long linkedAddress(int frame) {
    Binary binary = frames.binary(frame);
    Image image = binary.kind() == Binary.Kind.FILE ? binary.image() : null;
    long shown = frames.shownAddress(frame);
    long linked = image == null ? ElfFile.NO_ADDRESS : image.file().addressOf(shown);
    return linked == ElfFile.NO_ADDRESS ? shown : linked;
  }

  private void offset(int frame, boolean wanted) {
    Symbol symbol = names.of(frame).symbol();
    if (wanted && symbol != null) {
      out.bytes(PLUS).hex(frames.shownAddress(frame) - symbol.start(), 0);
    }
  }

  private List<SourceFrame> sourceOf(int frame) {
    return fields.contains(Field.SRCLINE) ? names.source(frame) : List.of();
  }

  private void sourceLine(int frame, List<SourceFrame> source, int level) {
    Binary binary = frames.binary(frame);
    if (!fields.contains(Field.SRCLINE) || binary.number() == Binaries.UNKNOWN) {
      return;
    }
    String file = level < source.size() ? source.get(level).file() : null;
    out.text("\n  ");
    if (file != null) {
      out.name(fullPaths ? file : Text.baseName(file))
          .put(':')
          .decimal(source.get(level).line(), 0);
    } else if (hasLines(binary)) {
      out.text("??:0");
    } else {
      out.name(binary.shortName()).put('[').hex(linkedAddress(frame), 0).put(']');
    }
  }

  private static boolean hasLines(Binary binary) {
    Image image = binary.image();
    return image != null && (image.file().hasDwarf() || image.files().getLast().hasDwarf());
  }
}
