package dev.unspool.exchange.text;

import static dev.unspool.exchange.text.Texts.folded;
import static dev.unspool.exchange.text.Texts.read;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.profile.AggregateBuilder;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Text as people save it reads like the clean file. */
class SavedTextTest {
  private static final String EXPECTED = "app 7/7;größe😀 30\napp 7/7;main 4\n";

  static final List<String> TEXTS =
      List.of(
          EXPECTED,
          """
          app     7  1.000000:         30 cycles:
          \t            1234 größe😀+0x4 (/bin/app)

          app     7  1.000001:          4 cycles:
          \t            2345 main+0x4 (/bin/app)

          """,
          """
                       app     7  1.000000:         30 cycles:              1234 größe😀+0x4 (/bin/app)
                       app     7  1.000001:          4 cycles:              2345 main+0x4 (/bin/app)
          """);

  @ParameterizedTest
  @FieldSource("TEXTS")
  void inSilence(String clean) {
    List<AggregateBuilder> readings =
        List.of(
            read(clean),
            read(clean.replace("\n", "\r\n")),
            read(clean.replace("\n", "\r")),
            read(clean.replace("\n", "\r\r\n")),
            read(clean.replace("\n", " \t\n")),
            read(clean.replace("\n\n", "\n")),
            read("\n\n" + clean.replace("\n", "\n  \n")),
            read(clean.stripTrailing()),
            read(clean + "\u001a"),
            read("\ufeff" + clean),
            read("# a comment 1\n" + clean),
            read(clean.replace("\t", "    ")),
            read(clean.replaceAll("(?m)^[ \t]+", "").replaceAll(" +", " ")),
            read(clean.replaceAll("(?m)^[ \t]+", "")),
            read(clean.replaceAll("(?m)^", "    ")),
            read(clean.contains("cycles") ? clean.replaceAll(" +", "\t") : clean),
            read(clean.replace(' ', '\u00a0')),
            read(clean.replace("main", "\033[1;32mmain\033[m")),
            read(("\ufeff" + clean.replace("\n", "\r\n")).getBytes(UTF_16LE)),
            read(("\ufeff" + clean).getBytes(UTF_16BE)));
    for (int i = 0; i < readings.size(); i++) {
      assertThat(folded(readings.get(i))).as("variant %d", i).isEqualTo(EXPECTED);
      assertThat(readings.get(i).warnings()).as("variant %d", i).isEmpty();
    }
  }

  @ParameterizedTest
  @FieldSource("TEXTS")
  void withAWordAboutATitle(String clean) {
    for (String title : List.of("Profile of the server", "Run 3: after the fix", "$ cat stacks")) {
      AggregateBuilder reading = read(title + "\n\n" + clean);
      assertThat(folded(reading)).isEqualTo(EXPECTED);
      assertThat(reading.warnings()).singleElement().asString().startsWith("line 1 (\"" + title);
    }
  }

  @ParameterizedTest
  @FieldSource("TEXTS")
  void butANulIsRefused(String clean) {
    assertThatThrownBy(() -> read(clean.replaceFirst("\n", "\n\0")))
        .hasMessageStartingWith("line 2 holds a NUL");
  }
}
