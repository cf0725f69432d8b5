package dev.unspool.unwind;

import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.Location;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.isa.Architecture;
import dev.unspool.unwind.flow.Exit;
import dev.unspool.unwind.table.Method;
import dev.unspool.unwind.table.Table;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the method for each address of one binary, and remembers. Threads share it. */
final class ImageTables {
  private static final Method[] METHODS = Method.values();
  private static final long NO_RULE = -1;

  private final Image image;
  private final Architecture architecture;
  private final boolean isGenerated;
  private final List<@Nullable Table> opened = new ArrayList<>();
  private volatile @Nullable ImageCode code;

  // Most addresses only ever need their packed rule, so their sites are not kept.
  private final LongLongHashMap rules = new LongLongHashMap();
  private final LongObjectHashMap<Site> sites = new LongObjectHashMap<>();

  ImageTables(Image image, Architecture architecture, boolean isGenerated) {
    this.isGenerated = isGenerated;
    this.image = image;
    this.architecture = architecture;
  }

  long rule(long fileOffset, boolean isReturn) {
    long key = key(fileOffset, isReturn);
    long rule;
    synchronized (rules) {
      rule = rules.getOrDefault(key, NO_RULE);
    }
    if (rule == NO_RULE) {
      rule = Rule.of(find(fileOffset, isReturn).row(), architecture);
      synchronized (rules) {
        rules.put(key, rule);
      }
    }
    return rule;
  }

  Site site(long fileOffset, boolean isReturn) {
    long key = key(fileOffset, isReturn);
    Site site;
    synchronized (sites) {
      site = sites.get(key);
    }
    if (site == null) {
      site = find(fileOffset, isReturn);
      synchronized (sites) {
        sites.put(key, site);
      }
    }
    return site;
  }

  /** True of code from a jitdump, which has an .eh_frame or no table. */
  boolean isGenerated() {
    return isGenerated;
  }

  ImageCode code() {
    ImageCode known = code;
    return known != null ? known : openCode();
  }

  private synchronized ImageCode openCode() {
    ImageCode known = code;
    if (known == null) {
      known = new ImageCode(image.file(), architecture);
      code = known;
    }
    return known;
  }

  private static long key(long fileOffset, boolean isReturn) {
    return 2 * fileOffset + (isReturn ? 1 : 0);
  }

  private Site find(long fileOffset, boolean isReturn) {
    // A call may be the last instruction of its function, so its own last byte is looked up.
    long back = (fileOffset & architecture.modeBit()) + (isReturn ? 1 : 0);
    long within = image.file().addressOf(fileOffset - back);
    if (within == ElfFile.NO_ADDRESS) {
      return Site.unreadable();
    }
    Site.Place place = new Site.Place(this, within + back, isReturn);
    // On Arm a trampoline's own table, if any, lacks the interrupted pc or does not mark it so.
    Row signalFrame = architecture.hasLr() ? code().signalFrameAt(place.address()) : null;
    End failure = End.NO_TABLE;
    for (int i = 0; signalFrame == null && i < (isGenerated ? 1 : METHODS.length); i++) {
      try {
        Table table = table(i);
        Row row = table == null ? null : table.rowAt(within);
        if (row == Table.SWITCHES_STACK || (row != null && describesDestination(row))) {
          failure = End.STACK_SWITCH;
          break;
        }
        if (row != null) {
          return checked(place, row, METHODS[i]);
        }
      } catch (Malformed damaged) {
        failure = End.BAD_TABLE;
      }
    }
    signalFrame = code().signalFrameAt(place.address());
    if (signalFrame != null) {
      return Site.by(place, signalFrame, "the kernel's signal frame");
    }
    return code().isRoot(place.address(), isReturn)
        ? Site.by(place, Row.OUTERMOST, "the code of a start routine")
        : Site.uncovered(place, failure);
  }

  /**
   * The end of glibc's longjmp and setcontext has a row for where they go, not for their caller.
   */
  private boolean describesDestination(Row row) {
    Location sp = row.rule(architecture.sp());
    return sp != null && sp.base() == Location.Base.REGISTER && !row.returnAddress().inMemory();
  }

  /** Some tables are known to be wrong in prologues and epilogues. There the code has a say. */
  private Site checked(Site.Place place, Row row, Method method) {
    Location fp = row.rule(architecture.fp());
    boolean isSuspect = architecture.hasLr() || (fp != null && fp.expression() != null);
    if (isSuspect && !place.isReturn() && !row.isOutermost() && !row.isSignalFrame()) {
      boolean coversPrologues = method != Method.EXCEPTION_INDEX;
      Row analysed =
          coversPrologues ? code().analyser.epilogueAt(place.address()) : firstReturn(place);
      if (analysed != null && !code().agree(row, analysed, coversPrologues)) {
        return Site.disputed(place, row, method.label());
      }
    }
    return Site.by(place, row, method.label());
  }

  private @Nullable Row firstReturn(Site.Place place) {
    List<Exit> exits = code().analyser.exits(place.address(), false);
    return exits.isEmpty() ? null : exits.getFirst().row();
  }

  private @Nullable Table table(int index) {
    synchronized (opened) {
      if (index == opened.size()) {
        try {
          opened.add(METHODS[index].open(image, architecture));
        } catch (Malformed damaged) {
          opened.add(
              _ -> {
                throw damaged;
              });
        }
      }
      return opened.get(index);
    }
  }
}
