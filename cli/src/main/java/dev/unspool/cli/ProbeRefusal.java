package dev.unspool.cli;

import dev.unspool.base.Failure;
import java.util.List;

/** Answers {@code perf probe} with the line to type in its place. */
final class ProbeRefusal {
  private ProbeRefusal() {}

  static Failure of(List<String> words) {
    String binary = "";
    String point = "";
    boolean lists = false;
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      if ((word.equals("-x") || word.equals("--exec")) && i + 1 < words.size()) {
        binary = words.get(++i);
      } else if (word.startsWith("--exec=") || word.startsWith("-x")) {
        binary = word.substring(word.startsWith("-x") ? 2 : "--exec=".length());
      } else if (word.equals("-F") || word.equals("--funcs")) {
        lists = true;
      } else if (word.matches("-[dl].*|--(del|list).*")) {
        return refusal("A probe is an event, so there is none to list or delete afterwards.");
      } else if (word.startsWith("--add=") || !word.startsWith("-")) {
        point = word.replaceFirst("^(--add=)?([\\w:]+=)?%?", "").split(" ", -1)[0];
      }
    }
    if (binary.isEmpty() && !point.isEmpty() && !point.startsWith("sdt_")) {
      return refusal(
          "The kernel's functions cannot be probed; for its tracepoints:\n    unspool list tracepoint");
    }
    binary = binary.isEmpty() ? "BINARY" : binary;
    if (lists) {
      return refusal("For the functions and markers of a binary:\n    unspool list " + binary);
    }
    String kind =
        point.startsWith("sdt_") ? "usdt:" : point.endsWith("%return") ? "uretprobe:" : "uprobe:";
    String name = point.isEmpty() ? "FUNCTION" : point.replaceFirst("^sdt_|%return$", "");
    return refusal(
        "A probe is an event, with nothing to add first:\n    unspool record -g -e "
            + kind
            + binary
            + ":"
            + name
            + " -- COMMAND");
  }

  private static Failure refusal(String advice) {
    return new Failure("perf's command 'probe' is not supported. " + advice);
  }
}
