package dev.unspool.view.annotate;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.elf.Binary;
import dev.unspool.profile.Functions;
import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.Symbol;
import dev.unspool.symbol.demangle.Demangler;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function that has samples in it or under it: a symbol, or else all copies of an inlined one.
 */
final class AnnotatedFunction {
  /** What other views call it. */
  final String shownName;

  /** Its number in {@link Functions}. */
  final int number;

  final Binary binary;
  final String mangled;
  final @Nullable Symbol symbol;
  final IntArrayList frames = new IntArrayList();

  AnnotatedFunction(
      int number, String shownName, Binary binary, String mangled, @Nullable Symbol symbol) {
    this.number = number;
    this.shownName = shownName;
    this.binary = binary;
    this.mangled = mangled;
    this.symbol = symbol;
  }

  boolean isOfLanguage() {
    return binary.kind() == Binary.Kind.LANGUAGE;
  }

  /** With its parameters, which tell overloads apart. */
  String name() {
    return Demangler.demangle(mangled, Demangler.Form.FULL);
  }

  /** Its own level of an inline chain, whose line is the call site of whatever lies within. */
  @Nullable SourceFrame levelIn(List<SourceFrame> chain) {
    for (SourceFrame level : chain.reversed()) {
      if (symbol != null || mangled.equals(level.function())) {
        return level.file() == null || level.line() <= 0 ? null : level;
      }
    }
    return null;
  }
}
