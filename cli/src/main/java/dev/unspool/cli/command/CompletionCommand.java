package dev.unspool.cli.command;

import dev.unspool.base.Failure;
import dev.unspool.cli.manual.BashCompletion;
import dev.unspool.cli.manual.ZshCompletion;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.terminal.Console;
import java.util.List;

final class CompletionCommand implements Command {
  @Override
  public String operands() {
    return "bash|zsh";
  }

  @Override
  public List<Option> options() {
    return List.of();
  }

  @Override
  public String examples() {
    return """
    source <(unspool completion bash)
    unspool completion zsh > ~/.zfunc/_unspool
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    String script =
        switch (String.join(" ", arguments.operands())) {
          case "bash" -> BashCompletion.of(Commands.usages());
          case "zsh" -> ZshCompletion.of(Commands.usages());
          default -> throw new Failure("completion needs the name of a shell: bash or zsh");
        };
    console.out().text(script);
    return 0;
  }
}
