package dev.unspool.symbol.demangle;

import static dev.unspool.symbol.demangle.Demangler.demangle;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.unspool.symbol.demangle.Demangler.Form;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostileSymbolTests {
  private static final int HALF_THE_USUAL_STACK = 512 << 10;
  private static final String ALPHABET =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  private static final String ODD_CHARACTERS = "___$.@#\0\u00e9\udc80\ud800";

  @Test
  void survivesMutations() {
    List<String> symbols = Example.all().stream().map(Example::symbol).toList();
    Random random = new Random(1);
    for (int i = 0; i < 30_000; i++) {
      String mutant = mutate(symbols, random);
      for (Form form : Form.values()) {
        assertThatCode(() -> demangle(mutant, form)).as(mutant).doesNotThrowAnyException();
      }
    }
  }

  private static String mutate(List<String> symbols, Random random) {
    String characters = ALPHABET + ODD_CHARACTERS;
    StringBuilder symbol = new StringBuilder(symbols.get(random.nextInt(symbols.size())));
    for (int edits = 1 + random.nextInt(3); edits > 0 && symbol.length() > 2; edits--) {
      int at = random.nextInt(2, symbol.length());
      String other = symbols.get(random.nextInt(symbols.size()));
      int from = random.nextInt(other.length());
      switch (random.nextInt(4)) {
        case 0 -> symbol.setCharAt(at, characters.charAt(random.nextInt(characters.length())));
        case 1 -> symbol.deleteCharAt(at);
        case 2 -> symbol.insert(at, other, from, random.nextInt(from, other.length()) + 1);
        default -> symbol.setLength(at);
      }
    }
    return symbol.toString();
  }

  @ParameterizedTest
  @CsvSource({
    "_Z1f, P, i, '', ''",
    "_Z1f, 1AI, i, E, ''",
    "_Z1f, PF, v, vE, ''",
    "_Z1fI, J, i, E, Evv",
    "_Z1fIX, ng, Li1E, '', EEvv",
    "_Z1fI, Tp, Tyi, '', Evv",
    "_Z, Z, 1fv, E1x, ''",
    "_Z, Thn8_, 1fv, '', ''",
    "_ZN, 1a, E, '', ''",
    "_Z1f, B1a, v, '', ''",
    "_Z1fv, .a, '', '', ''",
    "_R, Nv, C1a, 1b, ''",
    "_RINvC1a1b, R, h, '', E",
    "_RINvC1a1bK, R, h1_, '', E"
  })
  void refusesDeepNesting(String start, String open, String core, String close, String end)
      throws Exception {
    String shallow = start + open.repeat(50) + core + close.repeat(50) + end;
    String deep = start + open.repeat(50_000) + core + close.repeat(50_000) + end;
    assertThat(onSmallStack(shallow)).isNotEqualTo(shallow);
    assertThat(onSmallStack(deep)).isSameAs(deep);
  }

  @Test
  void refusesDepthThatComesFromSubstitutions() throws Exception {
    StringBuilder symbol = new StringBuilder("_Z1f1A");
    for (int i = 0; i < 50_000; i++) {
      symbol.append("Z1gvE").append(substitution(i));
    }
    String deep = symbol + "N" + substitution(50_000) + "C1E";
    assertThat(onSmallStack(deep)).isSameAs(deep);
  }

  @Test
  void refusesCycles() throws Exception {
    for (String symbol : List.of("_ZN1AcvT_IS1_EEv", "_Z1fIT_EvT_", "_RNvB_1a")) {
      assertThat(onSmallStack(symbol)).isSameAs(symbol);
    }
  }

  @Test
  void refusesExponentialCxx() {
    assertThat(demangle(doublingCxx(2), Form.NAME))
        .isEqualTo("f<A, B<A, A>, B<B<A, A>, B<A, A> > >");
    String huge = doublingCxx(60);
    assertThat(demangle(huge, Form.FULL)).isSameAs(huge);
    assertThat(demangle(huge, Form.NAME)).isSameAs(huge);
    assertThat(demangle(huge, Form.SHORT)).isEqualTo("f");
  }

  /** Each template argument holds the one before it twice. */
  private static String doublingCxx(int levels) {
    StringBuilder symbol = new StringBuilder("_Z1fI1A");
    for (int i = 0; i < levels; i++) {
      symbol.append("1BI").append(substitution(1 + 2 * i).repeat(2)).append('E');
    }
    return symbol + "Evv";
  }

  @Test
  void refusesExponentialRust() {
    assertThat(demangle(doublingRust(2), Form.FULL))
        .isEqualTo("a::f::<u8, (u8, u8), ((u8, u8), (u8, u8))>");
    String huge = doublingRust(60);
    assertThat(demangle(huge, Form.FULL)).isSameAs(huge);
    assertThat(demangle(huge, Form.SHORT)).isEqualTo("a::f");
  }

  private static String doublingRust(int levels) {
    StringBuilder symbol = new StringBuilder("INvC1a1fh");
    int previous = symbol.length() - 1;
    for (int i = 0; i < levels; i++) {
      int number = previous - 1;
      String reference = "B" + ALPHABET.charAt(number / 62) + ALPHABET.charAt(number % 62) + "_";
      previous = symbol.length();
      symbol.append('T').append(reference.repeat(2)).append('E');
    }
    return "_R" + symbol + "E";
  }

  @Test
  void refusesEndlessLifetimes() {
    String symbol = "_RINvC1a1fFGzzzzzzzzzz_EuE";
    for (Form form : Form.values()) {
      assertThat(demangle(symbol, form)).isSameAs(symbol);
    }
  }

  private static String substitution(int index) {
    return index == 0 ? "S_" : "S" + Integer.toString(index - 1, 36).toUpperCase(Locale.ROOT) + "_";
  }

  private static String onSmallStack(String symbol) throws Exception {
    FutureTask<String> task = new FutureTask<>(() -> demangle(symbol, Form.FULL));
    Thread.ofPlatform().stackSize(HALF_THE_USUAL_STACK).start(task);
    return task.get();
  }
}
