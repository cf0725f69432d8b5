package dev.unspool.dwarf.info;

import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@code DW_AT_decl_file}: an entry of a unit's list of source files. */
record FileReference(Unit unit, long number) implements Supplier<String> {
  @Override
  public String get() {
    return Objects.requireNonNullElse(unit.sourceFile(number), "");
  }

  // A record's own equals and hashCode cost start-up time.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FileReference file && unit.equals(file.unit) && number == file.number;
  }

  @Override
  public int hashCode() {
    return 31 * unit.hashCode() + (int) number;
  }
}
