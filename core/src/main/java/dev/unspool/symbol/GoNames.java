package dev.unspool.symbol;

import dev.unspool.base.Malformed;
import dev.unspool.golang.GoFunction;
import dev.unspool.golang.GoTable;
import dev.unspool.stack.SourceFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names and lines from the table that a Go program keeps when it is stripped. */
record GoNames(@Nullable GoTable table) {
  @Nullable Symbol symbol(long address) {
    try {
      GoFunction function = table == null ? null : table.functionAt(address);
      return function == null
          ? null
          : new Symbol(function.name(), function.start(), function.end() - function.start());
    } catch (Malformed damaged) {
      return null;
    }
  }

  List<SourceFrame> source(long address) {
    try {
      GoFunction function = table == null ? null : table.functionAt(address);
      return function == null
          ? List.of()
          : List.of(
              new SourceFrame(
                  function.name(), function.file(address), function.line(address), 0, 0));
    } catch (Malformed damaged) {
      return List.of();
    }
  }
}
