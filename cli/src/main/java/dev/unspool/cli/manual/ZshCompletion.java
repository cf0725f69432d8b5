package dev.unspool.cli.manual;

import dev.unspool.cli.options.Option;
import java.util.List;

/** A completion function for zsh, to be put on its {@code fpath} or to be sourced. */
public final class ZshCompletion {
  private ZshCompletion() {}

  public static String of(List<Usage> commands) {
    StringBuilder names = new StringBuilder();
    StringBuilder cases = new StringBuilder();
    for (Usage command : commands) {
      names.append("    ").append(quote(command.name() + ":" + command.summary())).append('\n');
      cases.append(caseOf(command));
    }
    return """
    #compdef unspool

    _unspool_events() {
      compadd -- ${${${(f)"$($unspool list hw sw cache pmu 2>/dev/null)"}#  }%%%% *}
    }

    _unspool() {
      local unspool=$words[1] curcontext=$curcontext state line
      local -a summaries=(
    %s  )
      _arguments -C '--no-pager[do not page the output]' '(- *)--help[list the commands]' \\
        '(- *)--version[show the version]' '1: :->command' '*:: :->arguments' && return
      [[ $state == command || $words[1] == help ]] && { _describe command summaries; return }
      case $words[1] in
    %s  esac
    }

    if [[ $funcstack[1] == _unspool ]]; then _unspool "$@"; else compdef _unspool unspool; fi
    """
        .formatted(names, cases);
  }

  private static String caseOf(Usage command) {
    StringBuilder text = new StringBuilder("    " + command.name() + ") _arguments -s -S");
    text.append(command.runsACommand() ? " -A '-*'" : "").append(" '--help[list the options]'");
    for (Option option : command.options()) {
      for (String spelling : option.spellings()) {
        text.append(" \\\n      ").append(quote(specification(command, option, spelling)));
      }
    }
    if (!command.operands().isEmpty()) {
      text.append(command.runsACommand() ? " '*::: :_normal'" : " '*: :_files'");
    }
    return text.append(" ;;\n").toString();
  }

  private static String specification(Usage command, Option option, String spelling) {
    boolean isLong = spelling.startsWith("--");
    String help = "[" + escape(option.help().replace('\n', ' ')) + "]";
    String value = ":" + escape(option.valueName()) + ":" + action(command, option);
    return "*"
        + spelling
        + switch (option.value()) {
          case NONE -> help;
          case REQUIRED -> (isLong ? "=" : "+") + help + value;
          case OPTIONAL, GLUED -> (isLong ? "=-" : "-") + help + ":" + value;
        };
  }

  private static String action(Usage command, Option option) {
    return switch (command.offerFor(option)) {
      case CHOICE -> "(" + option.valueName().replace('|', ' ') + ")";
      case FILE -> "_files";
      case FOLDER -> "_files -/";
      case EVENT -> "_unspool_events";
      case NOTHING -> " ";
    };
  }

  private static String escape(String text) {
    return text.replaceAll("[\\\\\\[\\]:]", "\\\\$0");
  }

  private static String quote(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }
}
