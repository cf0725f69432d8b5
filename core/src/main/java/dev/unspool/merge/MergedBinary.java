package dev.unspool.merge;

import static java.util.Comparator.comparing;
import static java.util.Comparator.nullsFirst;

import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.Fingerprint;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A binary as a whole fleet knows it: by its build id and layout, or else by its name. */
final class MergedBinary {
  static final Comparator<MergedBinary> ORDER =
      comparing((MergedBinary code) -> code.name)
          .thenComparing(code -> code.kind)
          .thenComparing(code -> code.buildId, nullsFirst(comparing(BuildId::hex)))
          .thenComparingLong(code -> code.layout);

  final int number;
  final Binary.Kind kind;
  final @Nullable BuildId buildId;

  /** The {@link Fingerprint} of a file with a build id, where that is known. */
  final long layout;

  /** The first in alphabetical order, of all that this build has had. */
  String name;

  MergedBinary(int number, Binary.Kind kind, @Nullable BuildId buildId, long layout, String name) {
    this.layout = layout;
    this.number = number;
    this.kind = kind;
    this.buildId = buildId;
    this.name = name;
  }

  void alsoCalled(String other) {
    name = other.compareTo(name) < 0 ? other : name;
  }
}
