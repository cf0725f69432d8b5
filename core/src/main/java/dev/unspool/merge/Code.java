package dev.unspool.merge;

import static java.util.Comparator.comparing;
import static java.util.Comparator.nullsFirst;

import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A binary as a whole fleet knows it: by its build id, or else by its name. */
final class Code {
  static final Comparator<Code> ORDER =
      comparing((Code code) -> code.name)
          .thenComparing(code -> code.kind)
          .thenComparing(code -> code.buildId, nullsFirst(comparing(BuildId::hex)));

  final int number;
  final Binary.Kind kind;
  final @Nullable BuildId buildId;

  /** The first in alphabetical order, of all that this build has had. */
  String name;

  Code(int number, Binary.Kind kind, @Nullable BuildId buildId, String name) {
    this.number = number;
    this.kind = kind;
    this.buildId = buildId;
    this.name = name;
  }

  void alsoCalled(String other) {
    name = other.compareTo(name) < 0 ? other : name;
  }
}
