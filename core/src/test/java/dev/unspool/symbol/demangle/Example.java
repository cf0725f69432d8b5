package dev.unspool.symbol.demangle;

import dev.unspool.base.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A symbol and its three forms, from the tables among the resources. */
record Example(String symbol, String full, String name, String brief) {
  static List<Example> all() {
    return Stream.of("cxx-names.txt", "rust-names.txt")
        .flatMap(table -> Arrays.stream(resource(table).split("\n\n")))
        .filter(entry -> !entry.startsWith("#"))
        .map(entry -> entry.lines().toList())
        .map(lines -> new Example(lines.get(0), lines.get(1), lines.get(2), lines.get(3)))
        .toList();
  }

  static String resource(String name) {
    try (InputStream in = Example.class.getResourceAsStream(name)) {
      return Text.decode(in.readAllBytes());
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }
}
