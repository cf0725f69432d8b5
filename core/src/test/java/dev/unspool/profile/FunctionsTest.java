package dev.unspool.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.elf.BuildId;
import dev.unspool.exchange.text.Texts;
import dev.unspool.stack.Definition;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.demangle.Demangler;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class FunctionsTest {
  private final AggregateBuilder made = Texts.builder();
  private final Functions functions = made.build().names(Demangler.Form.NAME, true).functions();
  private long address;

  /** A frame in a build of one program. */
  private int frame(String build, SourceFrame... levels) {
    return made.frame(
        made.binary("/bin/app", new BuildId(build)), ++address, Origin.SAMPLED, List.of(levels));
  }

  private static SourceFrame external(String symbol) {
    return new SourceFrame(symbol, null, 0, 0, 0, Definition.EXTERNAL);
  }

  private static SourceFrame local(String symbol, String file, int line) {
    return new SourceFrame(symbol, null, 0, 0, line, new Definition(file, 0));
  }

  private static SourceFrame at(@Nullable String symbol, long start) {
    return new SourceFrame(symbol, null, 0, 0, 0, new Definition("", start));
  }

  private List<String> names(SourceFrame... physical) {
    List<Integer> frames = Stream.of(physical).map(level -> frame("aa", level)).toList();
    return frames.stream().map(frame -> functions.name(functions.physical(frame))).toList();
  }

  @Test
  void overloadsGetTheirParameters() {
    assertThat(names(external("_Z5parsei"), external("_Z5parsePKc"), external("_Z4emiti")))
        .containsExactly("parse(int)", "parse(char const*)", "emit");
  }

  @Test
  void variantsAndPartsOfAFunctionAreThatFunction() {
    assertThat(
            names(
                external("_ZN1AC1Ev"),
                external("_ZN1AC2Ev"),
                external("_Z1fv"),
                at("_Z1fv.cold", 8)))
        .containsExactly("A::A", "A::A", "f", "f");
  }

  @Test
  void staticFunctionsGetAsLittleAsTellsThemApart() {
    assertThat(
            names(
                local("a", "/s/x.c", 1),
                local("a", "/s/y.c", 1),
                external("a"),
                local("b", "/s/x.c", 1),
                local("b", "/s/x.c", 2),
                local("c", "/s/x.c", 1),
                local("c", "/t/x.c", 1),
                local("d", "/s/x.h", 1),
                local("d", "/s/t/.././x.h", 1),
                at("e", 16),
                at("e", 32),
                at(null, 48)))
        .containsExactly(
            "a (x.c)",
            "a (y.c)",
            "a",
            "b (x.c:1)",
            "b (x.c:2)",
            "c (/s/x.c:1)",
            "c (/t/x.c:1)",
            "d",
            "d",
            "e (0x10)",
            "e (0x20)",
            "[app+0x30]");
  }

  @Test
  void anInlinedCopyWithoutALinkageNameIsKnownByItsLine() {
    int host = frame("aa", local("parse", "x.cc", 4), external("main"));
    assertThat(names(local("_ZL5parsei", "x.cc", 3), local("_ZL5parsed", "x.cc", 4)))
        .containsExactly("parse(int)", "parse(double)");
    assertThat(functions.name(functions.of(host)[1])).isEqualTo("parse(double)");
  }

  @Test
  void buildsShareAFunctionThoughItHasMoved() {
    int x = frame("aa", local("f", "/1/x.c", 1));
    int y = frame("aa", local("f", "/1/y.c", 1));
    assertThat(functions.of(frame("bb", local("f", "/2/y.c", 7)))).isEqualTo(functions.of(y));
    assertThat(functions.of(frame("bb", local("f", "/2/x.c", 7)))).isEqualTo(functions.of(x));
    assertThat(functions.size()).isEqualTo(2);
  }

  @Test
  void aProfileThatKeptNoDefinitionSplitsNoFunction() {
    assertThat(names(SourceFrame.UNKNOWN.called("f"), local("f", "x.c", 1)))
        .containsExactly("f", "f");
  }

  @Test
  void rustsInstancesAreToldByTheirHashes() {
    assertThat(
            names(
                external("_ZN1a1f17h0123456789abcdefE"),
                external("_ZN1a1f17hfedcba9876543210E.llvm.7")))
        .containsExactly("a::f (h01234567)", "a::f (hfedcba98)");
  }

  @Test
  void aNameGrowsWithTheProfileAndTheNumberStays() {
    int first = functions.physical(frame("aa", external("_Z1fi")));
    assertThat(functions.name(first)).isEqualTo("f");
    assertThat(names(external("_Z1fd"))).containsExactly("f(double)");
    assertThat(functions.name(first)).isEqualTo("f(int)");
  }

  @Test
  void briefNamesStayApart() {
    String type = "70" + "x".repeat(70);
    List<Integer> frames =
        Stream.of(
                "_Z1fIiEvv",
                "_Z1gIiEvv",
                "_Z1gIdEvv",
                "_Z1hI" + type + "iEvv",
                "_Z1hI" + type + "dEvv")
            .map(symbol -> frame("aa", external(symbol)))
            .toList();
    assertThat(frames)
        .extracting(frame -> functions.briefName(functions.physical(frame)))
        .containsExactly("f", "g<int>", "g<double>", "h #2", "h #1");
  }

  @Test
  void selfAndTotalAreThoseOfCountingEachStack() {
    Profile.Labels labels = made.labels(made.metric("e", "count"), made.anyTask(), -1);
    Random random = new Random(3);
    Map<String, Long> self = new HashMap<>();
    Map<String, Long> total = new HashMap<>();
    for (long period = 1; period < 500; period++) {
      List<String> calls = random.ints(1 + random.nextInt(9), 0, 6).mapToObj(n -> "f" + n).toList();
      int stack = StackTree.EMPTY;
      for (String call : calls) {
        stack = made.push(stack, frame("aa", external(call)));
      }
      made.add(labels, stack, 1, period);
      self.merge(calls.getLast(), period, Long::sum);
      for (String call : Set.copyOf(calls)) {
        total.merge(call, period, Long::sum);
      }
    }
    Costs costs =
        CallTree.of(made.profile(), made.profile().rowsOf(labels.metric()), functions, key -> key)
            .sum();
    assertThat(costs.keys()).hasSize(6);
    for (int function : costs.keys()) {
      assertThat(costs.self(function).period()).isEqualTo(self.get(functions.name(function)));
      assertThat(costs.total(function).period()).isEqualTo(total.get(functions.name(function)));
    }
  }
}
