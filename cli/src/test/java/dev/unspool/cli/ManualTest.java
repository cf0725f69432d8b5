package dev.unspool.cli;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.base.Failure;
import dev.unspool.cli.command.Commands;
import dev.unspool.cli.manual.Usage;
import dev.unspool.cli.options.Option;
import dev.unspool.testing.Tools.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Manual pages through a formatter, and completions through the shells' own line editors. */
class ManualTest {
  /** Types $2 and a tab into the shell $1 on a terminal, and prints the line that results. */
  private static final String TYPIST =
      """
      zmodload zsh/zpty
      if [[ $1 == bash ]]; then
        zpty shell TERM=xterm bash --norc -i
        zpty -w shell 'source ../bash; show() { echo "<<$READLINE_LINE>>"; }'
        zpty -w shell "bind -x '\\"\\C-t\\": show'"
      else
        zpty shell TERM=xterm zsh -f -i
        zpty -w shell 'fpath+=(../zsh); autoload compinit; compinit -u -d ../dump; bindkey -e'
        zpty -w shell 'show() { print "<<$BUFFER>>" }; zle -N show; bindkey "^T" show'
      fi
      zpty -w shell 'echo $((6 * 7))ready'
      zpty -r shell seen '*42ready*'
      zpty -wn shell "$2"$'\\t\\C-t'
      zpty -r shell seen '*<<unspool*>>*'
      zpty -d shell
      print -r -- ${${seen##*<<}%%>>*}
      """;

  @TempDir static Path folder;

  @BeforeAll
  static void generate() throws IOException {
    Manual.main(new String[] {folder.toString()});
    write(folder, "typist", TYPIST);
    sh(
        folder,
        """
        mkdir -p zsh here/old-root && touch here/old.data here/new.data
        unspool completion bash >bash && unspool completion zsh >zsh/_unspool
        """);
  }

  @Test
  void eachPageShowsItsCommandsOptionsAndExamplesAsTheyAreTyped() {
    require("mandoc");
    assertThat(run(folder, "mandoc -T lint -W warning *.1 | grep -v 'missing date'").out())
        .isEmpty();
    String overview = page("unspool");
    for (Usage command : Commands.usages()) {
      assertThat(overview).contains("unspool-" + command.name() + "(1) " + command.summary());
      String page = page("unspool-" + command.name());
      assertThat(page).contains(squeeze(command.examples()));
      for (Option option : command.options()) {
        assertThat(page).contains(squeeze(option.synopsis() + " " + option.help()));
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          doc                           | doctor
          help anno                     | help annotate
          --no-pager report --percent-l | --no-pager report --percent-limit
          report -g --percent-l         | report -g --percent-limit
          script -i ne                  | script -i new.data
          script --input=ne             | script --input=new.data
          script --symfs ol             | script --symfs old-root
          script --pid ne               | script --pid ne
          fdo --format b                | fdo --format bolt
          record -e page-fa             | record -e page-faults
          record -e a:b --off-c         | record -e a:b --off-cpu
          record -F 99 -- sha256s       | record -F 99 -- sha256sum
          record -F 99 sha256s          | record -F 99 sha256sum
          run sha256sum ne              | run sha256sum new.data
          run true --off-c              | run true --off-c
          """)
  void aTabCompletes(String typed, String expected) {
    require("zsh");
    for (String shell : List.of("bash", "zsh")) {
      String line =
          sh(folder, "cd here; timeout 60 zsh -f ../typist $1 \"unspool $2\"", shell, typed);
      assertThat(line.replaceFirst("[ =/]?\n", "")).as(shell).isEqualTo("unspool " + expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          sched record true       | perf's command 'sched' is not supported
          help lock               | perf's command 'lock' is not supported
          --buildid-dir=x report  | perf's option '--buildid-dir=x' is not supported
          version --all           | version does not support '--all'
          record --group true     | as in -e '{cycles,instructions}'
          probe -x ./a f%return   | unspool record -g -e uretprobe:./a:f -- COMMAND
          probe -x ./a sdt_db:get | -e usdt:./a:db:get --
          probe --funcs --exec=./a | unspool list ./a
          probe tcp_sendmsg       | unspool list tracepoint
          sta                     | unknown command 'sta'
          completion fish         | bash or zsh
          """)
  void whatIsLackingIsRefusedByName(String line, String message) {
    Result result = run(folder, "unspool " + line);
    assertThat(result.status()).isOne();
    assertThat(result.err()).contains(message);
  }

  @Test
  void noCommandOfPerfsIsUnknown() {
    require("perf");

    assertThat(
            Arrays.stream(sh(folder, "perf --list-cmds").split("\\s+"))
                .filter(name -> !name.matches("help|version")))
        .hasSizeGreaterThan(20)
        .allSatisfy(
            name -> {
              try {
                assertThat(Main.named(name).label()).isEqualTo(name);
              } catch (Failure refusal) {
                assertThat(refusal.message()).startsWith("perf's command '" + name + "'");
              }
            });
  }

  private static String page(String name) {
    return squeeze(sh(folder, "mandoc -T ascii -O width=900 $1.1", name).replaceAll(".\b", ""));
  }

  private static String squeeze(String text) {
    return text.strip().replaceAll("\\s+", " ");
  }
}
