package dev.unspool.dwarf.info;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The folders and files in the header of a line program. */
final class SourceFiles {
  private static final int PATH = 1;
  private static final int DIRECTORY_INDEX = 2;

  /** A name that is not decoded yet: its form and value, and the number of its folder. */
  private record Item(int form, long value, long folder) {}

  private final Unit unit;
  private final Cursor in;
  private final int version;
  private final List<Item> folders;
  private final List<Item> files;
  private final @Nullable String[] paths;

  SourceFiles(Unit unit, Cursor in, UnitEncoding encoding) {
    this.unit = unit;
    this.in = in;
    version = encoding.version();
    folders = version < 5 ? readOld(in, false) : read(in, encoding);
    files = version < 5 ? readOld(in, true) : read(in, encoding);
    paths = new String[files.size()];
  }

  /** The path of a file by its number, which before DWARF 5 counts from 1. */
  @Nullable String path(long number) {
    long index = version < 5 ? number - 1 : number;
    if (index < 0 || index >= paths.length) {
      return null;
    }
    try {
      if (paths[(int) index] == null) {
        Item file = files.get((int) index);
        paths[(int) index] = join(folder(file.folder()), text(file));
      }
      return paths[(int) index];
    } catch (Malformed badString) {
      unit.file().report(badString);
      return null;
    }
  }

  /** Folder 0 is the compiler's working directory, and the others may be relative to it. */
  private @Nullable String folder(long number) {
    long index = version < 5 ? number - 1 : number;
    String own = index >= 0 && index < folders.size() ? text(folders.get((int) index)) : null;
    return own != null && number == 0 ? own : join(unit.root().string(Attribute.COMP_DIR), own);
  }

  static @Nullable String join(@Nullable String folder, @Nullable String name) {
    if (name == null || folder == null || folder.isEmpty() || name.startsWith("/")) {
      return name == null ? folder : name;
    }
    return folder.endsWith("/") ? folder + name : folder + "/" + name;
  }

  private @Nullable String text(Item item) {
    return unit.string(item.form(), item.value(), in.bytes());
  }

  private static List<Item> readOld(Cursor in, boolean areFiles) {
    List<Item> items = new ArrayList<>();
    for (int start = in.position(); in.u8() != 0; start = in.position()) {
      in.skipString();
      items.add(new Item(Form.STRING, start, areFiles ? in.uleb() : 0));
      if (areFiles) {
        in.uleb(); // the time
        in.uleb(); // the size
      }
    }
    return items;
  }

  private static List<Item> read(Cursor in, UnitEncoding encoding) {
    int[] contents = new int[in.u8()];
    int[] forms = new int[contents.length];
    for (int i = 0; i < contents.length; i++) {
      contents[i] = (int) in.uleb();
      forms[i] = (int) in.uleb();
    }
    long count = in.uleb();
    if (count > in.remaining()) {
      throw new Malformed("a line table claims " + count + " names");
    }
    List<Item> items = new ArrayList<>();
    while (items.size() < count) {
      int form = 0;
      long name = 0;
      long folder = 0;
      for (int i = 0; i < contents.length; i++) {
        long value = Form.read(forms[i], in, encoding);
        if (contents[i] == PATH) {
          form = forms[i];
          name = value;
        } else if (contents[i] == DIRECTORY_INDEX) {
          folder = value;
        }
      }
      items.add(new Item(form, name, folder));
    }
    return items;
  }
}
