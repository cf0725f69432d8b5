package dev.unspool.view.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.exchange.text.Texts;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SourceFrame;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlignmentTest {
  /** A build id, then stacks such as {@code main;f+g=3}: 3,000 samples in g, inlined into f. */
  private static AggregateBuilder built(String text) {
    List<String> words = List.of(text.split(" +", -1));
    AggregateBuilder made = Texts.builder();
    Profile.Labels labels = made.labels(made.metric("e", "count"), made.anyTask(), -1);
    Binary binary = made.binary("app", new BuildId(words.getFirst()));
    for (String word : words.subList(1, words.size())) {
      String[] parts = word.split("=", -1);
      int stack = StackTree.EMPTY;
      for (String frame : parts[0].split(";", -1)) {
        List<SourceFrame> levels =
            Arrays.stream(frame.split("\\+", -1)).map(SourceFrame.UNKNOWN::called).toList();
        stack = made.push(stack, made.frame(binary, 1, Origin.SAMPLED, levels.reversed()));
      }
      long samples = 1000 * Long.parseLong(parts[1]);
      made.add(labels, stack, samples, samples);
    }
    return made;
  }

  private static RunSet run(AggregateBuilder made) {
    Aggregate aggregate = made.build();
    return new RunSet(aggregate, aggregate.names(null, true), 1);
  }

  private static Comparison compare(AggregateBuilder old, AggregateBuilder now, Scale scale) {
    return new Comparison(
        Alignment.of(run(old), run(now), false, _ -> {}).pairs().getFirst(), scale, 0.5);
  }

  /** Each as its name, then its old and new self and total in thousands. */
  private static List<String> rows(Comparison comparison) {
    return comparison.rows().stream()
        .map(
            row ->
                "%s %.0f %.0f %.0f %.0f"
                    .formatted(
                        row.function(),
                        row.self().before() / 1000,
                        row.self().after() / 1000,
                        row.total().before() / 1000,
                        row.total().after() / 1000))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      aa m;f=1 m;f;g=3   | bb m;f=1 m;f+g=3   | m 0 0 4 4, f 1 1 4 4, g 3 3 3 3
      aa m;f+g+h=3       | bb m+f;g+h=3       | m 0 0 3 3, f 0 0 3 3, g 3 3 3 3, h 0 0 3 3
      aa m;f=1 m;f;g=3   | bb m;f=1 m;f+g=5   | m 0 0 4 6, f 1 1 4 6, g 3 5 3 5
      aa f=1 g=3         | bb f=1 f+g=3       | f 1 1 1 1, g 3 3 3 3
      aa m;g=1 m+g=3     | aa m;g=1 m+g=3     | m 3 3 4 4, g 1 1 4 4
      aa m;f=1 m;f;g=3   | bb m;f=4           | m 0 0 4 4, f 4 4 4 4
      aa m;f=4           | bb m;f=1 m;f;g;h=3 | m 0 0 4 4, f 4 4 4 4
      aa m;f=4           | bb m;f=4 m;f;g=3   | m 0 0 4 7, f 4 4 4 7, g 0 3 0 3
      aa m;f=4           | aa m;f=1 m;f;g=3   | m 0 0 4 4, f 4 1 4 4, g 0 3 0 3
      """)
  void inliningAloneIsNoChange(String old, String now, String expected) {
    assertThat(rows(compare(built(old), built(now), Scale.ABSOLUTE)))
        .containsExactlyInAnyOrder(expected.split(", ", -1));
  }

  @Test
  void interruptsAreLeftOutButNotWhatTheProgramAsksOfTheKernel() {
    String own = "f 1000\nf;asm_exc_page_fault_[k] 1000\nf;do_softirq_[k];net_rx_[k] 1000\n";
    String others =
        "f;asm_sysvec_apic_timer_interrupt_[k];net_rx_[k] 900\nf;el0t_64_irq_[k];x_[k] 900\n";
    assertThat(rows(compare(Texts.read(own), Texts.read(own + others), Scale.ABSOLUTE)))
        .containsExactlyInAnyOrder(
            "f 1 1 3 3", "asm_exc_page_fault 1 1 1 1", "do_softirq 0 0 1 1", "net_rx 1 1 1 1");
  }

  @Test
  void aTracepointKeepsItsInterrupts() {
    String stacks = "[event irq:softirq_entry];f;asm_common_interrupt_[k] 1000\n";
    assertThat(rows(compare(Texts.read(stacks), Texts.read(stacks), Scale.ABSOLUTE)))
        .contains("asm_common_interrupt 1 1 1 1");
  }

  private static AggregateBuilder withUnsampled(int lump) {
    AggregateBuilder made = built("aa f=50 g=50");
    Profile.Labels labels = made.profile().labels(0);
    made.add(labels, made.push(StackTree.EMPTY, made.frame(Binary.NOT_SAMPLED)), 1, lump);
    return made;
  }

  @ParameterizedTest
  @CsvSource({"10000,10000,false", "10000,1,true", "1,1500,false", "1,10000,true"})
  void timeThatWasNotSampledFailsNothingAndBlindsOnlyIfItChangesMuch(
      int old, int now, boolean isBlind) {
    GrowthCheck check =
        new GrowthCheck(compare(withUnsampled(old), withUnsampled(now), Scale.SHARES), 5);
    assertThat(check.hasFailed()).isFalse();
    assertThat(check.isBlind()).isEqualTo(isBlind);
  }

  @Test
  void longNamesAreShortenedAndStayApart() {
    String type = "std::basic_string<char, std::char_traits<char>, std::allocator<char> >";
    List<String> names =
        List.of(
            "std::vector<int>::push_back",
            "std::operator<< <" + type + " >",
            "Map<" + type + ", int>::operator->",
            "sort<" + type + ", 1>",
            "sort<" + type + ", 2>",
            "a".repeat(100) + ".run");
    assertThat(names)
        .map(ShortNames.ofAll(names)::get)
        .containsExactly(
            "std::vector<int>::push_back",
            "std::operator<< <...>",
            "Map<...>::operator->",
            "sort<...> #1",
            "sort<...> #2",
            "..." + "a".repeat(53) + ".run");
  }
}
