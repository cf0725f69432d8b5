package dev.unspool.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionParserTest {
  private static final List<Option> OPTIONS =
      List.of(
          Option.flag('n', "show-nr-samples", ""),
          Option.flag('q', "show-total-period", ""),
          Option.flag('B', "no-buildid", ""),
          Option.valued('i', "input", "FILE", ""),
          Option.valued(Option.LONG_ONLY, "timeout", "MS", ""),
          Option.maybeGlued('z', "compression-level", "N", ""),
          Option.maybeValued('g', "call-graph", "MODE", ""));

  private static String parse(String line) {
    Arguments arguments =
        new OptionParser("unspool try", OPTIONS, "-T --time", List.of(line.split(" ", -1))).parse();
    return arguments.uses().stream()
            .map(use -> (use.isOn() ? "" : "!") + use.option().letter() + use.value() + " ")
            .collect(Collectors.joining())
        + arguments.operands();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -nqifile                  | n q ifile []
          -i - --input=a --inp -n   | i- ia i-n []
          --show-n --no-show-t      | n !q []
          --no-buildid --buildid    | B !B []
          -z3 -z ls -n              | z3 z [ls, -n]
          -g -g none -gflat -g      | g gnone gflat g []
          -n -- -n --               | n [-n, --]
          """)
  void followsPerfsGrammar(String line, String parsed) {
    assertThat(parse(line)).isEqualTo(parsed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --show           | --show is ambiguous
          --time 5         | perf's option --time is not supported
          -nT              | perf's option -T is not supported
          --nonesuch       | unknown option --nonesuch
          -i               | --input needs a value
          --no-buildid=1   | takes no value
          """)
  void refusesByName(String line, String message) {
    assertThatThrownBy(() -> parse(line)).hasMessageContaining(message);
  }
}
