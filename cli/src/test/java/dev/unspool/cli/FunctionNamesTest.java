package dev.unspool.cli;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * One recording of a program that has every kind of function whose symbol alone does not name it.
 */
class FunctionNamesTest {
  private static final String SPIN =
      """
      extern volatile long sink;
      #define FN __attribute__((noinline))
      #define SPIN(k) for (long i = 0; i < 20000000; i++) sink += k
      """;

  @TempDir static Path folder;

  @BeforeAll
  static void record() {
    require("gcc", "g++", "ld.gold", "python3");
    write(
        folder,
        "a.c",
        SPIN + "FN static void helper(void) { SPIN(1); } void in_a(void) { helper(); }");
    write(
        folder,
        "b.c",
        SPIN + "FN static void helper(void) { SPIN(2); } void in_b(void) { helper(); }");
    write(
        folder,
        "bare.c",
        SPIN
            + """
        FN static void one(void) { SPIN(3); }
        FN static void two(void) { SPIN(4); one(); }
        void bare(void) { two(); }
        """);
    write(
        folder,
        "main.cc",
        SPIN
            + """
        volatile long sink;
        extern "C" void in_a(), in_b(), bare();
        inline __attribute__((always_inline)) void step(int) { SPIN(5); }
        inline __attribute__((always_inline)) void step(long) { SPIN(6); }
        FN void parse(int n) { step(n); if (n) parse(n - 1); }
        FN void parse(const char *) { step(0L); parse(1); }
        template <class T> FN void fill() { SPIN(7 + sizeof(T)); }
        FN void idle() { SPIN(9); }
        FN void busy() { SPIN(9); }
        int main(int n, char **) { if (n > 9) idle(); busy(); in_a(); in_b(); bare(); parse(""); fill<char>(); fill<int>(); }
        """);
    sh(
        folder,
        """
        set -e; flags='-O1 -fno-optimize-sibling-calls -ffunction-sections -Wl,--build-id'
        gcc $flags -shared -fPIC -nostdlib -s bare.c -o libbare.so
        gcc $flags -g -c a.c; gcc $flags -c b.c
        g++ $flags -g -fuse-ld=gold -Wl,--icf=all main.cc a.o b.o -L. -lbare -Wl,-rpath,$PWD -o prog
        unspool run -N -e cpu-clock:u ./prog > summary
        """);
  }

  private static List<String> costs(String view, String file) {
    Path script = PROJECT.resolve("cli/src/test/resources/dev/unspool/cli/read-costs.py");
    return sh(folder, "python3 $1 $2 $3", script, view, file).lines().toList();
  }

  /** Lines of a name, self and total, with the shares in percent. */
  private static Map<String, List<Double>> costsIn(String view, String command) {
    sh(folder, command + " > out");
    Map<String, List<Double>> costs = new HashMap<>();
    for (String line : costs(view, "out")) {
      String[] cells = line.split("\t", -1);
      costs.putIfAbsent(cells[0], List.of(Double.valueOf(cells[1]), Double.valueOf(cells[2])));
    }
    return costs;
  }

  private static Map<String, List<Double>> expected() {
    return costsIn("csv", "unspool export --format csv");
  }

