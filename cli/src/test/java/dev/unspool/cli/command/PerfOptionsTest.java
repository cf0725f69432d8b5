package dev.unspool.cli.command;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.options.OptionParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps docs/perf-options.md true, and writes its tables when asked to. */
class PerfOptionsTest {
  private static final Path PAGE = PROJECT.resolve("docs/perf-options.md");
  private static final Map<Commands, String> PERFS =
      new TreeMap<>(
          Map.of(
              Commands.RECORD,
              PerfOptions.RECORD,
              Commands.STAT,
              PerfOptions.STAT,
              Commands.TOP,
              PerfOptions.TOP,
              Commands.REPORT,
              PerfOptions.REPORT,
              Commands.SCRIPT,
              PerfOptions.SCRIPT));

  private static List<String> split(String text, String between) {
    return List.of(text.split(between, -1));
  }

  private static boolean isSpelled(Option option, String spelling) {
    return spelling.equals("-" + option.letter()) || spelling.equals("--" + option.name());
  }

  /** Ours that has any of an entry's spellings, or null. */
  private static Option ours(Command command, String entry) {
    return command.options().stream()
        .filter(option -> split(entry, ",").stream().anyMatch(one -> isSpelled(option, one)))
        .findFirst()
        .orElse(null);
  }

  private static Arguments parse(Command command, String spelling) {
    return new OptionParser("command", command.options(), command.lacking(), List.of(spelling, "1"))
        .parse();
  }

  @Test
  void thePageSaysWhatTheCommandsDo() throws IOException {
    String page = Files.readString(PAGE);
    StringBuilder wanted = new StringBuilder(page.substring(0, page.indexOf("\n## record\n")));
    PERFS.forEach(
        (name, entries) -> {
          wanted.append("\n## " + name.label() + "\n\n| Option | Supported |\n|---|---|\n");
          for (String entry : split(entries, " ")) {
            String answer = ours(name.create(), entry) == null ? "no" : "yes";
            wanted.append("| `" + entry.replace(",", "`, `") + "` | " + answer + " |\n");
          }
        });
    if (Boolean.getBoolean("regenerate")) {
      Files.writeString(PAGE, wanted);
    }
    assertThat(PAGE).as("regenerate the page as it says").hasContent(wanted.toString());
  }

  @Test
  void eachOptionIsTakenInAllItsSpellingsOrRefusedByName() {
    PERFS.forEach(
        (name, entries) -> {
          Command command = name.create();
          for (String entry : split(entries, " ")) {
            Option option = ours(command, entry);
            for (String spelling : split(entry, ",")) {
              if (option == null) {
                assertThatThrownBy(() -> parse(command, spelling), "%s %s", name, spelling)
                    .hasMessageStartingWith("perf's option " + spelling + " is not supported");
              } else {
                assertThat(isSpelled(option, spelling)).as("%s %s", name, spelling).isTrue();
                assertThat(parse(command, spelling).has(option)).isTrue();
              }
            }
          }
        });
  }

  @Test
  void theListsHoldEveryOptionOfTheInstalledPerf(@TempDir Path folder) {
    require("perf");
    PERFS.forEach(
        (name, entries) -> {
          String listed =
              run(folder, "perf $1 --list-opts; echo; perf $1 -h 2>&1", name.label()).out();
          List<String> spellings =
              Pattern.compile("(?m)(?<=^    )-\\w\\b|\\G ?--[\\w-]+")
                  .matcher(listed)
                  .results()
                  .map(MatchResult::group)
                  .map(String::strip)
                  .toList();
          assertThat(spellings).contains("-C", "--cpu").isSubsetOf(split(entries, "[ ,]"));
        });
  }
}
