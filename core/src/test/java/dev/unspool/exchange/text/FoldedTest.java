package dev.unspool.exchange.text;

import static dev.unspool.exchange.text.Texts.folded;
import static dev.unspool.exchange.text.Texts.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.base.Malformed;
import dev.unspool.elf.Binary.Kind;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.Location;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FoldedTest {
  private static final List<String> PIECES =
      List.of(
          ";",
          " ",
          "\t",
          "\n",
          "\r",
          "\0",
          "\\",
          "\\x",
          "3b",
          "12",
          " 1.5",
          "#",
          "_[k]",
          "_[i]",
          "[event ",
          "]",
          "\"",
          "é",
          "名",
          "😀",
          "\udcff",
          "\ufeff",
          "\u00a0",
          "\u0085",
          "\u2003",
          "\033[31m",
          "\u001a",
          "f",
          ": ",
          "1.000000:");

  private static long samples(String text) {
    return read(text).build().health().total().samples();
  }

  @Test
  void anyNameSurvivesARoundTrip() {
    Random random = new Random(7);
    for (int round = 0; round < 2000; round++) {
      AggregateBuilder made = Texts.builder();
      String[] names = new String[1 + random.nextInt(3)];
      int stack = StackTree.EMPTY;
      for (int i = 0; i < names.length; i++) {
        names[i] = "";
        for (int pieces = 1 + random.nextInt(4); pieces > 0; pieces--) {
          names[i] += PIECES.get(random.nextInt(PIECES.size()));
        }
        stack = made.push(stack, made.frame(names[i]));
      }
      made.add(made.labels(made.metric("e", Metric.COUNT), made.anyTask(), -1), stack, 5, 5);
      String text = folded(made);

      AggregateBuilder again = read(text);
      Aggregate back = again.build();
      Profile profile = back.profile();
      assertThat(profile.period(0)).as(text).isEqualTo(5);
      int at = profile.stack(0);
      for (int i = names.length - 1; i >= 0; i--, at = profile.stacks().caller(at)) {
        assertThat(back.names(null, true).of(profile.stacks().frame(at)).function())
            .as(text)
            .isEqualTo(names[i]);
      }
      assertThat(at).isEqualTo(StackTree.EMPTY);
      assertThat(again.warnings()).as(text).isEmpty();
    }
  }

  @Test
  void ordinaryNamesAreNotEscapedAndEqualStacksAreAddedUp() {
    String name = "std::map<int, \"größe\">::at (C:\\src\\a.py:12)";
    assertThat(folded(read("z 1\nmain;" + name + " 2\nmain 4\n  main;" + name + "\t3.0\nnone 0\n")))
        .isEqualTo("main 4\nmain;" + name + " 5\nz 1\n");
  }

  @Test
  void fractionsAreKeptInAUnitOfTheirOwn() {
    AggregateBuilder read = read("a 500\na;b 1200.25\na;c 1.125\na;d 2.5e-05\na;b .5\n");
    assertThat(folded(read)).isEqualTo("a 500\na;b 1200.75\na;c 1.125\na;d 0.000025\n");
    assertThat(read.warnings()).isEmpty();
    assertThat(read.build().sampledMetrics().getFirst().unit()).isEqualTo("millionths");
    assertThat(samples("a 10.001\nb 20.002\nc 70.004\n")).as("no thousands of them").isEqualTo(10);
  }

  @Test
  void eventsStayApart() {
    String text = "[event cpu-clock];main 2000000\n[event page-faults];main;touch 7\n";
    assertThat(
            read(text).build().sampledMetrics().stream()
                .map(event -> event.name() + " " + event.unit()))
        .containsExactly("cpu-clock nanoseconds", "page-faults count");
    assertThat(folded(read(text))).isEqualTo(text);
  }

  @Test
  void theMarksOfOtherToolsTellTheKindOfCode() {
    Aggregate all = read("run_[j];get_[i];at_[i];read_[k] 1\n").build();
    StackTree stacks = all.profile().stacks();
    Location leaf = all.names(null, true).of(all.profile().leaf(0));
    Location host = all.names(null, true).of(stacks.frame(stacks.caller(all.profile().stack(0))));
    assertThat(List.of(leaf.function(), leaf.binary().kind())).containsExactly("read", Kind.KERNEL);
    assertThat(List.of(host.function(), host.binary().kind())).containsExactly("run", Kind.JIT);
    assertThat(host.inlined()).containsExactly("at", "get");
  }

  @Test
  void periodsAreNotTakenForSamples() {
    assertThat(samples("a 1000\nb 3000\n")).isEqualTo(4000);
    assertThat(samples("a 10010010\nb 3003003\n")).isEqualTo(13);
    assertThat(samples("a 1\nb 700001\nc 700300\nd 699000\ne 70000100\n")).isEqualTo(104);
    assertThat(samples("a 1\nb 1\nc 2\nd 90000000\n")).isEqualTo(90_000_004);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a;b 1/a;c|line 2 (\"a;c\") does not end in a weight",
        "a;b 1//Total|line 3 (\"Total\") does not end in a weight",
        "a;b 1,500|line 1 (\"a;b 1,500\") does not end in a weight",
        "a;b 1.200/a 300|line 1 (\"a;b 1.200\") has a point that may set off thousands",
        "a;b 1.200.300|line 1 (\"a;b 1.200.300\") does not end in a weight",
        "a;b -3|line 1 (\"a;b -3\") does not end in a weight",
        "a;b 99999999999999999999|at line 1 the weights add up",
        "a;b 9000000000000000/a 0.5|at line 2 the weights add up to more than 2^63 millionths",
        "a;b 9000000000000000000/a 9000000000000000000|at line 2 the weights add up",
        "a;b 10 12/a;c 3 0|line 1 (\"a;b 10 12\") and all the other stacks end in two numbers"
      })
  void whatIsAmbiguousIsRefusedByItsLine(String lines, String message) {
    assertThatThrownBy(() -> read(lines.replace('/', '\n')))
        .isInstanceOf(Malformed.class)
        .hasMessageContaining(message);
  }

  @Test
  void whatMayBeAMisreadingIsNamed() {
    assertThat(read("Profile of run 3\nmain;f 5\n").warnings())
        .containsExactly(
            "line 1 (\"Profile of run 3\") is taken as a stack; if it is a title, start it with #");
    assertThat(read("my thread 3\nmy thread;f 5\n").warnings()).isEmpty();
    assertThat(read("main;f 5\nmain;g 1 500\n").warnings().getFirst())
        .startsWith("line 2 (\"main;g 1 500\") ends in two numbers");
  }

  @Test
  void aStackMayBeLongerThanThePreviewButNotEndless() {
    String deep = "recurse;".repeat(20_000) + "leaf 1\n";
    assertThat(folded(read(deep))).isEqualTo(deep);
    assertThatThrownBy(() -> read("a;b 1\n" + "x".repeat(17 << 20)))
        .hasMessage("line 2 is over the limit of 16 MiB");
  }

  @Test
  void otherTextIsNotRecognised() {
    for (String text :
        List.of("hello\n", "{\"a\": 1}\n", "int main() {\n  return 0;\n}\n", "\n\n")) {
      assertThat(new FoldedImporter().recognises(text.getBytes(UTF_8))).as(text).isFalse();
      assertThat(new ScriptImporter().recognises(text.getBytes(UTF_8))).as(text).isFalse();
    }
  }
}
