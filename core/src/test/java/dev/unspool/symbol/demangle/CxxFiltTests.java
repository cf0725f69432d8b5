package dev.unspool.symbol.demangle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.symbol.demangle.Demangler.Form;
import dev.unspool.testing.Tools;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the demangler to GNU's, on real symbols. */
class CxxFiltTests {
  /** Versions of c++filt differ among themselves on a few rare names. */
  private static final int SYMBOLS_PER_DIFFERENCE = 1000;

  @TempDir Path folder;

  @Test
  void agreesOnTheStandardLibrary() {
    Tools.require("g++", "nm", "c++filt");
    assertAgreement("nm -D \"$(g++ -print-file-name=libstdc++.so)\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"g++", "clang++"})
  void agreesOnUnoptimisedModernCode(String compiler) {
    Tools.require(compiler, "nm", "c++filt");
    Tools.write(folder, "modern.cc", Example.resource("modern.cc"));
    assertAgreement(compiler + " -std=c++20 -O0 -c modern.cc && nm modern.o");
  }

  private void assertAgreement(String listing) {
    List<String> symbols = lines(listing + " | grep -o ' _Z.*' | cut -c2- | tee symbols");
    assertThat(symbols).hasSizeGreaterThan(500);
    assertAgreement(symbols, Form.FULL, lines("c++filt < symbols"));
    assertAgreement(symbols, Form.NAME, lines("c++filt -p -i < symbols"));
    assertThat(symbols).noneMatch(symbol -> Demangler.demangle(symbol, Form.SHORT).equals(symbol));
  }

  private static void assertAgreement(List<String> symbols, Form form, List<String> references) {
    List<String> differences = new ArrayList<>();
    for (int i = 0; i < symbols.size(); i++) {
      String symbol = symbols.get(i);
      String ours = Demangler.demangle(symbol, form);
      boolean referenceGaveUp = references.get(i).equals(symbol);
      if (referenceGaveUp ? ours.equals(symbol) : !ours.equals(references.get(i))) {
        differences.add(symbol + " is " + references.get(i) + ", not " + ours);
      }
    }
    assertThat(differences).hasSizeLessThanOrEqualTo(symbols.size() / SYMBOLS_PER_DIFFERENCE);
  }

  private List<String> lines(String command) {
    return Tools.sh(folder, command).lines().toList();
  }
}
