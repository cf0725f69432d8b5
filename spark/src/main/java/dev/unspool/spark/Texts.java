package dev.unspool.spark;

import dev.unspool.base.Text;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.profile.Location;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Encodes each name once for Spark, whose strings keep bytes that are no UTF-8 as ours do. */
final class Texts {
  private final Map<String, UTF8String> known = new HashMap<>();

  @Nullable UTF8String of(@Nullable String text) {
    return text == null
        ? null
        : known.computeIfAbsent(text, fresh -> UTF8String.fromBytes(Text.encode(fresh)));
  }

  @Nullable UTF8String symbol(@Nullable String name) {
    return Location.UNKNOWN.equals(name) ? null : of(name);
  }

  @Nullable UTF8String pathOf(Binary binary) {
    return binary.number() == Binaries.UNKNOWN ? null : of(binary.name());
  }
}
