package dev.unspool.linux;

import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** libpfm4, which knows the events of each processor by the names in its vendor's manual. */
@SuppressWarnings("restricted") // it loads the library
public final class Libpfm {
  private static final String LIBRARY = "libpfm.so.4";
  private static final int FOR_PERF_EVENTS = 1;
  private static final int USER_AND_KERNEL = 9;
  private static final int MOST_PMUS = 2048;

  /** Room for any of its structures, and for an attribute behind that. */
  private static final int ATTR_AT = 256;

  private static final int ATTR_SIZE = 128;

  // pfm_pmu_info_t
  private static final int PMU_TYPE_AT = 28;
  private static final int FIRST_EVENT_AT = 36;
  private static final int PMU_FLAGS_AT = 52;
  private static final int CORE = 1;
  private static final int UNCORE = 2;

  // pfm_event_info_t and pfm_event_attr_info_t
  private static final int ATTRIBUTES_AT = 52;
  private static final int ATTRIBUTE_TYPE_AT = 40;
  private static final int UNIT_MASK = 1;

  /** A table of events that fits this machine. */
  public record Table(String name, int firstEvent) {}

  private final SymbolLookup library;

  private Libpfm(SymbolLookup library) {
    this.library = library;
  }

  /** Null where it is not installed. */
  public static @Nullable Libpfm load() {
    try {
      Libpfm pfm = new Libpfm(SymbolLookup.libraryLookup(LIBRARY, Arena.global()));
      return pfm.function("pfm_initialize").call(0, 0, 0, 0) == 0 ? pfm : null;
    } catch (IllegalArgumentException absent) {
      return null;
    }
  }

  private Libc function(String name) {
    return new Libc(library, name);
  }

  /** The {@code perf_event_attr} of an event such as {@code inst_retired.any_p}, or null. */
  public byte @Nullable [] encode(String event) {
    Libc.Block block = cleared();
    block.bytes().putLong(0, block.address() + ATTR_AT).putInt(ATTR_AT + 4, ATTR_SIZE);
    try (NativeString name = new NativeString(event)) {
      Libc encode = function("pfm_get_os_event_encoding");
      if (encode.call(name.address(), USER_AND_KERNEL, FOR_PERF_EVENTS, block.address()) != 0) {
        return null;
      }
    }
    byte[] attr = new byte[ATTR_SIZE];
    block.bytes().get(ATTR_AT, attr);
    return attr;
  }

  public List<Table> tables() {
    List<Table> tables = new ArrayList<>();
    Libc describe = function("pfm_get_pmu_info");
    for (int pmu = 0; pmu < MOST_PMUS; pmu++) {
      Libc.Block info = cleared();
      if (describe.call(pmu, info.address(), 0, 0) == 0
          && (info.bytes().getInt(PMU_FLAGS_AT) & 1) != 0) {
        int type = info.bytes().getInt(PMU_TYPE_AT);
        if (type == CORE || type == UNCORE) {
          tables.add(new Table(nameIn(info), info.bytes().getInt(FIRST_EVENT_AT)));
        }
      }
    }
    return tables;
  }

  /** Each event of a table, with each of its unit masks after a dot. */
  public List<String> events(Table table) {
    List<String> names = new ArrayList<>();
    Libc next = function("pfm_get_event_next");
    Libc describe = function("pfm_get_event_info");
    Libc describeAttribute = function("pfm_get_event_attr_info");
    for (int event = table.firstEvent(); event != -1; event = next.call(event, 0, 0, 0)) {
      Libc.Block info = cleared();
      if (describe.call(event, FOR_PERF_EVENTS, info.address(), 0) != 0) {
        continue;
      }
      String name = nameIn(info);
      int before = names.size();
      for (int i = 0, count = info.bytes().getInt(ATTRIBUTES_AT); i < count; i++) {
        Libc.Block attribute = cleared();
        if (describeAttribute.call(event, i, FOR_PERF_EVENTS, attribute.address()) == 0
            && attribute.bytes().getInt(ATTRIBUTE_TYPE_AT) == UNIT_MASK) {
          names.add(name + "." + nameIn(attribute));
        }
      }
      if (names.size() == before) {
        names.add(name);
      }
    }
    return names;
  }

  /** A structure whose size field is 0 is taken to have the size of the first release. */
  private static Libc.Block cleared() {
    Libc.Block block = Libc.scratch();
    block.bytes().put(0, new byte[ATTR_AT + ATTR_SIZE]);
    return block;
  }

  private static String nameIn(Libc.Block info) {
    return Libc.textAt(info.bytes().getLong(0));
  }
}
