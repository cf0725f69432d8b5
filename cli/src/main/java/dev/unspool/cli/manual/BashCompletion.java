package dev.unspool.cli.manual;

import dev.unspool.cli.options.Option;
import java.util.List;
import java.util.StringJoiner;

/** A script that completes commands, options and their values. It needs no other package. */
public final class BashCompletion {
  private BashCompletion() {}

  public static String of(List<Usage> commands) {
    StringJoiner names = new StringJoiner(" ");
    StringBuilder cases = new StringBuilder();
    for (Usage command : commands) {
      names.add(command.name());
      cases.append(caseOf(command));
    }
    return """
    # bash completion for unspool
    _unspool() {
      local word=$2 options='' values='' offer='' runs='' i=1
      [[ ${COMP_WORDS[1]} == --no-pager ]] && ((COMP_CWORD > 1)) && i=2
      case $((COMP_CWORD - i)):${COMP_WORDS[i]} in
        0:* | 1:help) options='%s help version' offer=COMMAND ;;
    %s  esac

      # bash makes three words of --name=value, and splits a value at colons too.
      for ((i++; i < COMP_CWORD; i++)); do
        if [[ ${COMP_WORDS[i]} == [=:] ]]; then
          ((i + 1 < COMP_CWORD)) && ((i++)) && offer=
        elif [[ $offer && ${COMP_WORDS[i]} != -* ]]; then
          offer=
        elif [[ $values == *" ${COMP_WORDS[i]}="* ]]; then
          offer=${values#*" ${COMP_WORDS[i]}="} offer=${offer%%%% *}
        elif [[ $runs && (${COMP_WORDS[i]} == -- || ${COMP_WORDS[i]} != -*) ]]; then
          [[ ${COMP_WORDS[i]} == -- ]] && ((i + 1 == COMP_CWORD)) && offer=PROGRAM || offer=FILE
          break
        else
          offer=
        fi
      done
      [[ $offer == NOTHING && $word == -* ]] && offer=
      [[ ! $offer && $word != -* ]] && offer=${runs:+PROGRAM} && offer=${offer:-FILE}

      [[ $offer == @(FILE|FOLDER|PROGRAM) ]] && compopt -o filenames 2>/dev/null
      mapfile -t COMPREPLY < <(
        case $offer in
          FILE) compgen -f -- "$word" ;;
          FOLDER) compgen -d -- "$word" ;;
          PROGRAM) compgen -c -- "$word" ;;
          EVENT) compgen -W "$("$1" list hw sw cache pmu 2>/dev/null | awk '{ print $1 }')" -- "$word" ;;
          *'|'*) compgen -W "${offer//|/ }" -- "$word" ;;
          COMMAND) compgen -W "$options" -- "$word" ;;
          '') compgen -W "$options --help" -- "$word" ;;
        esac
      )
    }
    complete -F _unspool unspool
    """
        .formatted(names, cases);
  }

  private static String offer(Usage command, Option option) {
    Usage.Offer offer = command.offerFor(option);
    return offer == Usage.Offer.CHOICE ? option.valueName() : offer.name();
  }

  private static String caseOf(Usage command) {
    StringJoiner options = new StringJoiner(" ");
    StringBuilder values = new StringBuilder();
    for (Option option : command.options()) {
      for (String spelling : option.spellings()) {
        options.add(spelling);
        if (option.value() == Option.Value.REQUIRED || option.value() == Option.Value.OPTIONAL) {
          values.append(' ').append(spelling).append('=').append(offer(command, option));
        }
      }
    }
    return "    *:%s)\n      options='%s'\n      values='%s'%s\n      ;;\n"
        .formatted(command.name(), options, values, command.runsACommand() ? " runs=yes" : "");
  }
}
