package dev.unspool.view.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.elf.BuildId;
import dev.unspool.exchange.text.Texts;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.Definition;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.demangle.Demangler;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatchingTest {
  /**
   * A build id, then functions: symbols, {@code symbol:file} for static ones, or the starts of
   * stripped ones.
   */
  private static Aggregate profile(String text) {
    List<String> words = List.of(text.split(" +", -1));
    AggregateBuilder made = Texts.builder();
    Profile.Labels labels = made.labels(made.metric("e", "count"), made.anyTask(), -1);
    for (String word : words.subList(1, words.size())) {
      String[] parts = word.split(":", -1);
      SourceFrame level =
          word.startsWith("0x")
              ? SourceFrame.UNKNOWN.definedAt(new Definition("", Long.decode(word)))
              : SourceFrame.UNKNOWN
                  .called(parts[0])
                  .definedAt(new Definition(parts.length > 1 ? parts[1] : "", 0));
      int frame =
          made.frame(
              made.binary("app", new BuildId(words.getFirst())), 1, Origin.SAMPLED, List.of(level));
      made.add(labels, made.push(StackTree.EMPTY, frame), 1, 1);
    }
    return made.build();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      aa _Z1fi _Z1fd   | bb _Z1fi _Z1fd    | f(double) 1 1, f(int) 1 1
      aa _Z1fi         | bb _Z1fd _Z1fi    | f(double) 0 1, f(int) 1 1
      aa _Z1fi         | bb _Z1fib         | f 1 1
      aa _Z1fi         | aa _Z1fd          | f(double) 0 1, f(int) 1 0
      aa f:x.c f:y.c   | bb f:y.c          | f (x.c) 1 0, f (y.c) 1 1
      aa f f.cold:x.c  | bb f.isra.0:x.c   | f 2 1
      aa 0x10 0x20     | aa 0x20 0x30      | [app+0x10] 1 0, [app+0x20] 1 1, [app+0x30] 0 1
      aa 0x10 0x20     | bb 0x20 0x30      | [app] 2 2
      aa f             | bb f(int) f(long) | f 1 2
      aa _ZN1aL1fEl:x  | bb f:x            | a::f 1 1
      aa _ZN1aL1fEl:x  | bb f:y            | a::f 1 0, f 0 1
      aa _ZN1aL1fEl:x  | aa f:x            | a::f 1 0, f 0 1
      """)
  void pairsWhatIsKnownToBeTheSame(String older, String newer, String rows) {
    Aggregate before = profile(older);
    Aggregate after = profile(newer);
    Matching matching =
        new Matching(
            before.names(Demangler.Form.NAME, true), after.names(Demangler.Form.NAME, true));
    Pairing.Pair pair =
        new Pairing.Pair(matching.before(before).getFirst(), matching.after(after).getFirst());
    assertThat(new Comparison(pair, Scale.ABSOLUTE, 0).rows())
        .extracting(
            row ->
                row.function() + " " + (int) row.self().before() + " " + (int) row.self().after())
        .containsExactlyInAnyOrder(rows.split(", ", -1));
  }
}
