package dev.unspool.cli;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Holds report to the text in golden files, which are named after their input and options. With
 * {@code -Dgolden=write} it writes them instead; read the difference before you commit it.
 */
class ReportGoldenTest {
  private static final Path RESOURCES = PROJECT.resolve("cli/src/test/resources/dev/unspool/cli");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          report/shop.txt | --stdio
          report/shop.txt | --no-children -n
          report/shop.txt | --no-inline -g callee -s sym
          report/shop.txt | -g fractal,5,srcline -e cpu-clock -s dso
          report/shop.txt | -g flat,10,address -e cpu-clock --no-children
          report/shop.txt | -g folded,0,caller,period -s tid,cpu
          report/shop.txt | -g none -s tgid,srcfile,srcline --show-cpu-utilization
          report/shop.txt | -g none --group -F overhead_children,period,sym
          report/shop.txt | -g folded --symbols parse,emit --percentage relative
          report/shop.txt | -g folded -U --comms shop --percent-limit 15
          report/shop.txt | -g folded --collapse-recursion --hide emit -e cpu-clock
          version-1.data  | --show-cuts -g folded -s dso
          version-1.pb.gz | -s host,sym
          """)
  void printsTheGoldenText(String input, String options) throws IOException {
    Path file = RESOURCES.resolve(input);
    String name = (file.getFileName() + " " + options).replaceAll("[ ,]+-*", ".");
    Path golden = RESOURCES.resolve("report").resolve(name);
    String text = sh(folder, "unspool report -i $1 " + options, file);
    if ("write".equals(System.getProperty("golden"))) {
      Files.writeString(golden, text);
    }
    assertThat(text).contains("%").isEqualTo(Files.readString(golden));
  }
}
