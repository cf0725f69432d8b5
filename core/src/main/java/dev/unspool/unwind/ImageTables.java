package dev.unspool.unwind;

import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.FrameTable;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.isa.Architecture;
import org.jspecify.annotations.Nullable;

/** What is known of each address of one binary. Threads share it. */
final class ImageTables {
  private final Image image;
  private final Architecture architecture;
  private final @Nullable FrameTable[] tables = new FrameTable[3];
  private int opened;
  private final LongLongHashMap rules = new LongLongHashMap();
  private final LongObjectHashMap<Site> sites = new LongObjectHashMap<>();

  ImageTables(Image image, Architecture architecture) {
    this.image = image;
    this.architecture = architecture;
  }

  synchronized long rule(long fileOffset, boolean isReturn) {
    long key = 2 * fileOffset + (isReturn ? 1 : 0);
    long rule = rules.getOrDefault(key, Rule.GENERAL);
    if (rule == Rule.GENERAL) {
      rule = Rule.of(find(fileOffset, isReturn).row(), architecture);
      rules.put(key, rule);
    }
    return rule;
  }

  synchronized Site site(long fileOffset, boolean isReturn) {
    long key = 2 * fileOffset + (isReturn ? 1 : 0);
    Site site = sites.get(key);
    if (site == null) {
      site = find(fileOffset, isReturn);
      sites.put(key, site);
    }
    return site;
  }

  private Site find(long fileOffset, boolean isReturn) {
    long address = image.file().addressOf(fileOffset - (isReturn ? 1 : 0));
    End failure = End.NO_TABLE;
    for (int i = 0; i < tables.length; i++) {
      try {
        if (i == opened) {
          opened++;
          ElfFile file = i == 2 ? image.debugFile() : image.file();
          tables[i] =
              file == null ? null : i == 0 ? FrameTable.ehFrame(file) : FrameTable.debugFrame(file);
        }
        FrameTable table = tables[i];
        Row row = table == null ? null : table.rowAt(address);
        if (row != null) {
          return new Site(row, End.BAD_TABLE);
        }
      } catch (Malformed damaged) {
        failure = End.BAD_TABLE;
      }
    }
    return new Site(null, failure);
  }
}
