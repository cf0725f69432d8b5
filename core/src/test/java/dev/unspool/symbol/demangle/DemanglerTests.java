package dev.unspool.symbol.demangle;

import static dev.unspool.symbol.demangle.Demangler.demangle;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.symbol.demangle.Demangler.Form;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DemanglerTests {
  static List<Example> examples() {
    return Example.all();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
    camlStdlib__List__map_236; Stdlib.List.map_236
    camlShop__$2b$2b_81;       Shop.++_81
    camlShop.total$27_276;     Shop.total'_276
    camlShop.caf$c3$a9_1;      Shop.café_1
    camlShop.odd$2;            Shop.odd$2
    caml_apply2;               caml_apply2
    caml;                      caml
    _Z1fi | _Z1fd | g;         f | g
    a | a;                     a | a
    """)
  void demanglesOcamlAndEachNameOfFoldedCode(String symbol, String name) {
    assertThat(demangle(symbol, Form.NAME)).isEqualTo(name);
  }

  @ParameterizedTest
  @MethodSource("examples")
  void printsEachForm(Example example) {
    assertThat(demangle(example.symbol(), Form.FULL)).isEqualTo(example.full());
    assertThat(demangle(example.symbol(), Form.NAME)).isEqualTo(example.name());
    assertThat(demangle(example.symbol(), Form.SHORT)).isEqualTo(example.brief());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "main",
        "i",
        "_start",
        "memcpy@@GLIBC_2.14",
        "_GLOBAL__sub_I_main",
        "_ZGVbN2v_sin",
        "_Z",
        "_Z@plt",
        "_Z9short",
        "_Z99999999999999999999f",
        "_ZN1a1b",
        "_ZNS5_1fEv",
        "_ZN1AcvT_Ev",
        "_R",
        "_Read",
        "_RNvC1a",
        "_RNvC1a1bjunk",
        "_RNvB9_1a",
        "_RNvC1au3a_9",
        "_RINvC1a1bRL0_hE",
        "_RINvC1a1bKcd800_E",
        "_RINvC1a1bKb2_E"
      })
  void leavesAloneWhatIsNotAName(String symbol) {
    for (Form form : Form.values()) {
      assertThat(demangle(symbol, form)).isEqualTo(symbol);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"_Z1fP", "_Z1fS0_", "_Z1fT_", "_Z1fv.", "_Z1fvE"})
  void onlyTheFullFormReadsTheSignature(String symbol) {
    assertThat(demangle(symbol, Form.FULL)).isEqualTo(symbol);
    assertThat(demangle(symbol, Form.NAME)).isEqualTo("f");
  }
}
