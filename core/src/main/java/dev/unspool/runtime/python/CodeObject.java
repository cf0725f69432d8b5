package dev.unspool.runtime.python;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.runtime.LiveProcess;
import dev.unspool.runtime.ProcessMemory;
import dev.unspool.runtime.python.PythonLayout.CodeFields;
import dev.unspool.runtime.python.PythonLayout.ObjectFields;
import dev.unspool.stack.LanguageFrames;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/**
 * A {@code PyCodeObject} as it was once read. Python frees them and reuses their memory, so it
 * keeps the bytes by which it can be recognised. From 3.12 its header has a serial number. Before,
 * even the pointers to its names can be those of its predecessor, and their text counts too.
 */
final class CodeObject {
  private static final int LONGEST_NAME = 512;
  private static final int LONGEST_TABLE = 16 << 20;
  private static final int LONGEST_SPAN = 128;
  private static final String MODULE = "<module>";
  private static final String FROZEN = "<frozen ";
  private static final int COMPACT = 1 << 3;
  private static final int ASCII = 1 << 4;

  private final LanguageFrames frames;
  private final PythonLayout layout;
  private final int routine;
  private final int firstLine;
  private final ByteBuffer lineTable;
  private final IntIntHashMap byOffset = new IntIntHashMap();
  private final LongArrayList spans = new LongArrayList();
  private final ByteArrayOutputStream spanBytes = new ByteArrayOutputStream();
  private final ByteBuffer fingerprint;

  final long address;
  final long bytecode;
  final long size;

  /** The interpreter has made it up, to check what {@code __init__} returns. */
  final boolean isShim;

  /** Throws {@link Malformed} if no code object lies there. */
  CodeObject(LiveProcess process, PythonLayout layout, long address) {
    this.layout = layout;
    this.address = address;
    frames = process.frames();
    ProcessMemory memory = process.memory();
    CodeFields code = layout.code();
    ObjectFields object = layout.object();
    int headerSize = code.lineTable() + Long.BYTES;
    ByteBuffer header = memory.copy(address, headerSize, LONGEST_TABLE);
    int typeName = object.size() + Long.BYTES;
    if (!memory.string(memory.word(header.getLong(object.type()) + typeName), 8).equals("code")) {
      throw new Malformed("a Python frame has no code");
    }
    remember(
        address + code.firstLine(), header.slice(code.firstLine(), headerSize - code.firstLine()));
    firstLine = header.getInt(code.firstLine());
    String name = string(memory, header.getLong(code.name()));
    String file = string(memory, header.getLong(code.file()));
    isShim = name.equals("__init__") && file.equals(name);
    routine =
        frames.numberOf(
            new LanguageFrames.Routine(
                name.equals(MODULE) ? moduleOf(file) + "." + name : name,
                file,
                Math.max(0, firstLine)));

    int content = object.size() + 2 * Long.BYTES; // of a bytes object, after its hash
    long table = header.getLong(code.lineTable());
    lineTable = memory.copy(table + content, memory.word(table + object.size()), LONGEST_TABLE);
    remember(table + content, lineTable);
    boolean isInline = layout.minor() > 10;
    long bytes = isInline ? 0 : header.getLong(code.bytecode());
    bytecode = isInline ? address + code.bytecode() : bytes + content;
    size = isInline ? 2 * header.getLong(object.size()) : memory.word(bytes + object.size());
    fingerprint = ByteBuffer.wrap(spanBytes.toByteArray());
  }

  /** The code of every file has the same name, so it gets that of its module too. */
  private static String moduleOf(String file) {
    if (file.startsWith(FROZEN) && file.endsWith(">")) {
      return file.substring(FROZEN.length(), file.length() - 1);
    }
    String name = Text.baseName(file.replace("/__init__.py", ""));
    return name.endsWith(".py") ? name.substring(0, name.length() - ".py".length()) : name;
  }

  private String string(ProcessMemory memory, long string) {
    ObjectFields object = layout.object();
    ByteBuffer header = memory.view(string, object.asciiText());
    long length = Math.min(header.getLong(object.size()), LONGEST_NAME);
    int state = header.getInt(object.state()) >>> object.kindBit();
    int width = state & 7;
    if (Integer.bitCount(width) != 1) {
      throw new Malformed("a Python function has no name");
    }
    long text =
        (state & COMPACT) == 0
            ? memory.word(string + object.wideText())
            : string + ((state & ASCII) != 0 ? object.asciiText() : object.wideText());
    ByteBuffer units = memory.copy(text, (length + 1) * width, 8 * LONGEST_NAME);
    remember(text, units);
    StringBuilder decoded = new StringBuilder();
    for (int at = 0; at < length * width; at += width) {
      int point =
          width == 1 ? units.get(at) & 0xff : width == 2 ? units.getChar(at) : units.getInt(at);
      decoded.appendCodePoint(point != 0 && Character.isValidCodePoint(point) ? point : '?');
    }
    return decoded.toString();
  }

  /** Of a long text its end, in which paths differ. */
  private void remember(long at, ByteBuffer bytes) {
    if (layout.minor() < 12 || spans.isEmpty()) {
      byte[] end = new byte[Math.min(bytes.limit(), LONGEST_SPAN)];
      bytes.get(bytes.limit() - end.length, end);
      spans.add(at + bytes.limit() - end.length, end.length);
      spanBytes.writeBytes(end);
    }
  }

  /** Adds the addresses and lengths of the memory by which it is recognised. */
  void addSpans(LongArrayList out) {
    out.add(spans.buffer, 0, spans.size());
  }

  /** Whether its spans have their old content, which is next in {@code read} and is passed over. */
  boolean isNextIn(ByteBuffer read) {
    int at = read.position();
    int length = Math.min(fingerprint.limit(), read.remaining());
    return read.position(at + length).slice(at, length).equals(fingerprint);
  }

  /**
   * The number of the frame that is so many bytes into the bytecode, or yet to start if less than
   * 0.
   */
  int frameAt(long offset) {
    int key = (int) Math.clamp(offset, -1, Math.max(0, size));
    if (!byOffset.containsKey(key)) {
      int line = key >= size ? 0 : PythonLines.lineAt(layout.minor(), lineTable, firstLine, key);
      byOffset.put(key, frames.numberOf(routine, line, LanguageFrames.NONE));
    }
    return byOffset.get(key);
  }
}
