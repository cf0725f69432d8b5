package dev.unspool.unwind;

import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Extent;
import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.SignalFrame;
import dev.unspool.stack.End;
import dev.unspool.unwind.flow.Analyser;
import dev.unspool.unwind.flow.Landmarks;
import dev.unspool.unwind.table.TableKind;
import dev.unspool.unwind.table.UnwindTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the row for each address of one binary, and remembers. Threads share it. */
final class ImageTables {
  private static final TableKind[] METHODS = TableKind.values();
  private static final long NO_RULE = -1;

  private final Image image;
  private final Architecture architecture;
  private final List<@Nullable UnwindTable> opened = new ArrayList<>();
  private final Analyser analyser;

  /** Null for code from a jitdump, which has an .eh_frame or no table. */
  private final @Nullable ImageCode code;

  // Most addresses only ever need their packed rule, so their sites are not kept.
  private final LongLongHashMap rules = new LongLongHashMap();
  private final LongObjectHashMap<Site> sites = new LongObjectHashMap<>();

  ImageTables(Image image, Architecture architecture, Site.Kind kind) {
    this.image = image;
    this.architecture = architecture;
    code = kind == Site.Kind.COMPILED ? new ImageCode(image.file(), architecture, this) : null;
    analyser =
        code != null
            ? code.analyser
            : new Analyser(architecture, image.file().code(), Landmarks.NONE);
  }

  long rule(long fileOffset, boolean isReturn) {
    long key = key(fileOffset, isReturn);
    long rule;
    synchronized (rules) {
      rule = rules.getOrDefault(key, NO_RULE);
    }
    if (rule == NO_RULE) {
      Site site = find(fileOffset, isReturn);
      boolean needsChecks = (isReturn && !site.canBeReturnedTo()) || site.mayInstallContext();
      rule = needsChecks ? Rule.GENERAL : Rule.of(site.row(), architecture);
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

  @Nullable ImageCode code() {
    return code;
  }

  /** How far an instruction lies from the start of its function, or 0 if that is unknown. */
  long offsetInFunction(long fileOffset) {
    long address = image.file().addressOf(fileOffset);
    Extent function = code == null ? null : code.functionAt(address);
    return function == null ? 0 : address - function.start();
  }

  /** The function, or part of one, that call frame information has at a virtual address. */
  @Nullable Extent extentAt(long address) {
    for (TableKind method : METHODS) {
      try {
        UnwindTable table = method.tellsExtents() ? table(method) : null;
        Extent extent = table == null ? null : table.extentAt(address);
        if (extent != null) {
          return extent;
        }
      } catch (Malformed damaged) {
        // The next table may know.
      }
    }
    return null;
  }

  /** Whether a table says that the stack is at this address as a call leaves it. */
  boolean isFramelessAt(long address) {
    for (TableKind method : METHODS) {
      Row row = rowAt(method, address);
      if (row != null) {
        return TableFaults.isFrameless(row, architecture);
      }
    }
    return false;
  }

  private @Nullable Row rowAt(TableKind method, long address) {
    try {
      UnwindTable table = table(method);
      return table == null ? null : table.rowAt(address);
    } catch (Malformed damaged) {
      return null;
    }
  }

  private static long key(long fileOffset, boolean isReturn) {
    return 2 * fileOffset + (isReturn ? 1 : 0);
  }

  private Site find(long fileOffset, boolean isReturn) {
    long back = fileOffset - Analyser.within(architecture, fileOffset, isReturn);
    long within = image.file().addressOf(fileOffset - back);
    if (within == ElfFile.NO_ADDRESS) {
      return code == null ? Site.UNREAD_GENERATED : Site.NO_CODE;
    }
    Site.Place place = new Site.Place(analyser, code, within + back, isReturn);
    // A trampoline's synchronous table, if any, lacks the interrupted pc or does not mark it so.
    Site trampoline = architecture.hasSynchronousTables() ? signalTrampoline(place) : null;
    End failure = End.NO_TABLE;
    for (int i = 0; trampoline == null && i < (code == null ? 1 : METHODS.length); i++) {
      try {
        UnwindTable table = table(METHODS[i]);
        Row row = table == null ? null : table.rowAt(within);
        if (row == UnwindTable.SWITCHES_STACK || (row != null && describesDestination(row))) {
          failure = End.STACK_SWITCH;
          break;
        } else if (table != null && row != null) {
          return checked(place, row, table, METHODS[i]);
        }
      } catch (Malformed damaged) {
        failure = End.BAD_TABLE;
      }
    }
    trampoline = signalTrampoline(place);
    if (trampoline != null) {
      return trampoline;
    }
    return code != null && code.isRoot(place.address(), isReturn)
        ? Site.at(place, Row.OUTERMOST, "the code of a start routine", failure)
        : Site.at(place, null, "no table", failure);
  }

  private @Nullable Site signalTrampoline(Site.Place place) {
    SignalFrame frame = analyser.decoder().signalFrameAt(place.address());
    Row row = frame == null ? null : Conventions.signalFrame(frame, architecture);
    return row == null ? null : Site.at(place, row, "the kernel's signal frame", End.BAD_TABLE);
  }

  /**
   * The end of glibc's longjmp and setcontext has a row for where they go, not for their caller.
   */
  private boolean describesDestination(Row row) {
    RegisterRule sp = row.rule(architecture.sp());
    return sp != null && sp.base() == RegisterRule.Base.REGISTER && !row.returnAddress().inMemory();
  }

  private Site checked(Site.Place place, Row row, UnwindTable table, TableKind method) {
    End failure =
        code == null
            ? null
            : new TableFaults(code, architecture).dispute(place, row, table, method);
    return failure == null
        ? Site.at(place, row, method.label(), End.BAD_TABLE)
        : Site.at(place, null, method.label() + ", which the code disputes", failure);
  }

  /** What {@code .ARM.exidx} says of a call. */
  @Nullable Row exceptionRowAt(long address) {
    return rowAt(TableKind.EXCEPTION_INDEX, address);
  }

  private @Nullable UnwindTable table(TableKind method) {
    synchronized (opened) {
      while (opened.size() <= method.ordinal()) {
        try {
          opened.add(METHODS[opened.size()].open(image, architecture));
        } catch (Malformed damaged) {
          opened.add(
              _ -> {
                throw damaged;
              });
        }
      }
      return opened.get(method.ordinal());
    }
  }
}
