package dev.unspool.record.event;

import dev.unspool.base.Cursor;
import dev.unspool.linux.Libpfm;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Events by their vendors' names, such as {@code mem_load_retired.l3_miss}, through libpfm4. */
final class VendorEvents {
  private static final List<Field> CODES =
      List.of(Field.TYPE, Field.CONFIG, Field.CONFIG1, Field.CONFIG2);

  private final @Nullable Libpfm library = Libpfm.load();

  boolean isInstalled() {
    return library != null;
  }

  /**
   * The attributes that a name has, one for each PMU with such an event: each kind of core, or each
   * unit of the uncore. A name that starts with {@code TABLE::} has one at most.
   */
  List<Attr> encodings(String name) {
    if (library == null) {
      return List.of();
    }
    Map<Long, Attr> byType = new LinkedHashMap<>();
    for (Libpfm.Table table : library.tables()) {
      boolean isNamed =
          name.regionMatches(true, 0, table.name() + "::", 0, table.name().length() + 2);
      byte[] bytes =
          isNamed
              ? library.encode(name)
              : name.contains("::") ? null : library.encode(table.name() + "::" + name);
      if (bytes != null) {
        Attr attr = Attr.read(new Cursor(ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder())));
        byType.putIfAbsent(attr.get(Field.TYPE), attr);
      }
    }
    return List.copyOf(byType.values());
  }

  /**
   * Takes over what says which event it is. Its levels and precision are our modifiers' business.
   */
  static void select(Attr encoding, EventSpec spec) {
    for (Field field : CODES) {
      spec.set(field, encoding.get(field));
    }
  }

  /** In lower case, as perf has them. */
  List<String> names() {
    Set<String> names = new TreeSet<>();
    if (library != null) {
      for (Libpfm.Table table : library.tables()) {
        for (String name : library.events(table)) {
          names.add(name.toLowerCase(Locale.ROOT));
        }
      }
    }
    return List.copyOf(names);
  }
}
