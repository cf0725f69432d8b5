package dev.unspool.record.event;

import dev.unspool.base.Failure;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.Attr.Field;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source of events, as its folder in sysfs describes it. */
record Pmu(String name, String folder) {
  long type() {
    return Proc.number(folder + "/type", -1);
  }

  /** Whether it is one of a hybrid processor's kinds of core, or the only kind on Arm. */
  boolean listsCores() {
    return !Proc.text(folder + "/cpus").isEmpty();
  }

  boolean isCore() {
    return name.equals("cpu") || listsCores();
  }

  /** The CPUs on which its events are opened, or null for all. */
  @Nullable BitSet cpus() {
    String list = Proc.text(folder + (listsCores() ? "/cpus" : "/cpumask"));
    return list.isEmpty() ? null : Proc.cpus(list);
  }

  List<String> formats() {
    return Proc.names(folder + "/format");
  }

  List<String> aliases() {
    List<String> aliases = new ArrayList<>();
    for (String file : Proc.names(folder + "/events")) {
      if (!file.matches(".*\\.(scale|unit|per-pkg|snapshot)")) {
        aliases.add(file);
      }
    }
    return aliases;
  }

  /** The terms that a name stands for, or null. Case does not matter. */
  @Nullable String alias(String wanted) {
    String file = fileOf(wanted);
    return file == null ? null : Proc.text(file);
  }

  /** That of one of its aliases. */
  CountUnit unitOf(String alias) {
    String scale = Proc.text(fileOf(alias) + ".scale");
    return new CountUnit(
        Proc.text(fileOf(alias) + ".unit"), scale.isEmpty() ? 1 : Double.parseDouble(scale));
  }

  private @Nullable String fileOf(String wanted) {
    for (String alias : aliases()) {
      if (alias.equalsIgnoreCase(wanted)) {
        return folder + "/events/" + alias;
      }
    }
    return null;
  }

  /** Spreads a value over the bits of a format such as {@code config:0-7,32-35}. */
  void applyFormat(String term, long value, EventSpec spec) {
    String format = Proc.text(folder + "/format/" + term);
    int colon = format.indexOf(':');
    Field field =
        switch (format.substring(0, Math.max(0, colon))) {
          case "config" -> Field.CONFIG;
          case "config1" -> Field.CONFIG1;
          case "config2" -> Field.CONFIG2;
          case "config3" -> Field.CONFIG3;
          case "config4" -> Field.CONFIG4;
          default -> throw new Failure("the format '" + format + "' of " + term + " is unknown");
        };
    long mask = Proc.cpus(format.substring(colon + 1)).toLongArray()[0];
    long largest = Long.compress(-1L, mask);
    if (Long.compareUnsigned(value, largest) > 0) {
      throw new Failure(term + " can be 0x" + Long.toHexString(largest) + " at most");
    }
    long word = (spec.attr.get(field) & ~mask) | Long.expand(value, mask);
    if (word != spec.attr.get(field)) { // config3 would lengthen the attribute even as a 0
      spec.set(field, word);
    }
  }
}
