package dev.unspool.dwarf.info;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The folders and files in the header of a line program. A unit may list thousands and need a few,
 * so only their positions are kept.
 */
final class SourceFiles {
  private static final int PATH = 1;
  private static final int DIRECTORY_INDEX = 2;

  // Before DWARF 5 the layouts are fixed, and a file has its time and its size last.
  private static final int[] OLD_FOLDER = {PATH, Form.STRING};
  private static final int[] OLD_FILE = {
    PATH, Form.STRING, DIRECTORY_INDEX, Form.UDATA, 0, Form.UDATA, 0, Form.UDATA
  };

  /** {@code layout} has, for each value of an item, what it means and then its form. */
  private static final class Table {
    final int[] layout;
    final int[] positions;

    Table(int[] layout, int[] positions) {
      this.layout = layout;
      this.positions = positions;
    }
  }

  /** {@code folder} is a number. */
  private record Item(@Nullable String name, long folder) {}

  private final Unit unit;
  private final ByteBuffer bytes;
  private final UnitEncoding encoding;
  private final Table folders;
  private final Table files;
  private final @Nullable String[] paths; // at worst two threads make the same one

  SourceFiles(Unit unit, Cursor in, UnitEncoding encoding) {
    this.unit = unit;
    this.encoding = encoding;
    bytes = in.bytes();
    folders = encoding.version() < 5 ? readOld(in, OLD_FOLDER) : read(in);
    files = encoding.version() < 5 ? readOld(in, OLD_FILE) : read(in);
    paths = new String[files.positions.length];
  }

  /** The path of a file by its number, which before DWARF 5 counts from 1. */
  @Nullable String path(long number) {
    long index = encoding.version() < 5 ? number - 1 : number;
    if (index < 0 || index >= paths.length) {
      return null;
    }
    try {
      String path = paths[(int) index];
      if (path == null) {
        Item file = item(files, (int) index);
        path = join(folder(file.folder()), file.name());
        paths[(int) index] = path;
      }
      return path;
    } catch (Malformed badString) {
      unit.file().report(badString);
      return null;
    }
  }

  /** Folder 0 is the compiler's working directory, and the others may be relative to it. */
  private @Nullable String folder(long number) {
    long index = encoding.version() < 5 ? number - 1 : number;
    boolean isListed = index >= 0 && index < folders.positions.length;
    String own = isListed ? item(folders, (int) index).name() : null;
    return own != null && number == 0 ? own : join(unit.root().string(Attribute.COMP_DIR), own);
  }

  static @Nullable String join(@Nullable String folder, @Nullable String name) {
    if (name == null || folder == null || folder.isEmpty() || name.startsWith("/")) {
      return name == null ? folder : name;
    }
    return folder.endsWith("/") ? folder + name : folder + "/" + name;
  }

  private Item item(Table table, int index) {
    Cursor in = Cursor.at(bytes, table.positions[index]);
    int[] layout = table.layout;
    String name = null;
    long folder = 0;
    for (int i = 0; i < layout.length; i += 2) {
      long value = Form.read(layout[i + 1], in, encoding);
      if (layout[i] == PATH) {
        name = unit.string(layout[i + 1], value, bytes);
      } else if (layout[i] == DIRECTORY_INDEX) {
        folder = value;
      }
    }
    return new Item(name, folder);
  }

  private Table readOld(Cursor in, int[] layout) {
    IntArrayList positions = new IntArrayList();
    for (int start = in.position(); in.u8() != 0; start = in.position()) {
      positions.add(start);
      pass(in.seek(start), layout);
    }
    return new Table(layout, positions.toArray());
  }

  private Table read(Cursor in) {
    int[] layout = new int[2 * in.u8()];
    for (int i = 0; i < layout.length; i++) {
      layout[i] = (int) in.uleb();
    }
    long count = in.uleb();
    if (count < 0 || count > in.remaining()) {
      throw new Malformed("a line table claims " + count + " names");
    }
    int[] positions = new int[(int) count];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = in.position();
      pass(in, layout);
    }
    return new Table(layout, positions);
  }

  private void pass(Cursor in, int[] layout) {
    for (int i = 1; i < layout.length; i += 2) {
      Form.read(layout[i], in, encoding);
    }
  }
}