  @Test
  void eachFunctionHasANameOfItsOwn() {
    Set<String> names = expected().keySet();
    assertThat(names)
        .contains(
            "helper (a.c)",
            "helper (b.c)",
            "parse(int)",
            "parse(char const*)",
            "step(int)",
            "step(long)",
            "fill<char>",
            "fill<int>",
            "busy | idle",
            "main");
    assertThat(names).filteredOn(name -> name.startsWith("[libbare.so+0x")).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      report;     unspool report -q -g none -s dso,sym
      page;       cat perf.data.html
      page;       unspool flame -o -
      diff;       unspool diff perf.data perf.data --percent-limit 0
      folded;     unspool export --format folded --threads merged
      json;       unspool export --format json
      speedscope; unspool export --format speedscope
      firefox;    unspool export --format firefox
      pprof;      unspool export --format pprof
      csv;        unspool merge perf.data -o m.pb.gz && unspool export --format csv -i m.pb.gz --symfs /proc
      csv;        unspool merge --no-names perf.data -o n.pb.gz && unspool export --format csv -i n.pb.gz
      csv;        unspool archive -o a.zip && unspool export --format csv -i a.zip
      """)
  void everyViewGivesTheSameNameSelfAndTotal(String view, String command) {
    Map<String, List<Double>> expected = expected();
    Map<String, List<Double>> shown = costsIn(view, command);
    // A sample may fall in the loader or in libc, whose names diff shortens and several binaries
    // share.
    expected.values().removeIf(cost -> cost.getLast() < 1);
    expected.keySet().removeIf(name -> name.startsWith("_"));
    assertThat(shown).containsKeys(expected.keySet().toArray(new String[0]));
    expected.forEach((name, cost) -> assertClose(name, shown.get(name), cost, 0.006));
  }

  @Test
  void theSummaryOfRunAgreesToo() {
    Map<String, List<Double>> expected = expected();
    Map<String, List<Double>> shown = costsIn("summary", "cat summary");
    assertThat(shown).hasSize(8);
    assertThat(expected).containsKeys(shown.keySet().toArray(new String[0]));
    shown.forEach((name, cost) -> assertClose(name, cost, expected.get(name), 0.11));
  }

  @Test
  void optionsTakeTheNamesThatViewsShow() {
    String report = "unspool report -q --no-children -g none -s dso,sym --symbols ";
    assertThat(sh(folder, report + "'parse(int),busy'"))
        .contains("parse(int)", "busy | idle")
        .hasLineCount(4);
    assertThat(sh(folder, report + "helper,x")).contains("helper (a.c)", "helper (b.c)");
    assertThat(sh(folder, "unspool export --focus 'helper \\(b'"))
        .contains("in_b;helper (b.c) ")
        .doesNotContain("in_a");
    assertThat(sh(folder, "unspool annotate 'helper (a.c)'")).contains("SPIN(1)");
    assertThat(sh(folder, "unspool annotate '[libbare.so+0x1000]'")).contains("1000  ");
  }

  @Test
  void aStrippedFunctionOfAMergedProfileGetsItsNameWhenTheSymbolsTurnUp() {
    sh(
        folder,
        """
        set -e; unspool merge perf.data -o s.pb.gz; mkdir symbols
        id=$(readelf -n libbare.so | awk '/Build ID/ { print $3 }')
        gcc -O1 -fno-optimize-sibling-calls -ffunction-sections -g -Wl,--build-id=0x$id -shared -fPIC -nostdlib bare.c -o symbols/full
        """);
    assertThat(sh(folder, "unspool export -i s.pb.gz --debug-dir symbols"))
        .contains(";bare;two;one ");
  }

  @Test
  void ocamlIsDemangledAsPerfDoes(@TempDir Path own) {
    require("ocamlopt", "perf");
    write(
        own,
        "shop_cart.ml",
        """
        let[@inline never] first x = x + 1
        let[@inline never] ( ++ ) a b = let r = ref a in for i = 1 to 3000 do r := !r + b lxor i done; !r
        let () = print_int (List.fold_left ( ++ ) 0 (List.init 30000 (fun i -> i)))
        """);
    sh(own, "ocamlopt shop_cart.ml -o cart && perf record --no-bpf-event -N -e cpu-clock:u ./cart");
    String script = " script --dsos cart -F ip,sym | awk '/[+]_|fold_left/ { print $2 }'";
    assertThat(sh(own, "unspool" + script))
        .contains("Shop_cart.++_")
        .isEqualTo(sh(own, "perf" + script));
  }

  private static void assertClose(
      String name, List<Double> shown, List<Double> expected, double rounding) {
    assertThat(shown.getFirst())
        .as("self of %s", name)
        .isCloseTo(expected.getFirst(), within(rounding));
    assertThat(shown.getLast())
        .as("total of %s", name)
        .isCloseTo(expected.getLast(), within(rounding));
  }
}
